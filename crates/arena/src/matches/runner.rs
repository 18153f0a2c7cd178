//! A whole match or tournament: games on several boards at once, each recorded as it ends.

use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use inarow_core::common::Signals;
use inarow_core::game::Game;
use inarow_core::notation::{RECORD_VERSION, Reason};
use inarow_core::platform::search_thread;

use super::openings::{OpeningPlan, Openings};
use super::record::{EngineRecord, GameRecord, RecordPlan, Recorder, Swap2Record, TournamentRecord};
use super::referee::{self, HouseRules};
use super::schedule::{Schedule, pairings};
use super::sprt::Sprt;
use super::standings::Standings;
use crate::driver::{EngineProcess, EngineSpec, Failure};
use crate::limit;

const USUAL_GAMES: u64 = 100;
/// If all boards together would hold more processes than this, an engine is ended while it has no game.
const MOST_PROCESSES: usize = 32;
/// A test gives up once this many pairs in a row, and one for each opening of a file, have repeated earlier games.
const MOST_REPEATS: usize = 10;

/// A match as the user asked for it.
#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct MatchPlan {
    /// The game, such as 'connect4 9x6 k 5' or renju
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    game: Game,
    /// Pair the first engine with each of the others [default: a round robin]
    #[arg(long)]
    gauntlet: bool,
    /// How many games for each pairing; each opening is played twice [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// How many games at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    #[command(flatten)]
    openings: OpeningPlan,
    #[command(flatten)]
    rules: HouseRules,
    #[command(flatten)]
    pub test: Sprt,
    #[command(flatten)]
    pub record: RecordPlan,
}

/// What all games of a match share. It goes into each record, and a resumed record must agree with it.
struct Terms<'a> {
    plan: &'a MatchPlan,
    id: String,
    engines: Vec<EngineRecord>,
    pairings: Vec<[usize; 2]>,
    openings: String,
}

/// A match whose engines have started and whose record is open.
pub struct Match<'a> {
    /// The games so far.
    pub standings: Standings,
    /// The games of all pairings, unless the match goes on until its test is decided.
    pub games: Option<u64>,
    terms: Terms<'a>,
    engines: Vec<EngineProcess>,
    schedule: Mutex<Schedule>,
    most_repeats: usize,
    recorder: Option<Recorder>,
}

impl<'a> Match<'a> {
    /// The record is touched last, so that a mistake in the call leaves it as it was.
    pub fn prepare(plan: &'a MatchPlan, specs: Vec<EngineSpec>, signals: &Signals) -> Result<Self> {
        let (count, game, opening_rule) = (specs.len(), plan.game, plan.rules.opening_rule);
        ensure!(count >= 2, "a match needs --engine twice or more, and this call has {count}");
        ensure!(
            count == 2 || plan.test.sprt.is_none(),
            "--sprt tests two engines, and this call has {count}"
        );
        let openings = Openings::new(&plan.openings, game, opening_rule, signals)?;
        let engines =
            specs.into_iter().map(|spec| enter(spec, plan, count, signals)).collect::<Result<Vec<_>>>()?;
        let mut terms = Terms {
            plan,
            id: format!("{:016x}", rand::random::<u64>()),
            engines: describe(&engines)?,
            pairings: pairings(count, plan.gauntlet),
            openings: openings.description.clone(),
        };
        let games = plan.games.or(plan.test.sprt.is_none().then_some(USUAL_GAMES));
        let most_repeats = openings.lines.len().max(MOST_REPEATS);
        let mut schedule = Schedule::new(openings, terms.pairings.len(), games.unwrap_or(u64::MAX));
        let mut standings = Standings::default();
        let recorder = Recorder::open(&plan.record, plan.openings.openings.as_slice(), |record| {
            if standings.games() == 0 {
                terms.id.clone_from(&record.match_id);
            }
            ensure!(record.match_id == terms.id, "cannot resume a record that holds several matches");
            for (recorded, asked) in record.terms().into_iter().zip(terms.blank(record.number).0.terms()) {
                ensure!(
                    recorded == asked,
                    "cannot resume: the record has {recorded}, but this call has {asked}"
                );
            }
            standings.add(&record)?;
            schedule.pass_over(&record)
        })?;
        let games = games.map(|games| games.saturating_mul(terms.pairings.len() as u64));
        Ok(Self { standings, games, terms, engines, schedule: Mutex::new(schedule), most_repeats, recorder })
    }

