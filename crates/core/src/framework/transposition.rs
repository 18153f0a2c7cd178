//! The transposition table of alpha-beta and of the general solvers, shared by all threads without locks.

use std::hint::select_unpredictable;
use std::io;

use super::abdada::AbdadaTable;
use crate::bitboard::Square;
use crate::platform::{CacheLine, Pages};

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableEntry {
    pub score: i16,
    pub best: Option<Square>,
    /// At most [`TableEntry::MAX_DEPTH`]. The shallowest entry of a line is the first to go.
    pub depth: u16,
    pub bound: Bound,
}

/// An entry in one word, from the top: epoch 16 bits, age 6, bound 2, depth 13, move 11, score 16.
#[derive(Clone, Copy)]
struct Packed(u64);

impl TableEntry {
    pub const MAX_DEPTH: u16 = (1 << 13) - 1;

    /// A solver has no depth, so it stores the logarithm of its `nodes`. Then costly proofs are replaced last.
    pub fn depth_of_work(nodes: u64) -> u16 {
        4 * (nodes + 1).ilog2() as u16
    }
}

impl Packed {
    const NO_MOVE: u64 = (1 << 11) - 1;
    const AGES: u64 = 64;

    fn new(entry: TableEntry, epoch: u16, age: u64) -> Self {
        let best = entry.best.map_or(Self::NO_MOVE, u64::from);
        let stamp = u64::from(epoch) << 48 | age << 42;
        Self(
            stamp
                | (entry.bound as u64) << 40
                | u64::from(entry.depth) << 27
                | best << 16
                | entry.score as u16 as u64,
        )
    }

    fn entry(self) -> TableEntry {
        let best = self.0 >> 16 & Self::NO_MOVE;
        TableEntry {
            score: self.0 as i16,
            best: (best != Self::NO_MOVE).then_some(best as Square),
            depth: (self.0 >> 27) as u16 & TableEntry::MAX_DEPTH,
            bound: match self.0 >> 40 & 3 {
                0 => Bound::Upper,
                1 => Bound::Lower,
                _ => Bound::Exact,
            },
        }
    }

    fn epoch(self) -> u16 {
        (self.0 >> 48) as u16
    }

    fn age(self) -> u64 {
        self.0 >> 42 & (Self::AGES - 1)
    }
}

/// Four lockless entries to a cache line.
pub struct TranspositionTable {
    pub(crate) pages: Pages,
    /// Entries of other epochs count as empty, which makes clearing free. Never 0.
    epoch: u16,
    /// Counts searches, so that entries of earlier ones are replaced first.
    age: u64,
    pub abdada: AbdadaTable,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { pages: Pages::new(bytes)?, epoch: 1, age: 0, abdada: AbdadaTable::new() })
    }

    pub fn clear(&mut self) {
        self.age = 0;
        self.epoch = self.epoch.checked_add(1).unwrap_or_else(|| {
            self.pages.wipe();
            1
        });
    }

    pub fn start_search(&mut self) {
        self.age = (self.age + 1) % Packed::AGES;
    }

    pub fn prefetch(&self, key: u64) {
        self.pages.line_of(key).prefetch();
    }

    pub fn get(&self, key: u64) -> Option<TableEntry> {
        let mut slots = slots(self.pages.line_of(key));
        slots
            .find(|&(owner, packed)| owner == key && packed.epoch() == self.epoch)
            .map(|(_, packed)| packed.entry())
    }

    pub fn put(&self, key: u64, entry: TableEntry) {
        const DEPTH_LOST_PER_SEARCH: i64 = 16;
        let line = self.pages.line_of(key);
        // With no branch, as none could be predicted.
        let (mut index, mut least) = (0, i64::MAX);
        for (slot, (owner, packed)) in slots(line).enumerate() {
            let searches_ago = self.age.wrapping_sub(packed.age()) % Packed::AGES;
            let worth = i64::from(packed.entry().depth) - DEPTH_LOST_PER_SEARCH * searches_ago as i64;
            let worth = select_unpredictable(owner == key, i64::MIN, worth);
            let worth = select_unpredictable(packed.epoch() == self.epoch, worth, i64::MIN + 1);
            (index, least) = (select_unpredictable(worth < least, slot, index), least.min(worth));
        }
        let Packed(word) = Packed::new(entry, self.epoch, self.age);
        line.set_entry(index, key, word);
    }

    /// Every entry as its key and one word, with its depth.
    pub fn entries(&self) -> impl Iterator<Item = ([u64; 2], u16)> {
        let used = self.pages.iter().flat_map(slots).filter(|(_, packed)| packed.epoch() == self.epoch);
        used.map(|(key, packed)| ([key, Packed::new(packed.entry(), 0, 0).0], packed.entry().depth))
    }

    /// Puts back one of [`TranspositionTable::entries`].
    pub fn restore(&self, [key, word]: [u64; 2]) {
        self.put(key, Packed(word).entry());
    }

    /// The share of slots that this search has written, in thousandths, by a sample.
    pub fn hashfull(&self) -> u32 {
        let sample = self.pages.iter().take(250).flat_map(slots);
        sample.filter(|(_, packed)| packed.epoch() == self.epoch && packed.age() == self.age).count() as u32
    }
}

fn slots(line: &CacheLine) -> impl Iterator<Item = (u64, Packed)> {
    line.entries().map(|(key, word)| (key, Packed(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_whole_until_cleared_however_often() {
        let mut table = TranspositionTable::new(1 << 16).unwrap();
        let entry = TableEntry {
            score: -30_990,
            best: Some(1023),
            depth: TableEntry::MAX_DEPTH,
            bound: Bound::Lower,
        };
        table.put(7, entry);
        assert_eq!((table.get(7), table.get(8), table.get(0)), (Some(entry), None, None));
        for _ in 0..=u16::MAX {
            table.clear();
            assert_eq!(table.get(7), None);
        }
    }
}
