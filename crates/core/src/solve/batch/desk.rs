//! One thread of a batch, and how idle threads help a busy one with its position.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::common::Signals;
use crate::game::Position;

/// Finds something out about positions, on one thread.
pub trait Judge: Send {
    type Ruling: Send;
    /// Whether judges that are given the same position at once share the work.
    const CAN_JOIN: bool;

    /// `None` if it was stopped or reached its limit.
    fn judge(&mut self, position: &Position, signals: &Signals) -> Option<Self::Ruling>;
}

/// A position that idle threads may join. The first to finish leaves its ruling here.
struct OpenCase<R> {
    position: Position,
    signals: Signals,
    ruling: Mutex<Option<R>>,
}

/// What the threads of a batch know of each other.
pub(super) struct Team<R> {
    /// By thread: the position that it is on, if others may join.
    cases: Vec<Mutex<Option<Arc<OpenCase<R>>>>>,
    pub is_joinable: bool,
    pub signals: Signals,
}

/// Nothing that holds one of a batch's locks can leave its data half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<R> Team<R> {
    pub fn new(threads: usize, can_join: bool) -> Self {
        let cases = std::iter::repeat_with(Mutex::default).take(threads).collect();
        Self { cases, is_joinable: can_join && threads > 1, signals: Signals::default() }
    }

    /// Ends every search, now and from now on.
    pub fn stop(&self) {
        self.signals.stop();
        self.cases.iter().filter_map(|case| lock(case).clone()).for_each(|case| case.signals.stop());
    }
}

/// A judge at work in a batch.
pub struct Desk<'a, J: Judge> {
    pub(super) judge: J,
    pub(super) team: &'a Team<J::Ruling>,
    pub(super) index: usize,
}

impl<J: Judge> Desk<'_, J> {
    /// Judges `position`, with the help of any threads that are idle.
    pub fn judge(&mut self, position: &Position) -> Option<J::Ruling> {
        if !self.team.is_joinable {
            return self.judge.judge(position, &self.team.signals);
        }
        let case = Arc::new(OpenCase {
            position: position.clone(),
            signals: Signals::default(),
            ruling: Mutex::default(),
        });
        *lock(&self.team.cases[self.index]) = Some(Arc::clone(&case));
        // A stop that came before the case was listed has not reached it.
        let own =
            if self.team.signals.is_stopped() { None } else { self.judge.judge(position, &case.signals) };
        *lock(&self.team.cases[self.index]) = None;
        // Stopping is a system call, so it is left out when nobody has joined.
        if Arc::strong_count(&case) > 1 {
            case.signals.stop();
        }
        own.or_else(|| lock(&case.ruling).take())
    }

    /// For work other than [`Desk::judge`]: the judge, and the signals that end with the batch.
    pub fn parts(&mut self) -> (&mut J, &Signals) {
        (&mut self.judge, &self.team.signals)
    }

    /// Joins the unfinished position that has the fewest threads, if there is one.
    pub(super) fn help(&mut self) {
        let open = self.team.cases.iter().filter_map(|case| lock(case).clone());
        let Some(case) = open.filter(|case| !case.signals.is_stopped()).min_by_key(Arc::strong_count) else {
            return;
        };
        if let Some(ruling) = self.judge.judge(&case.position, &case.signals) {
            *lock(&case.ruling) = Some(ruling);
        }
        case.signals.stop();
    }
}
