//! From a stream of positions to those that fit: no repeats, in balance, and the same on any number of threads.

use std::collections::HashSet;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::criteria::{Criteria, Detail, Verdict};
use super::examiner::{Examiner, is_always_solved};
use super::problem::Problem;
use super::sources::Candidate;
use crate::board::is_large;
use crate::framework::{Signals, ThreatKind};
use crate::game::Position;
use crate::solve::{Batch, BatchThread};

/// The most positions that are handed to the threads at once.
const LARGEST_ROUND: usize = 2048;
/// Seeded play is given up after so many positions in a row were of no use. One that needs a long search counts as
/// [`SLOW_POSITION`] of them.
const PATIENCE: usize = 50_000;
const SLOW_POSITION: usize = 50;

/// A search for positions.
#[derive(Clone, Debug, Default)]
pub struct Finder {
    /// What each must be like.
    pub criteria: Criteria,
    /// How many to find. With `None` it reads its source to the end.
    pub count: Option<usize>,
    /// Whether to keep as many of each result that the criteria allow. They then take turns, so any slice is balanced.
    pub balanced: bool,
    /// The most to keep from one recorded game: its earliest.
    pub per_game: Option<usize>,
    /// For seeded play, and for the order of a balanced set.
    pub seed: u64,
    /// The number of threads, which changes nothing but the time. 0 counts as 1.
    pub threads: usize,
}

/// What a [`Finder`] has found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// No two are alike under symmetry. There are fewer than `count` if the source ran dry, or it was stopped.
    pub problems: Vec<Problem>,
    /// The number of different positions that were looked at.
    pub examined: usize,
    /// The wins, draws and losses that fit, before they were balanced.
    pub results: [usize; 3],
}

impl Finder {
    /// Says why no position can fit, if the criteria contradict each other.
    pub fn check(&self) -> Result<(), &'static str> {
        let Criteria { plies, mate, .. } = &self.criteria;
        match self.criteria.results().len() {
            _ if plies.as_ref().is_some_and(|it| it.is_empty()) => Err("the range of plies is empty"),
            _ if mate.as_ref().is_some_and(|it| it.is_empty() || *it.end() == 0) => {
                Err("the range of mates is empty")
            }
            0 => Err(
                "no position has that result: a draw has no mate, a loss no unique move, and vcf and vct are wins",
            ),
            1 if self.balanced => Err("there is nothing to balance, as only one result is allowed"),
            _ => Ok(()),
        }
    }

    /// Examines `source` until it has enough, or `signals` stop it. `on_progress` is often told what it has so far.
    /// It fails only if no thread can be started.
    pub fn find(
        &self,
        source: impl Iterator<Item = Candidate>,
        signals: &Signals,
        mut on_progress: impl FnMut(&Found),
    ) -> io::Result<Found> {
        let mut examiners: Vec<_> = (0..self.threads.max(1)).map(|_| Examiner::new(&self.criteria)).collect();
        let (mut source, mut seen) = (source.fuse().peekable(), HashSet::new());
        // A draw can hardly ever be proven on a large board without gravity, so a balanced set does not wait for any.
        let game = source.peek().map(|first| first.position.game());
        let lacks_draws = self.balanced && game.is_some_and(|game| is_large(game) && !game.has_gravity());
        let mut results = self.criteria.results();
        results.retain(|&result| !(lacks_draws && result == Verdict::Draw));
        let mut tally =
            Tally { finder: self, results: &results, found: Found::default(), kept_of_game: 0, waited: 0 };
        // A result of which there are enough is not worth proving any further.
        let is_full: [AtomicBool; 3] = Default::default();
        let examine = |(is_new, candidate): (bool, Candidate), thread: &mut BatchThread<&mut Examiner>| {
            let mut wanted = results.clone();
            wanted.retain(|&result| !is_full[result as usize].load(Relaxed));
            let (examiner, signals) = thread.parts();
            (
                is_new,
                is_new.then(|| self.examine(examiner, &candidate.position, &wanted, signals)).flatten(),
                candidate,
            )
        };
        let mut is_new = |Candidate { position, .. }: &Candidate| {
            self.criteria.plies.as_ref().is_none_or(|plies| plies.contains(&position.stone_count()))
                && seen.insert((position.game(), position.canonical_key()))
        };
        let mut round = 8;
        while !tally.is_done() && !signals.is_stopped() {
            round = (2 * round).min(LARGEST_ROUND);
            let drawn = source.by_ref().take(round).take_while(|_| !signals.is_stopped());
            let candidates: Vec<_> = drawn.map(|candidate| (is_new(&candidate), candidate)).collect();
            if candidates.is_empty() {
                break;
            }
            let ended = Batch::of(candidates).run(examiners.iter_mut().collect(), examine, |answers| {
                for (is_new, problem, candidate) in answers {
                    tally.add(is_new, problem, candidate);
                }
                results.iter().for_each(|&it| is_full[it as usize].store(tally.is_full(it), Relaxed));
                on_progress(&tally.found);
                if tally.is_done() || signals.is_stopped() {
                    Err(io::ErrorKind::Interrupted.into())
                } else {
                    Ok(())
                }
            });
            ended.or_else(
                |error| if error.kind() == io::ErrorKind::Interrupted { Ok(()) } else { Err(error) },
            )?;
        }
        let found = tally.found;
        Ok(if self.balanced {
            Found { problems: self.in_turns(found.problems, &results), ..found }
        } else {
            found
        })
    }

    fn examine(
        &self,
        examiner: &mut Examiner,
        position: &Position,
        wanted: &[Verdict],
        signals: &Signals,
    ) -> Option<Problem> {
        let criteria = &self.criteria;
        let needs_proof =
            self.balanced || criteria.results().len() < 3 || criteria.detail == Detail::Solution;
        if criteria.unique && position.legal_moves().len() < 2 {
            return None;
        }
        let proven = (needs_proof || criteria.detail == Detail::Score)
            .then(|| examiner.examine(position, wanted, signals));
        proven.flatten().or_else(|| (!needs_proof).then(|| Problem::new(position.clone())))
    }

    /// The results in turns, for as long as each has one left. They are shuffled, as what is found early is not typical.
    fn in_turns(&self, mut problems: Vec<Problem>, results: &[Verdict]) -> Vec<Problem> {
        problems.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        let mut piles = [const { Vec::new() }; 3];
        for problem in problems {
            piles[problem.result().expect("a balanced set is proven") as usize].push(problem);
        }
        let fewest = results.iter().map(|&result| piles[result as usize].len()).min().unwrap_or(0);
        let turns = results.iter().cycle().take(self.count.unwrap_or(usize::MAX).min(fewest * results.len()));
        turns.filter_map(|&result| piles[result as usize].pop()).collect()
    }
}

