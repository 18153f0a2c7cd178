//! Steering a search from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::Duration;

use crate::platform::{Instant, lock};

/// The remote control of one search. Clones steer the same search; a signal is never taken back.
#[derive(Clone, Debug, Default)]
pub struct Signals(Arc<SignalState>);

#[derive(Debug, Default)]
struct SignalState {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    /// A time limit that came late, in microseconds plus one; 0 for none.
    time_cap: AtomicU64,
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

    /// Ends the search once it has run for `time`, unless its own limits do sooner.
    pub(crate) fn cap_time(&self, time: Duration) {
        let micros = time.min(self.time_cap()).as_micros();
        self.0.time_cap.store(u64::try_from(micros + 1).unwrap_or(0), Ordering::Relaxed);
    }

    pub(crate) fn time_cap(&self) -> Duration {
        self.0.time_cap.load(Ordering::Relaxed).checked_sub(1).map_or(Duration::MAX, Duration::from_micros)
    }

    pub(crate) fn ponder_hit_at(&self) -> Option<Instant> {
        self.0.ponder_hit.get().copied()
    }

    /// Sleeps until `is_over`, which is asked again after each signal.
    pub(crate) fn wait_until(&self, is_over: impl Fn() -> bool) {
        // A WebAssembly worker cannot sleep, so there the caller holds the answer back.
        if cfg!(wasm_host) {
            return;
        }
        let guard = lock(&self.0.lock);
        drop(self.0.changed.wait_while(guard, |()| !is_over()));
    }

    fn wake(&self) {
        // Taking the lock means that a waiter has either not looked yet or is already asleep.
        drop(self.0.lock.lock());
        self.0.changed.notify_all();
    }
}
