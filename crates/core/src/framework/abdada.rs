//! The ABDADA table (Weill's parallel alpha-beta): which nodes the threads are in, so that each can defer a move that
//! another is searching.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

/// How many threads are in each node, by a hash. A collision only changes the order of moves.
pub struct AbdadaTable(Box<[AtomicU8; 1 << 16]>);

/// One thread's stay in a node, which ends when this is dropped.
pub struct Visit<'a>(&'a AtomicU8);

impl AbdadaTable {
    pub(crate) fn new() -> Self {
        Self(Box::new([const { AtomicU8::new(0) }; 1 << 16]))
    }

    pub fn is_busy(&self, hash: u64) -> bool {
        self.visitors(hash).load(Relaxed) > 0
    }

    pub fn visit(&self, hash: u64) -> Visit<'_> {
        let visitors = self.visitors(hash);
        visitors.fetch_add(1, Relaxed);
        Visit(visitors)
    }

    fn visitors(&self, hash: u64) -> &AtomicU8 {
        &self.0[usize::from(hash as u16)]
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
