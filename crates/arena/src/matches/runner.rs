//! A whole match or tournament: games on several boards at once, each recorded as it ends.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Result, bail, ensure};
use crossbeam_channel::Sender;

use super::openings::Openings;
use super::pairings::Pairings;
use super::record::{EngineRecord, GameRecord, IfPresent, Recorder};
use super::referee::{self, Contestant, HouseRules};
use super::schedule::Schedule;
use super::sprt::Sprt;
use super::standings::Standings;
use super::tally::Tally;
use super::terms::Terms;
use crate::driver::{EngineProcess, EngineSpec, Failure, Halt};
use crate::limit::Limit;
use inarow_core::engine::Session;
use inarow_core::game::Game;
use inarow_core::notation::Reason;

/// If all boards together would hold more processes than this, an engine is ended while it has no game.
const MOST_PROCESSES: usize = 32;

/// An engine and its terms.
pub struct Entrant {
    pub spec: EngineSpec,
    pub name: Option<String>,
    pub limit: Limit,
}

/// A match as the user asked for it.
pub struct MatchPlan {
    pub game: Game,
    pub entrants: Vec<Entrant>,
    pub pairings: Pairings,
    pub openings: Openings,
    /// For each pairing. `None` plays until the test is decided.
    pub games: Option<u64>,
    pub concurrency: usize,
    pub rules: HouseRules,
    /// Only for two engines.
    pub sprt: Option<Sprt>,
    pub record: Option<(PathBuf, IfPresent)>,
}

/// A match whose engines have started and whose record is open.
pub struct Match {
    terms: Terms,
    /// Each board has its own copy of every engine.
    boards: Vec<Vec<Contestant>>,
    ends_idle_engines: bool,
    schedule: Schedule,
    sprt: Option<Sprt>,
    recorder: Option<Recorder>,
    standings: Standings,
    halt: Halt,
}

impl Match {
    /// The record is touched last, so that a mistake in the call leaves it as it was.
    pub fn prepare(plan: MatchPlan, halt: &Halt) -> Result<Self> {
        let MatchPlan { game, entrants, pairings, openings, games, concurrency, rules, sprt, record } = plan;
        let ends_idle_engines = entrants.len() > 2 && entrants.len() * concurrency > MOST_PROCESSES;
        let (mut seats, mut engines) = (Vec::new(), Vec::new());
        for entrant in entrants {
            let (mut seat, engine) = enter(entrant, game, rules, halt)?;
            if ends_idle_engines {
                seat.driver.quit();
            }
            seats.push(seat);
            engines.push(engine);
        }
        tell_apart(&mut engines)?;
        let id = format!("{:016x}", rand::random::<u64>());
        let mut terms = Terms { id, game, engines, pairings, openings: openings.describe(), rules };

        let mut schedule = Schedule::new(openings, terms.pairings.clone(), games.unwrap_or(u64::MAX));
        let mut standings = Standings::new(terms.tournament());
        let resume = |record: GameRecord| {
            if standings.games() == 0 {
                terms.id.clone_from(&record.match_id);
            }
            terms.check(&record)?;
            standings.add(&record)?;
            schedule.pass_over(&record)
        };
        let recorder =
            record.map(|(path, if_present)| Recorder::open(&path, if_present, resume)).transpose()?;

        let twin = |seat: &Contestant| Contestant { driver: seat.driver.twin(), limit: seat.limit };
        let mut boards: Vec<_> = (1..concurrency).map(|_| seats.iter().map(twin).collect()).collect();
        boards.insert(0, seats);
        Ok(Self { terms, boards, ends_idle_engines, schedule, sprt, recorder, standings, halt: halt.clone() })
    }

