//! Steering a search from another thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};

use crate::platform::Instant;

/// The remote control of one search. Clones steer the same search; a signal is never taken back.
#[derive(Clone, Debug, Default)]
pub struct Signals(Arc<SignalState>);

#[derive(Debug, Default)]
struct SignalState {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signals {
    /// Ends the search as soon as it can name a move, even if it has not begun.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.wake();
    }

    /// Turns a pondering search into a normal one, whose clock starts now.
    pub fn ponder_hit(&self) {
        self.0.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    /// Whether [`Signals::stop`] was called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn ponder_hit_at(&self) -> Option<Instant> {
        self.0.ponder_hit.get().copied()
    }

    /// Sleeps until `is_over`, which is asked again after each signal.
    pub(crate) fn wait_until(&self, is_over: impl Fn() -> bool) {
        let guard = self.0.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.0.changed.wait_while(guard, |()| !is_over()));
    }

    fn wake(&self) {
        // Taking the lock means that a waiter has either not looked yet or is already asleep.
        drop(self.0.lock.lock());
        self.0.changed.notify_all();
    }
}
