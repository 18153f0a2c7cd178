//! Building a book: from the deepest ply up, solve each position with the book so far, and keep it if it was slow.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::positions::{self, Stones};
use super::{Book, BookError, Draft, Plan, code};
use crate::game::Position;
use crate::search::exact::Prover;
use crate::search::kernel::Kernel;
use crate::search::memory::{self, MEGABYTE};
use crate::search::meter::{Budget, Meter, Stopped};
use crate::search::{STACK_BYTES, Signals};

/// The positions whose completion is recorded as one. Part of the file format.
const BATCH: usize = 256;
/// Earlier plies are few and met often, so quicker positions are worth storing there.
const EARLY_DISCOUNT: u64 = 16;

/// One of `count` equal shares of the deepest ply, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub index: usize,
    pub count: usize,
}

pub(crate) struct Builder {
    plan: Plan,
    kernel: Kernel,
    pub hash_mb: usize,
    levels: Vec<Vec<Stones>>,
    part: Option<Part>,
}

impl Builder {
    /// `plan` is a draft's. With a `part`, only that share of the deepest ply is built.
    pub fn new(plan: Plan, part: Option<Part>, hash_mb: usize) -> Result<Self, BookError> {
        let (kernel, hash_mb) = memory::largest(hash_mb, |bytes| Kernel::new(plan.game, bytes));
        let levels = positions::by_ply(&kernel, plan.game, plan.plies.into())?;
        Ok(Self { plan, kernel, hash_mb, levels, part })
    }

    /// The batches of this build that `draft` has finished, and all of them.
    pub fn progress(&self, draft: &Draft) -> (u64, u64) {
        let batches = self.plies().flat_map(|ply| self.batches(ply).map(move |batch| batch_id(ply, batch)));
        batches.fold((0, 0), |(done, all), id| (done + u64::from(draft.has_finished(id)), all + 1))
    }

    /// Fills in `draft` until it is done or `signals` stop it. Calls `on_batch` after each batch.
    pub fn run(
        &self,
        draft: &mut Draft,
        threads: usize,
        signals: &Signals,
        mut on_batch: impl FnMut(&Draft),
    ) {
        for ply in self.plies() {
            let pending: Vec<usize> =
                self.batches(ply).filter(|&batch| !draft.has_finished(batch_id(ply, batch))).collect();
            // The deepest ply has nothing below it to look up.
            let deeper = (ply < self.plan.plies.into()).then(|| draft.to_book());
            let (next, (sender, finished)) = (AtomicUsize::new(0), mpsc::channel());
            thread::scope(|scope| {
                for sender in vec![sender; threads] {
                    let (pending, next, deeper) = (&pending, &next, deeper.as_ref());
                    let work = move || {
                        let mut worker = Worker::new(self, deeper, signals);
                        while let Some(&batch) = pending.get(next.fetch_add(1, Ordering::Relaxed)) {
                            let Ok(scores) = worker.slow_positions(ply, batch) else { break };
                            sender.send((batch, scores)).expect("the receiver outlives the workers");
                        }
                    };
                    thread::Builder::new()
                        .stack_size(STACK_BYTES)
                        .spawn_scoped(scope, work)
                        .expect("a thread starts");
                }
                for (batch, scores) in finished {
                    draft.scores.extend(scores);
                    draft.finished.insert(batch_id(ply, batch));
                    on_batch(draft);
                }
            });
            if signals.is_stopped() {
                return;
            }
        }
        draft.is_complete |= self.part.is_none();
    }

    fn plies(&self) -> impl Iterator<Item = usize> {
        (0..self.levels.len()).rev().take(if self.part.is_some() { 1 } else { usize::MAX })
    }

    fn batches(&self, ply: usize) -> Range<usize> {
        let all = self.levels[ply].len().div_ceil(BATCH);
        self.part.map_or(0..all, |Part { index, count }| all * index / count..all * (index + 1) / count)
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

struct Worker<'a> {
    builder: &'a Builder,
    deeper: Option<&'a Book>,
    signals: &'a Signals,
    /// Emptied before each use: the shared table hides what a position costs a user.
    cold: Kernel,
}

impl<'a> Worker<'a> {
    fn new(builder: &'a Builder, deeper: Option<&'a Book>, signals: &'a Signals) -> Self {
        let cold = Kernel::new(builder.plan.game, MEGABYTE / 2).expect("half a megabyte can be had");
        Self { builder, deeper, signals, cold }
    }

    fn slow_positions(&mut self, ply: usize, batch: usize) -> Result<Vec<(u64, i8)>, Stopped> {
        let Builder { plan, kernel, levels, .. } = self.builder;
        let limit = u64::from(plan.min_nodes) / if self.deeper.is_some() { EARLY_DISCOUNT } else { 1 };
        let mut slow = Vec::new();
        for stones in levels[ply].iter().skip(batch * BATCH).take(BATCH) {
            let position = stones.to_position(plan.game);
            self.cold.store.zero();
            if self.solve(&self.cold, &position, Some(limit)).is_err() {
                slow.push((
                    code(plan.game, kernel.key(&position)),
                    self.solve(kernel, &position, None)? as i8,
                ));
            }
        }
        Ok(slow)
    }

    fn solve(&self, kernel: &Kernel, position: &Position, node_limit: Option<u64>) -> Result<i32, Stopped> {
        let budget = Budget::unlimited(self.signals).with_nodes(node_limit);
        Ok(kernel.prover(1, self.deeper).value(position, false, &mut Meter::new(&budget))?.lower)
    }
}