    /// The games of a resumed record.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// Plays until the games are done, the test is decided or the halt is raised. No engine outlives this.
    pub fn play(self, mut announce: impl FnMut(&GameRecord, &Standings) -> Result<()>) -> Result<Standings> {
        let Self { terms, boards, ends_idle_engines, schedule, sprt, mut recorder, mut standings, halt } =
            self;
        let is_decided = |standings: &Standings| {
            let decides = |(test, tally): (Sprt, &Tally)| test.accepted(test.llr(tally.pairs)).is_some();
            sprt.zip(standings.sole_match()).is_some_and(decides)
        };
        if is_decided(&standings) {
            return Ok(standings);
        }
        let schedule = Mutex::new(schedule);
        thread::scope(|scope| {
            // No board starts its next game before the last is on its way to the record.
            let (sender, finished) = crossbeam_channel::bounded(0);
            let open_board = |seats| {
                let (terms, schedule, halt, sender) = (&terms, &schedule, &halt, sender.clone());
                // The solvers of openings and adjudication run on this thread.
                thread::Builder::new().stack_size(Session::STACK_BYTES).spawn_scoped(scope, move || {
                    if let Err(error) = play_games(terms, seats, ends_idle_engines, schedule, halt, &sender)
                        && !halt.is_raised()
                    {
                        let _ = sender.send(Err(error));
                    }
                })
            };
            let opened = boards.into_iter().try_for_each(|seats| open_board(seats).map(drop));
            drop(sender);
            let collect = || {
                opened?;
                for record in finished {
                    let record = record?;
                    recorder.as_mut().map_or(Ok(()), |recorder| recorder.append(&record))?;
                    standings.add(&record)?;
                    announce(&record, &standings)?;
                    if is_decided(&standings) {
                        break;
                    }
                }
                anyhow::Ok(())
            };
            let collected = collect();
            halt.raise();
            collected
        })?;
        Ok(standings)
    }
}

/// Starts an engine and makes sure that it knows the game.
fn enter(entrant: Entrant, game: Game, rules: HouseRules, halt: &Halt) -> Result<(Contestant, EngineRecord)> {
    let mut driver = EngineProcess::start(entrant.spec, halt)?;
    // Any other fault will lose the engine its games.
    if let Err(Failure::Fault(Reason::Refused, cause)) = driver.new_game(game) {
        bail!("the engine '{}' cannot play {game}: {cause}", driver.spec().command);
    }
    let (spec, protocol) = (driver.spec(), driver.protocol());
    ensure!(
        rules.opening_rule.is_none() || protocol.has_swap2(),
        "the engine '{}' cannot play swap2, for which the protocol {protocol} has no command",
        spec.command
    );
    let record = EngineRecord {
        name: entrant.name.unwrap_or_else(|| driver.name().into()),
        command: spec.command.clone(),
        protocol: protocol.to_string(),
        options: spec.options.iter().map(|option| (option.name.clone(), option.value.clone())).collect(),
        limit: entrant.limit.to_string(),
    };
    Ok((Contestant { driver, limit: entrant.limit }, record))
}

/// Adds to a shared name the engine's place in the call.
fn tell_apart(engines: &mut [EngineRecord]) -> Result<()> {
    let shared = |engines: &[EngineRecord]| -> Vec<usize> {
        let bearers = |name: &str| engines.iter().filter(|engine| engine.name == name).count();
        (0..engines.len()).filter(|&index| bearers(&engines[index].name) > 1).collect()
    };
    for index in shared(engines) {
        engines[index].name += &format!(" #{}", index + 1);
    }
    if let Some(&index) = shared(engines).first() {
        bail!("two engines are called '{}'; give each its own name", engines[index].name);
    }
    Ok(())
}

fn play_games(
    terms: &Terms,
    mut seats: Vec<Contestant>,
    ends_idle_engines: bool,
    schedule: &Mutex<Schedule>,
    halt: &Halt,
    finished: &Sender<Result<GameRecord>>,
) -> Result<()> {
    loop {
        let next = schedule.lock().unwrap_or_else(PoisonError::into_inner).next(halt)?;
        let Some((number, opening)) = next else { return Ok(()) };
        let seating = terms.seating(number);
        for (index, seat) in seats.iter_mut().enumerate() {
            if ends_idle_engines && !seating.contains(&index) {
                seat.driver.quit();
            }
        }
        let players = seats.get_disjoint_mut(seating).expect("a pairing is of two of the engines");
        let (course, decision) = referee::play(players, &opening, terms.rules, halt)?;
        // A halt cuts proofs short. And a signal sent to every process, as at a shutdown, is no crash of the engine's.
        let is_casualty = matches!(decision.reason, Reason::Crash | Reason::MaxPlies) && halt.is_raised();
        if is_casualty || finished.send(Ok(terms.record(number, &opening, course, decision))).is_err() {
            return Ok(());
        }
    }
}
