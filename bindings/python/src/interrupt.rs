//! Long work that leaves the GIL free and stops at Ctrl-C.

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use inarow::Signals;
use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(50);

/// Runs `work` on a thread, while this one runs Python's signal handlers and `on_poll`. An exception from either
/// stops the work. The thread ends with the call, so a later fork loses nothing.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Signals) -> T + Send,
    mut on_poll: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let signals = &Signals::default();
    // Nothing is sent: the end of the work, even by a panic, drops the sender.
    let (working, ended) = channel::<()>();
    let ended = Mutex::new(ended);
    let is_working =
        || ended.lock().is_ok_and(|ended| ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout));
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _working = working;
            work(signals)
        })?;
        let mut polled = Ok(());
        while polled.is_ok() && py.detach(is_working) {
            polled = py.check_signals().and_then(|()| on_poll());
        }
        signals.stop();
        let result = py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        polled.map(|()| result)
    })
}
