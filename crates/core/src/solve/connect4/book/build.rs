//! Building a book: from the deepest ply up, solve each position with the book so far, and keep it if it was slow.

use std::iter;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::draft::Draft;
use super::format::{Book, code};
use super::plan::{BookError, BookPlan};
use super::positions::{self, Candidate};
use crate::framework::{Budget, NodeCounter, Signals, Stopped};
use crate::game::Position;
use crate::platform::{MEGABYTE, largest_that_fits, search_thread};
use crate::solve::connect4::solver::Connect4Solver;
use crate::solve::prover::Prover;

/// The positions whose completion is recorded as one. Part of the file format.
const BATCH: usize = 256;
/// Earlier plies are few and met often, so quicker positions are worth storing there.
const EARLY_DISCOUNT: u64 = 16;

/// One of `count` equal shares of the deepest ply, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookPart {
    pub index: usize,
    pub count: usize,
}

pub struct BookBuilder {
    plan: BookPlan,
    solver: Connect4Solver,
    pub hash_mb: usize,
    levels: Vec<Vec<Candidate>>,
    /// The chance of the least likely position of the deepest ply.
    least_chance: f64,
    part: Option<BookPart>,
    /// The positions that are gone through, of the batches that are not yet finished.
    under_way: AtomicUsize,
}

impl BookBuilder {
    /// `plan` is a draft's. With a `part`, only that share of the deepest ply is built.
    pub fn new(plan: BookPlan, part: Option<BookPart>, hash_mb: usize) -> Result<Self, BookError> {
        let (solver, hash_mb) = largest_that_fits(hash_mb, |bytes| Connect4Solver::new(plan.game, bytes));
        let levels = positions::by_ply(&solver, plan)?;
        let least_chance = levels[usize::from(plan.plies)].iter().map(|each| each.chance).fold(1.0, f64::min);
        Ok(Self { plan, solver, hash_mb, levels, least_chance, part, under_way: 0.into() })
    }

    /// The positions of this build that are gone through, and all of them.
    pub fn progress(&self, draft: &Draft) -> (u64, u64) {
        let (mut done, mut all) = (self.under_way.load(Ordering::Relaxed), 0);
        for (ply, batch) in self.plies().flat_map(|ply| self.batches(ply).map(move |batch| (ply, batch))) {
            let size = self.batch(ply, batch).len();
            done += if draft.has_finished(batch_id(ply, batch)) { size } else { 0 };
            all += size;
        }
        (done as u64, all as u64)
    }

    fn batch(&self, ply: usize, batch: usize) -> &[Candidate] {
        self.levels[ply].chunks(BATCH).nth(batch).unwrap_or_default()
    }

