//! A whole match: games on several boards at once, each recorded as it ends.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use crossbeam_channel::Sender;

use super::openings::Openings;
use super::record::{EngineRecord, GameRecord, IfPresent, Recorder, first_engine_side};
use super::referee::{self, Contestant, Played};
use super::schedule::Schedule;
use super::sprt::Sprt;
use super::tally::Tally;
use crate::app::arena::driver::{EngineProcess, EngineSpec, Failure, Halt};
use crate::app::arena::limit::Limit;
use crate::game::{Game, Player, Position};
use crate::notation::{RECORD_VERSION, Reason};

/// An engine and its terms.
pub(crate) struct Entrant {
    pub spec: EngineSpec,
    pub name: Option<String>,
    pub limit: Limit,
}

/// A match as the user asked for it.
pub(crate) struct MatchPlan {
    pub game: Game,
    pub entrants: [Entrant; 2],
    pub openings: Openings,
    /// `None` plays until the test is decided.
    pub games: Option<u64>,
    pub concurrency: usize,
    pub margin: Option<Duration>,
    pub sprt: Option<Sprt>,
    pub record: Option<(PathBuf, IfPresent)>,
}

/// A match whose engines have started and whose record is open.
pub(crate) struct Match {
    terms: Terms,
    boards: Vec<[Contestant; 2]>,
    schedule: Schedule,
    sprt: Option<Sprt>,
    recorder: Option<Recorder>,
    tally: Tally,
    halt: Halt,
}

/// What all games of a match share.
struct Terms {
    id: String,
    game: Game,
    engines: [EngineRecord; 2],
    openings: String,
    margin: Option<Duration>,
}

impl Match {
    /// The record is touched last, so that a mistake in the call leaves it as it was.
    pub fn prepare(plan: MatchPlan, halt: &Halt) -> Result<Self> {
        let [first, second] = plan.entrants.map(|entrant| enter(entrant, plan.game, halt));
        let [(first_seat, mut first), (second_seat, mut second)] = [first?, second?];
        if first.name == second.name {
            first.name += " #1";
            second.name += " #2";
        }
        let mut terms = Terms {
            id: format!("{:016x}", rand::random::<u64>()),
            game: plan.game,
            engines: [first, second],
            openings: plan.openings.describe(),
            margin: plan.margin,
        };

        let mut schedule = Schedule::new(plan.openings, plan.games.unwrap_or(u64::MAX));
        let mut tally = Tally::default();
        let resume = |record: GameRecord| {
            if tally.games() == 0 {
                terms.id.clone_from(&record.match_id);
            }
            terms.check(&record)?;
            tally.add(&record)?;
            schedule.pass_over(&record)
        };
        let recorder =
            plan.record.map(|(path, if_present)| Recorder::open(&path, if_present, resume)).transpose()?;

        let seats = [first_seat, second_seat];
        let twins =
            || seats.each_ref().map(|seat| Contestant { driver: seat.driver.twin(), limit: seat.limit });
        let mut boards: Vec<_> = (1..plan.concurrency).map(|_| twins()).collect();
        boards.insert(0, seats);
        Ok(Self { terms, boards, schedule, sprt: plan.sprt, recorder, tally, halt: halt.clone() })
    }

    /// The games of a resumed record.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Plays until the games are done, the test is decided or the halt is raised. No engine outlives this.
    pub fn play(self, mut announce: impl FnMut(&GameRecord, &Tally) -> Result<()>) -> Result<Tally> {
        let Self { terms, boards, schedule, sprt, mut recorder, mut tally, halt } = self;
        let is_decided =
            |tally: &Tally| sprt.is_some_and(|test| test.accepted(test.llr(tally.pairs)).is_some());
        if is_decided(&tally) {
            return Ok(tally);
        }
        let schedule = Mutex::new(schedule);
        thread::scope(|scope| {
            // No board starts its next game before the last is on its way to the record.
            let (sender, finished) = crossbeam_channel::bounded(0);
            for seats in boards {
                let (terms, schedule, halt, sender) = (&terms, &schedule, &halt, sender.clone());
                scope.spawn(move || {
                    if let Err(error) = terms.play_games(seats, schedule, halt, &sender)
                        && !halt.is_raised()
                    {
                        let _ = sender.send(Err(error));
                    }
                });
            }
            drop(sender);
            let collect = || {
                for record in finished {
                    let record = record?;
                    recorder.as_mut().map_or(Ok(()), |recorder| recorder.append(&record))?;
                    tally.add(&record)?;
                    announce(&record, &tally)?;
                    if is_decided(&tally) {
                        break;
                    }
                }
                anyhow::Ok(())
            };
            let collected = collect();
            halt.raise();
            collected
        })?;
        Ok(tally)
    }
}