/// Takes in the examined positions, in the order of the source.
struct Tally<'a> {
    finder: &'a Finder,
    results: &'a [Verdict],
    found: Found,
    kept_of_game: usize,
    /// How much of [`PATIENCE`] has gone since the last position was kept.
    waited: usize,
}

impl Tally<'_> {
    fn is_full(&self, result: Verdict) -> bool {
        let share = |count: usize| count.div_ceil(self.results.len());
        self.finder.balanced
            && self.finder.count.is_some_and(|count| self.found.results[result as usize] >= share(count))
    }

    fn is_done(&self) -> bool {
        let has_enough = match self.finder.balanced {
            true => self.results.iter().all(|&result| self.is_full(result)),
            false => Some(self.found.problems.len()) == self.finder.count,
        };
        has_enough || self.waited >= PATIENCE
    }

    fn add(
        &mut self,
        is_new: bool,
        problem: Option<Problem>,
        Candidate { position, source, is_first }: Candidate,
    ) {
        if self.is_done() {
            return;
        }
        self.found.examined += usize::from(is_new);
        if is_first {
            self.kept_of_game = 0;
        }
        let most = if source.is_empty() { Some(1) } else { self.finder.per_game };
        let has_room = |_: &Problem| most.is_none_or(|most| self.kept_of_game < most);
        match problem.filter(has_room).filter(|it| !it.result().is_some_and(|result| self.is_full(result))) {
            Some(problem) => {
                problem.result().inspect(|&result| self.found.results[result as usize] += 1);
                self.kept_of_game += 1;
                self.found.problems.push(Problem { source, ..problem });
                self.waited = 0;
            }
            // Recorded games come to an end by themselves.
            None if !source.is_empty() => {}
            None => {
                let is_quick = is_always_solved(position.game())
                    || self.finder.criteria.threats == Some(ThreatKind::Vcf);
                self.waited += if is_new && !is_quick { SLOW_POSITION } else { 1 };
            }
        }
    }
}
