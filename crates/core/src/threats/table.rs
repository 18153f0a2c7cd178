//! The transposition table of the threat solver, which threads share without locks.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::bitboard::Square;
use crate::platform::{CacheLine, Pages, prefetch};

/// Proof and disproof numbers: the estimated costs of showing that the attacker wins, and that he does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimates {
    pub proof: f32,
    pub disproof: f32,
}

/// What is known of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NodeStatus {
    /// The attacker wins within `plies`. If it is his turn, he does so `by` that move.
    Proven {
        plies: u32,
        by: Square,
    },
    Disproven,
    Open(Estimates),
}

/// Where a node's entries are. A win holds under any terms of search, so it has a key of its own.
#[derive(Clone, Copy)]
pub(super) struct NodeKey {
    pub position: u64,
    /// With the terms mixed in.
    pub with_terms: u64,
}

/// Four lockless entries to a cache line. Proof numbers and a node's two keys do not fit alpha-beta's entries.
pub(crate) struct ThreatTable {
    pub pages: Pages,
    /// The number of the search, in the high bits of a byte. Entries of other searches are replaced first.
    age: u8,
    is_used: AtomicBool,
}

/// The data is the age and the logarithm of the work in its low byte, and then two fields. They hold the two numbers as floats
/// without their sign and last bits. For a win the first is zero, and for a disproof the second.
const FIELD_BITS: u32 = 28;
const FIELD: u64 = (1 << FIELD_BITS) - 1;
const WORK_BITS: u32 = 8;
const MOST_WORK: u8 = 31;
const DROPPED_BITS: u32 = 31 - FIELD_BITS;

impl ThreatTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        const LEAST_BYTES: usize = 4096;
        Ok(Self { pages: Pages::new(bytes.max(LEAST_BYTES))?, age: 0, is_used: AtomicBool::new(false) })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.pages)
    }

    pub fn clear(&mut self) {
        if std::mem::take(self.is_used.get_mut()) {
            self.pages.wipe();
        }
        self.age = 0;
    }

    pub fn start_search(&mut self) {
        self.age = self.age.wrapping_add(MOST_WORK + 1);
    }

    pub(super) fn prefetch(&self, key: NodeKey) {
        prefetch(self.bucket(key));
    }

    /// About how many nodes the longest visit to the node took.
    pub(super) fn work(&self, key: NodeKey) -> u64 {
        let entries = self.bucket(key).entries();
        let own = entries.filter(|&(stored, _)| stored == key.position || stored == key.with_terms);
        own.map(|(_, data)| 1 << (work_of(data) - head_start(unpack(data)))).max().unwrap_or(0)
    }

    /// The node's status, if the attacker must win within `plies`.
    pub(super) fn get(&self, key: NodeKey, plies: u32) -> Option<NodeStatus> {
        let mut found = None;
        for (stored, data) in self.bucket(key).entries() {
            if stored == key.position || stored == key.with_terms {
                match unpack(data) {
                    NodeStatus::Proven { plies: needed, .. } if needed > plies => {}
                    won @ NodeStatus::Proven { .. } => return Some(won),
                    other => found = Some(other),
                }
            }
        }
        found
    }

    /// Stores what `nodes` more of work have shown. It replaces the entry that took the least.
    pub(super) fn put(&self, key: NodeKey, status: NodeStatus, nodes: u64) {
        let is_win = matches!(status, NodeStatus::Proven { .. });
        let new_key = if is_win { key.position } else { key.with_terms };
        let bucket = self.bucket(key);
        let worth = |entry: (u64, u64)| match entry {
            (stored, _) if stored == new_key => -2,
            (stored, _) if stored == key.with_terms => -1,
            (_, data) if data as u8 & !MOST_WORK != self.age => i32::from(work_of(data)),
            (_, data) => i32::from(work_of(data)) + i32::from(data != 0) * i32::from(MOST_WORK),
        };
        let (index, entry @ (old_key, old_data)) = bucket
            .entries()
            .enumerate()
            .min_by_key(|&(_, entry)| worth(entry))
            .expect("a bucket has entries");
        if let (NodeStatus::Proven { plies: old, .. }, NodeStatus::Proven { plies, .. }) =
            (unpack(old_data), status)
            && old_key == new_key
            && old <= plies
        {
            return;
        }
        let work = (nodes + 1).ilog2() as u8 + head_start(status);
        let work = if worth(entry) < 0 { work.max(work_of(old_data)) } else { work };
        let data = pack(status) << WORK_BITS | u64::from(self.age | work.min(MOST_WORK));
        if !self.is_used.load(Relaxed) {
            self.is_used.store(true, Relaxed);
        }
        bucket.set_entry(index, new_key, data);
    }

    /// The entries that took about `nodes` of work or more, as pairs of words that [`ThreatTable::restore`] takes.
    pub fn costly_entries(&self, nodes: u64) -> impl Iterator<Item = [u64; 2]> {
        let entries = self.pages.iter().flat_map(CacheLine::entries);
        entries.filter(move |&(_, data)| u32::from(work_of(data)) > nodes.ilog2()).map(Into::into)
    }

    /// Puts back an entry of a table of any size.
    pub fn restore(&self, [key, data]: [u64; 2]) {
        let bucket = self.bucket(NodeKey { position: key, with_terms: key });
        let works = bucket.entries().map(|(_, data)| work_of(data));
        let (index, least) = works.enumerate().min_by_key(|&(_, work)| work).expect("a bucket has entries");
        if least <= work_of(data) {
            self.is_used.store(true, Relaxed);
            bucket.set_entry(index, key, data);
        }
    }

    /// The terms change only the low half of a key, so both of a node's keys lead here.
    fn bucket(&self, key: NodeKey) -> &CacheLine {
        let index = (u128::from(key.position >> 32) * self.pages.len() as u128) >> 32;
        &self.pages[index as usize]
    }
}

/// What is added to the logarithm of the work. A win is needed again when the whole strategy is written out, so it counts
/// for more.
fn head_start(status: NodeStatus) -> u8 {
    if matches!(status, NodeStatus::Proven { .. }) { 4 } else { 1 }
}

fn work_of(data: u64) -> u8 {
    data as u8 & MOST_WORK
}

fn pack(status: NodeStatus) -> u64 {
    let [first, second] = match status {
        NodeStatus::Proven { plies, by } => [0, plies << Square::BITS | u32::from(by)],
        NodeStatus::Disproven => [1, 0],
        NodeStatus::Open(numbers) => {
            [numbers.proof, numbers.disproof].map(|number| number.to_bits() >> DROPPED_BITS)
        }
    };
    u64::from(first) << FIELD_BITS | u64::from(second)
}

fn unpack(data: u64) -> NodeStatus {
    match [data >> (WORK_BITS + FIELD_BITS), data >> WORK_BITS & FIELD].map(|field| field as u32) {
        [_, 0] => NodeStatus::Disproven,
        [0, win] => NodeStatus::Proven { plies: win >> Square::BITS, by: win as Square },
        fields => {
            let [proof, disproof] = fields.map(|field| f32::from_bits(field << DROPPED_BITS));
            NodeStatus::Open(Estimates { proof, disproof })
        }
    }
}
