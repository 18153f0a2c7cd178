//! One thread of a batch, and how idle threads help a busy one with its position.

use std::sync::{Arc, Mutex};

use crate::framework::Signals;
use crate::game::Position;
use crate::platform::lock;

/// Finds something out about positions, on one thread.
pub trait Evaluator: Send {
    type Answer: Send;
    /// Whether evaluators that are given the same position at once share the work.
    const CAN_JOIN: bool;

    /// `None` if it was stopped or reached its limit.
    fn evaluate(&mut self, position: &Position, signals: &Signals) -> Option<Self::Answer>;

    /// Comes before it joins another's position, which is done when `signals` stop.
    fn prepare_to_join(&mut self, _signals: &Signals) {}
}

/// A position that idle threads may join. The first to finish leaves its answer here.
struct SharedPosition<R> {
    position: Position,
    signals: Signals,
    answer: Mutex<Option<R>>,
}

/// What the threads of a batch know of each other.
pub(super) struct Team<R> {
    /// By thread: the position that it is on, if others may join.
    open: Vec<Mutex<Option<Arc<SharedPosition<R>>>>>,
    pub is_joinable: bool,
    pub signals: Signals,
}

impl<R> Team<R> {
    pub fn new(threads: usize, can_join: bool) -> Self {
        let open = std::iter::repeat_with(Mutex::default).take(threads).collect();
        Self { open, is_joinable: can_join && threads > 1, signals: Signals::default() }
    }

    /// Ends every search, now and from now on.
    pub fn stop(&self) {
        self.signals.stop();
        self.open.iter().filter_map(|shared| lock(shared).clone()).for_each(|shared| shared.signals.stop());
    }
}

/// An evaluator at work in a batch.
pub struct BatchThread<'a, E: Evaluator> {
    pub(super) evaluator: E,
    pub(super) team: &'a Team<E::Answer>,
    pub(super) index: usize,
}

impl<E: Evaluator> BatchThread<'_, E> {
    /// Evaluates `position`, with the help of any threads that are idle.
    pub fn evaluate(&mut self, position: &Position) -> Option<E::Answer> {
        if !self.team.is_joinable {
            return self.evaluator.evaluate(position, &self.team.signals);
        }
        let shared = Arc::new(SharedPosition {
            position: position.clone(),
            signals: Signals::default(),
            answer: Mutex::default(),
        });
        *lock(&self.team.open[self.index]) = Some(Arc::clone(&shared));
        // A stop that came before the position was listed has not reached it.
        let own = if self.team.signals.is_stopped() {
            None
        } else {
            self.evaluator.evaluate(position, &shared.signals)
        };
        *lock(&self.team.open[self.index]) = None;
        // Stopping is a system call, so it is left out when nobody has joined.
        if Arc::strong_count(&shared) > 1 {
            shared.signals.stop();
        }
        own.or_else(|| lock(&shared.answer).take())
    }

    /// For work other than [`BatchThread::evaluate`]: the evaluator, and the signals that end with the batch.
    pub fn parts(&mut self) -> (&mut E, &Signals) {
        (&mut self.evaluator, &self.team.signals)
    }

    /// Joins the unfinished position that has the fewest threads, if there is one.
    pub(super) fn help(&mut self) {
        let open = self.team.open.iter().filter_map(|shared| lock(shared).clone());
        let Some(shared) = open.filter(|shared| !shared.signals.is_stopped()).min_by_key(Arc::strong_count)
        else {
            return;
        };
        self.evaluator.prepare_to_join(&shared.signals);
        if let Some(answer) = self.evaluator.evaluate(&shared.position, &shared.signals) {
            *lock(&shared.answer) = Some(answer);
        }
        shared.signals.stop();
    }
}
