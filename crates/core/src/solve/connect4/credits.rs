//! Steers a proof into the parts of it that are done already.
//!
//! A position whose mover is proven to fail could also have been reached with other last stones. Take a top stone of each
//! side away, and there is a position in which one move is now known to be refuted. That earns it a *credit*, and a move
//! that leads to many credits is tried early. The exact tables could only tell this by trying three plies of moves.
//!
//! Credits only order moves, so an entry is small and may be wrong: `tag:12 count:4`.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::geometry::Batch;
use super::node::Node;
use super::transposition::spread;
use crate::bitboard::{Bitboard, NativeBitboard};
use crate::platform::{CacheLine, LANES, Lanes};

/// Under this depth a thread uses lines of its own. They stay in the core's cache, which is worth more than the credits that
/// get lost.
const SHARED_FROM: i32 = 24;
pub(super) const OWN_LINES: usize = (32 << 10) / size_of::<CacheLine>();
/// The shared lines have a part for each depth, or the many shallow nodes would push the few deep ones out.
const SHARED_PARTS: usize = 16;
/// A credit is mostly used soon after it is earned, so more would gain little.
pub(super) const MOST_SHARED_LINES: usize = (2 << 20) / size_of::<CacheLine>();
const COUNT_BITS: u32 = 4;

/// All the credits that one thread sees.
#[derive(Clone, Copy)]
pub(super) struct CreditTables<'a> {
    pub own: &'a [CacheLine; OWN_LINES],
    pub shared: &'a [CacheLine],
}

impl<'a> CreditTables<'a> {
    /// Those for the moves of a node of this depth.
    #[inline(always)]
    pub fn at(self, depth: i32) -> Credits<'a> {
        if depth < SHARED_FROM {
            return Credits(CacheLine::shorts(self.own));
        }
        let length = self.shared.len() / SHARED_PARTS;
        Credits(CacheLine::shorts(&self.shared[depth as usize % SHARED_PARTS * length..][..length]))
    }

    /// Takes note that `played` reaches the target of a node of this depth.
    #[inline(always)]
    pub fn earn<W: NativeBitboard>(self, node: &Node<W>, depth: i32, played: W) {
        let (credits, theirs, occupied) = (self.at(depth + 2), node.opponent(), node.occupied | played);
        let tops = occupied & !occupied.down(1);
        for our in (tops & !theirs).indices().map(W::bit) {
            for their in ((tops | our.down(1)) & theirs).indices().map(W::bit) {
                let (entry, tag, count) = credits.entry((theirs ^ their).plus(occupied ^ our ^ their));
                entry.store(tag ^ (count + 1), Relaxed);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Credits<'a>(&'a [AtomicU16]);

impl<'a> Credits<'a> {
    /// How many each of a batch of the node's moves leads to.
    #[inline(always)]
    pub fn of<L: Lanes>(self, node: &Node<L::Bitboard>, batch: &Batch<L>, width: usize) -> L::Numbers {
        let (base, mut counts) = (node.opponent().plus(node.occupied), [0; LANES]);
        for (count, &played) in counts.iter_mut().zip(&batch.words).take(width.min(L::COUNT)) {
            *count = self.count(base.plus(played)).into();
        }
        L::Numbers::from_words(counts)
    }

    #[inline(always)]
    pub fn count<W: NativeBitboard>(self, key: W) -> u16 {
        self.entry(key).2
    }

    /// The key's entry, its tag and its count.
    #[inline(always)]
    fn entry<W: NativeBitboard>(self, key: W) -> (&'a AtomicU16, u16, u16) {
        let hash = spread(key).0 >> 32;
        let entry = &self.0[((hash * self.0.len() as u64) >> 32) as usize];
        let tag = (hash as u16) << COUNT_BITS;
        let count = entry.load(Relaxed) ^ tag;
        (entry, tag, select_unpredictable(count >> COUNT_BITS == 0, count, 0))
    }
}
