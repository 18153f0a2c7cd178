//! Threads for searches. Where there are none, as in a browser, starting one fails and the caller works alone.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use crossbeam_channel::bounded;

/// The stack that a search of the longest game needs, with room to spare.
pub(crate) const STACK_BYTES: usize = 16 << 20;
const NAME: &str = "inarow search";

/// The threads that this process can run at once.
pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Locks even after another thread's panic, which that thread reports.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread with stack enough for the deepest search.
pub fn search_thread() -> thread::Builder {
    thread::Builder::new().name(NAME.into()).stack_size(STACK_BYTES)
}

/// Runs a search that may recurse `plies` deep, on a [`search_thread`] if the caller's stack could be too small.
///
/// Either way the search waits while `on_event` runs on the caller's thread.
pub(crate) fn with_stack_for<E: Send, T: Send>(
    plies: usize,
    on_event: &mut dyn FnMut(E),
    search: impl FnOnce(&mut dyn FnMut(E)) -> T + Send,
) -> T {
    /// A ply takes up to 8 KB, and the smallest usual stack has 512 KB.
    const PLIES_OF_ANY_STACK: usize = 50;
    if plies <= PLIES_OF_ANY_STACK || thread::current().name() == Some(NAME) {
        return search(on_event);
    }
    let mut search = Some(search);
    let answer = thread::scope(|scope| {
        let ((event_sender, events), (receipt_sender, receipts)) = (bounded(1), bounded(1));
        let search = &mut search;
        let work = move || {
            search.take().map(|search| search(&mut |event| drop((event_sender.send(event), receipts.recv()))))
        };
        let thread = search_thread().spawn_scoped(scope, work).ok()?;
        for event in events {
            on_event(event);
            let _ = receipt_sender.send(());
        }
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    });
    answer.unwrap_or_else(|| search.expect("no thread has started")(on_event))
}