    /// Fills in `draft` until it is done or `signals` stop it. Calls `on_progress` after each position, and each second.
    pub fn run(
        &self,
        draft: &mut Draft,
        threads: usize,
        signals: &Signals,
        mut on_progress: impl FnMut(&Draft),
    ) {
        for ply in self.plies() {
            let pending: Vec<usize> =
                self.batches(ply).filter(|&batch| !draft.has_finished(batch_id(ply, batch))).collect();
            let queue = Queue::new(pending.iter().map(|&batch| self.batch(ply, batch)));
            let (known, mut done) = (draft.to_book(), vec![0; pending.len()]);
            let (sender, answers) = mpsc::channel();
            thread::scope(|scope| {
                for sender in vec![sender; threads] {
                    let (queue, known) = (&queue, &known);
                    let work = move || {
                        let mut worker = Worker::new(self, ply, known, signals);
                        for (index, candidate) in queue.share() {
                            let Ok(entry) = worker.new_entry(candidate) else { break };
                            sender.send((index, entry)).expect("the receiver outlives the workers");
                        }
                    };
                    search_thread().spawn_scoped(scope, work).expect("a thread starts");
                }
                loop {
                    let answer = answers.try_recv().or_else(|_| {
                        // Lets answers gather, as waking for each would take a core from the searches.
                        thread::sleep(Duration::from_millis(5));
                        answers.recv_timeout(Duration::from_secs(1))
                    });
                    match answer {
                        Ok((index, entry)) => {
                            draft.scores.extend(entry);
                            done[index] += 1;
                            self.under_way.fetch_add(1, Ordering::Relaxed);
                            if done[index] == self.batch(ply, pending[index]).len() {
                                draft.finished.insert(batch_id(ply, pending[index]));
                                self.under_way.fetch_sub(done[index], Ordering::Relaxed);
                            }
                        }
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                    on_progress(draft);
                }
            });
            if signals.is_stopped() {
                return;
            }
        }
        draft.is_complete |= self.part.is_none();
    }

    /// The nodes that `candidate` may take without being stored.
    fn allowance(&self, candidate: &Candidate, ply: usize) -> u64 {
        let nodes = self.plan.min_nodes;
        match self.plan.likeliest {
            // An entry saves its nodes as often as it is met.
            Some(_) => (f64::from(nodes) * self.least_chance / candidate.chance) as u64,
            None if ply < self.plan.plies.into() => u64::from(nodes) / EARLY_DISCOUNT,
            None => nodes.into(),
        }
    }

    fn plies(&self) -> impl Iterator<Item = usize> {
        (0..self.levels.len()).rev().take(if self.part.is_some() { 1 } else { usize::MAX })
    }

    fn batches(&self, ply: usize) -> Range<usize> {
        let all = self.levels[ply].len().div_ceil(BATCH);
        self.part.map_or(0..all, |BookPart { index, count }| all * index / count..all * (index + 1) / count)
    }
}

impl Draft {
    fn has_finished(&self, batch_id: u32) -> bool {
        self.is_complete || self.finished.contains(&batch_id)
    }
}

fn batch_id(ply: usize, batch: usize) -> u32 {
    (ply << 26 | batch) as u32
}

/// Hands out each position of some batches once.
struct Queue<'a> {
    /// Each with the number of its next position.
    batches: Vec<(&'a [Candidate], AtomicUsize)>,
    next: AtomicUsize,
}

impl<'a> Queue<'a> {
    fn new(batches: impl Iterator<Item = &'a [Candidate]>) -> Self {
        Self { batches: batches.map(|batch| (batch, 0.into())).collect(), next: 0.into() }
    }

    /// One thread's positions, each with the index of its batch. Neighbours share most of their search, so a thread
    /// joins the batches of others only when none is left to begin.
    fn share(&self) -> impl Iterator<Item = (usize, &'a Candidate)> {
        let take = |next: &AtomicUsize| next.fetch_add(1, Ordering::Relaxed);
        let all = 0..self.batches.len();
        let own = iter::repeat_with(move || take(&self.next)).take_while(move |&index| index < all.end);
        own.chain(all).flat_map(move |index| {
            let (batch, next) = &self.batches[index];
            iter::from_fn(move || Some((index, batch.get(take(next))?)))
        })
    }
}

struct Worker<'a> {
    builder: &'a BookBuilder,
    ply: usize,
    /// The deeper plies, and what an earlier run stored of this one.
    known: &'a Book,
    signals: &'a Signals,
    /// Measures what a position costs a user. It is emptied before each one, as the shared table makes all look cheap.
    cold: Connect4Solver,
}

impl<'a> Worker<'a> {
    fn new(builder: &'a BookBuilder, ply: usize, known: &'a Book, signals: &'a Signals) -> Self {
        let cold = Connect4Solver::new(builder.plan.game, MEGABYTE / 2).expect("half a megabyte can be had");
        Self { builder, ply, known, signals, cold }
    }

    /// The code and the score of `candidate`, if it is slow to solve and not yet stored.
    fn new_entry(&mut self, candidate: &Candidate) -> Result<Option<(u64, i8)>, Stopped> {
        let BookBuilder { plan, solver, .. } = self.builder;
        let position = candidate.to_position(plan.game);
        let code = code(plan.game, solver.key(&position));
        if self.known.find(code).is_some() {
            return Ok(None);
        }
        self.cold.store.zero();
        match self.solve(&self.cold, &position, Some(self.builder.allowance(candidate, self.ply))) {
            Ok(_) => Ok(None),
            Err(_) => Ok(Some((code, self.solve(solver, &position, None)? as i8))),
        }
    }

    fn solve(
        &self,
        solver: &Connect4Solver,
        position: &Position,
        node_limit: Option<u64>,
    ) -> Result<i32, Stopped> {
        let budget = Budget::unlimited(self.signals).with_nodes(node_limit);
        // The deepest ply has nothing below it to look up.
        let deeper = (self.ply < self.builder.plan.plies.into()).then_some(self.known);
        Ok(solver.prover(deeper).value(position, false, &mut NodeCounter::new(&budget))?.lower)
    }
}