/// Starts an engine and makes sure that it knows the game.
fn enter(entrant: Entrant, game: Game, halt: &Halt) -> Result<(Contestant, EngineRecord)> {
    let mut driver = EngineProcess::start(entrant.spec, halt)?;
    // Any other fault will lose the engine its games.
    if let Err(Failure::Fault(Reason::Refused, cause)) = driver.new_game(game) {
        bail!("the engine '{}' cannot play {game}: {cause}", driver.spec().command);
    }
    let spec = driver.spec();
    let record = EngineRecord {
        name: entrant.name.unwrap_or_else(|| driver.name().into()),
        command: spec.command.clone(),
        protocol: driver.protocol().to_string(),
        options: spec.options.iter().map(|option| (option.name.clone(), option.value.clone())).collect(),
        limit: entrant.limit.to_string(),
    };
    Ok((Contestant { driver, limit: entrant.limit }, record))
}

impl Terms {
    fn play_games(
        &self,
        mut seats: [Contestant; 2],
        schedule: &Mutex<Schedule>,
        halt: &Halt,
        finished: &Sender<Result<GameRecord>>,
    ) -> Result<()> {
        loop {
            let next = schedule.lock().unwrap_or_else(PoisonError::into_inner).next(halt)?;
            let Some((number, opening)) = next else { return Ok(()) };
            let played = referee::play(by_side(seats.each_mut(), number), &opening, self.margin)?;
            // A signal sent to every process, as at a shutdown, is no crash of the engine's.
            let is_casualty = played.reason == Reason::Crash && halt.is_raised();
            if is_casualty || finished.send(Ok(self.record(number, &opening, played))).is_err() {
                return Ok(());
            }
        }
    }

    fn record(&self, number: u64, opening: &Position, played: Played) -> GameRecord {
        let [x, o] = by_side(self.engines.each_ref(), number).map(|engine| engine.name.clone());
        GameRecord {
            version: RECORD_VERSION,
            match_id: self.id.clone(),
            number,
            game: self.game.to_string(),
            x,
            o,
            result: played.outcome.into(),
            reason: played.reason,
            detail: played.detail,
            start: opening.start().fen(),
            moves: played.position.history().iter().map(ToString::to_string).collect(),
            opening_plies: opening.history().len(),
            times_ms: played.answers.iter().map(|answer| answer.time.as_millis() as u64).collect(),
            scores: played.answers.iter().map(|answer| answer.score.map(|claim| claim.to_string())).collect(),
            engines: self.engines.clone(),
            openings: self.openings.clone(),
        }
    }

    /// A resumed match must be the same experiment.
    fn check(&self, record: &GameRecord) -> Result<()> {
        ensure!(record.match_id == self.id, "cannot resume a record that holds several matches");
        let engines = |pair: &[EngineRecord; 2]| {
            pair.each_ref()
                .map(|engine| format!("{} run as '{}'", engine.describe(), engine.command))
                .join(" against ")
        };
        for (term, recorded, asked) in [
            ("game", record.game.clone(), self.game.to_string()),
            ("engines", engines(&record.engines), engines(&self.engines)),
            ("openings", record.openings.clone(), self.openings.clone()),
        ] {
            ensure!(
                recorded == asked,
                "cannot resume: the record has the {term} {recorded}, but this call has {asked}"
            );
        }
        Ok(())
    }
}

/// Puts the first and the second engine's things in the order X, O.
fn by_side<T>(mut pair: [T; 2], number: u64) -> [T; 2] {
    if first_engine_side(number) == Player::O {
        pair.reverse();
    }
    pair
}
