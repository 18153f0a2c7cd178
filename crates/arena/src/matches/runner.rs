//! A whole match or tournament: games on several boards at once, each recorded as it ends.

use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use inarow_core::framework::Signals;
use inarow_core::notation::Reason;
use inarow_core::platform::search_thread;

use super::openings::Openings;
use super::record::{GameRecord, Recorder};
use super::referee;
use super::schedule::Schedule;
use super::standings::Standings;
use super::terms::{MatchPlan, Terms};
use crate::driver::{EngineProcess, EngineSpec, Failure};

const USUAL_GAMES: u64 = 100;
/// If all boards together would hold more processes than this, an engine is ended while it has no game.
const MOST_PROCESSES: usize = 32;
/// A test gives up once this many pairs in a row, and one for each opening of a file, have repeated earlier games.
const MOST_REPEATS: usize = 10;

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
        ensure!(count == 2 || plan.test.sprt.is_none(), "--sprt tests two engines, not {count}");
        let openings = Openings::new(&plan.openings, game, opening_rule, signals)?;
        let engines =
            specs.into_iter().map(|spec| enter(spec, plan, count, signals)).collect::<Result<Vec<_>>>()?;
        let mut terms = Terms::new(plan, &engines, &openings)?;
        let games = plan.games.or(plan.test.sprt.is_none().then_some(USUAL_GAMES));
        let most_repeats = openings.lines.len().max(MOST_REPEATS);
        let mut schedule = Schedule::new(openings, terms.pairings.len(), games.unwrap_or(u64::MAX));
        let mut standings = Standings::default();
        let recorder = Recorder::open(&plan.record, plan.openings.openings.as_slice(), |record| {
            if standings.games() == 0 {
                terms.id.clone_from(&record.match_id);
            }
            terms.check(&record)?;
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
                || test.status(tally.distinct.pairs).is_some_and(|it| it.accepted.is_some())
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
                        play_next(terms, &mut engines, schedule, signals).transpose()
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

fn play_next(
    terms: &Terms,
    engines: &mut [EngineProcess],
    schedule: &Mutex<Schedule>,
    signals: &Signals,
) -> Result<Option<GameRecord>> {
    let next = schedule.lock().unwrap_or_else(PoisonError::into_inner).next(signals)?;
    let Some((number, opening)) = next else { return Ok(None) };
    let (blank, seating) = terms.blank(number);
    if is_crowded(terms.plan, engines.len()) {
        (0..engines.len()).filter(|place| !seating.contains(place)).for_each(|idle| engines[idle].quit());
    }
    let players = engines.get_disjoint_mut(seating).expect("a pairing is of two of the engines");
    let record = referee::play(players, opening, blank, terms.plan.rules, signals)?;
    // A stop cuts proofs short. And a signal sent to every process, as at a shutdown, is no crash of the engine's.
    let may_be_our_doing = matches!(record.played.reason, Reason::Crash | Reason::MaxPlies);
    Ok(Some(record).filter(|_| !may_be_our_doing || !signals.is_stopped()))
}

fn is_crowded(plan: &MatchPlan, engines: usize) -> bool {
    engines > 2 && engines * usize::from(plan.concurrency) > MOST_PROCESSES
}

/// Starts one of `count` engines, and makes sure that it knows the game.
fn enter(spec: EngineSpec, plan: &MatchPlan, count: usize, signals: &Signals) -> Result<EngineProcess> {
    let cannot_play = format!("the engine '{}' cannot play {}", spec.command, plan.game);
    let mut engine = EngineProcess::start(spec, signals)?;
    engine.protocol.check(plan.game, plan.rules.opening_rule).context(cannot_play.clone())?;
    // Any other fault will lose the engine its games.
    if let Err(Failure::Fault(Reason::Refused, cause)) = engine.new_game(plan.game) {
        bail!("{cannot_play}: {cause}");
    }
    if is_crowded(plan, count) {
        engine.quit();
    }
    Ok(engine)
}