    /// Plays until the games are done, the test ends or `signals` stop it, and returns whether they did. No engine
    /// outlives this.
    pub fn play(
        &mut self,
        signals: &Signals,
        mut announce: impl FnMut(&GameRecord, &Standings) -> Result<()>,
    ) -> Result<bool> {
        let Self { standings, terms, engines, schedule, most_repeats, recorder, .. } = self;
        let (terms, schedule, test) = (&*terms, &*schedule, &terms.plan.test);
        let has_test_ended = |standings: &Standings| {
            let Some(tally) = standings.sole_match().filter(|_| test.sprt.is_some()) else { return false };
            tally.repeats_in_a_row >= *most_repeats
                || test.status(tally.distinct_pairs).is_some_and(|it| it.accepted.is_some())
        };
        // Each board has its own copy of every engine.
        let mut boards: Vec<Vec<_>> =
            (1..terms.plan.concurrency).map(|_| engines.iter().map(EngineProcess::twin).collect()).collect();
        boards.insert(0, std::mem::take(engines));
        boards.retain(|_| !has_test_ended(standings));
        thread::scope(|scope| {
            // No board starts its next game before the last is on its way to the record.
            let (sender, finished) = crossbeam_channel::bounded(0);
            let collect = || {
                for mut engines in boards {
                    let sender = sender.clone();
                    let mut games = std::iter::from_fn(move || {
                        terms.play_next(&mut engines, schedule, signals).transpose()
                    });
                    // The solvers of openings and adjudication run on this thread.
                    search_thread()
                        .spawn_scoped(scope, move || games.try_for_each(|game| sender.send(game).ok()))?;
                }
                drop(sender);
                for record in finished {
                    let record = match record {
                        Err(_) if signals.is_stopped() => continue,
                        record => record?,
                    };
                    recorder.as_mut().map_or(Ok(()), |recorder| recorder.append(&record))?;
                    standings.add(&record)?;
                    announce(&record, standings)?;
                    if has_test_ended(standings) {
                        break;
                    }
                }
                Ok(signals.is_stopped())
            };
            let was_stopped = collect();
            signals.stop();
            was_stopped
        })
    }
}

impl MatchPlan {
    fn is_crowded(&self, engines: usize) -> bool {
        engines > 2 && engines * usize::from(self.concurrency) > MOST_PROCESSES
    }
}

impl Terms<'_> {
    /// The record of a game that is yet to be played, and the places of the engines that begin it as X and as O.
    fn blank(&self, number: u64) -> (GameRecord, [usize; 2]) {
        let pairing @ [first, second] =
            self.pairings[((number - 1) / 2 % self.pairings.len() as u64) as usize];
        let seating = if number % 2 == 1 { pairing } else { [second, first] };
        let (names, rules): (Vec<_>, _) =
            (self.engines.iter().map(|it| it.name.clone()).collect(), self.plan.rules);
        let (result, detail, start, moves, opening_plies, times_ms, scores) = Default::default();
        let record = GameRecord {
            version: RECORD_VERSION,
            match_id: self.id.clone(),
            number,
            game: self.plan.game.to_string(),
            x: names[seating[0]].clone(),
            o: names[seating[1]].clone(),
            result,
            reason: Reason::Line,
            detail,
            start,
            moves,
            opening_plies,
            times_ms,
            scores,
            engines: pairing.map(|place| self.engines[place].clone()),
            openings: self.openings.clone(),
            max_plies: rules.max_plies,
            adjudicate: rules.adjudicate.then_some(rules.adjudicate_nodes),
            swap2: rules
                .opening_rule
                .map(|_| Swap2Record { opener: names[seating[0]].clone(), choices: Vec::new() }),
            tournament: (names.len() > 2)
                .then_some(TournamentRecord { engines: names, gauntlet: self.plan.gauntlet }),
        };
        (record, seating)
    }

    fn play_next(
        &self,
        engines: &mut [EngineProcess],
        schedule: &Mutex<Schedule>,
        signals: &Signals,
    ) -> Result<Option<GameRecord>> {
        let next = schedule.lock().unwrap_or_else(PoisonError::into_inner).next(signals)?;
        let Some((number, opening)) = next else { return Ok(None) };
        let (blank, seating) = self.blank(number);
        if self.plan.is_crowded(engines.len()) {
            (0..engines.len()).filter(|place| !seating.contains(place)).for_each(|idle| engines[idle].quit());
        }
        let players = engines.get_disjoint_mut(seating).expect("a pairing is of two of the engines");
        let record = referee::play(players, opening, blank, self.plan.rules, signals)?;
        // A stop cuts proofs short. And a signal sent to every process, as at a shutdown, is no crash of the engine's.
        let is_casualty = matches!(record.reason, Reason::Crash | Reason::MaxPlies) && signals.is_stopped();
        Ok((!is_casualty).then_some(record))
    }
}

/// Starts one of `count` engines, and makes sure that it knows the game.
fn enter(spec: EngineSpec, plan: &MatchPlan, count: usize, signals: &Signals) -> Result<EngineProcess> {
    let cannot_play = format!("the engine '{}' cannot play {}", spec.command, plan.game);
    let mut engine = EngineProcess::start(spec, signals)?;
    engine.protocol.check(plan.game, plan.rules.opening_rule.is_some()).context(cannot_play.clone())?;
    // Any other fault will lose the engine its games.
    if let Err(Failure::Fault(Reason::Refused, cause)) = engine.new_game(plan.game) {
        bail!("{cannot_play}: {cause}");
    }
    if plan.is_crowded(count) {
        engine.quit();
    }
    Ok(engine)
}

/// A name that engines share gets the place of each in the call.
fn describe(engines: &[EngineProcess]) -> Result<Vec<EngineRecord>> {
    let mut records: Vec<EngineRecord> = Vec::new();
    for (EngineProcess { spec, protocol, .. }, place) in engines.iter().zip(1..) {
        let mut name = spec.name.clone().unwrap_or_default();
        if engines.iter().filter(|other| other.spec.name == spec.name).count() > 1 {
            name += &format!(" #{place}");
        }
        ensure!(
            records.iter().all(|it| it.name != name),
            "two engines are called '{name}'; give each its own name"
        );
        let (options, limit) = (spec.options.iter().cloned().collect(), limit::spell(&spec.limits));
        records.push(EngineRecord {
            name,
            command: spec.command.clone(),
            protocol: protocol.to_string(),
            options,
            limit,
        });
    }
    Ok(records)
}
