//! Threads for searches. Where there are none, as in a browser, starting one fails and the caller works alone.

use std::thread;

/// The stack that a search of the longest game needs, with room to spare.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// A thread with stack enough for the deepest search.
pub fn search_thread() -> thread::Builder {
    thread::Builder::new().name("search".into()).stack_size(STACK_BYTES)
}
