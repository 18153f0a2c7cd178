//! The table for nodes near the deadline. It is small enough for a core's own cache, and each key has one slot that is
//! always replaced, so neither reading nor writing takes a branch.
//!
//! An entry answers one question: it is the key shifted up by a byte, and then `target:7 holds:1`. That is exact. Keys
//! that differ only in the lost byte have products that differ in their top byte, and so have different slots.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::geometry::Batch;
use super::moves::Known;
use super::transposition::{SCORE_OFFSET, spread};
use crate::bitboard::{Bitboard, NativeBitboard};
use crate::platform::{CacheLine, LANES, Lanes};

/// Twice as much saves 3% of the nodes, but is slower to read.
pub(super) const NEAR_LINES: usize = (256 << 10) / size_of::<CacheLine>();
const DATA_BITS: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct NearTable<'a>(pub &'a [CacheLine; NEAR_LINES]);

impl<'a> NearTable<'a> {
    /// What is known of a batch of moves. The key after each is `base` plus the move, and is asked for `target`.
    #[inline(always)]
    pub fn knows<L: Lanes>(self, base: L::Bitboard, batch: &Batch<L>, width: usize, target: i32) -> Known {
        let (mut lows, mut highs) = ([0; LANES], [0; LANES]);
        for lane in 0..width.min(L::COUNT) {
            let [low, high] = self.slot(base.plus(batch.words[lane]));
            lows[lane] = low.load(Relaxed);
            if is_wide::<L::Bitboard>() {
                highs[lane] = high.load(Relaxed) ^ seal(lows[lane]);
            }
        }
        let holds = L::from_halves(&[lows, highs])
            ^ L::splat(base).plus(batch.lanes).up(DATA_BITS)
            ^ L::splat(data(target, false));
        Known { reach: !holds.any(), miss: !(holds ^ L::splat(L::Bitboard::bit(0))).any() }
    }

    #[inline(always)]
    pub fn record<W: NativeBitboard>(self, key: W, target: i32, holds: bool) {
        let ([low, high], entry) = (self.slot(key), (key.up(DATA_BITS) | data(target, holds)).to_u128());
        low.store(entry as u64, Relaxed);
        if is_wide::<W>() {
            high.store((entry >> 64) as u64 ^ seal(entry as u64), Relaxed);
        }
    }

    /// The key's word, and the neighbour that holds the rest of a wide entry.
    #[inline(always)]
    fn slot<W: NativeBitboard>(self, key: W) -> [&'a AtomicU64; 2] {
        let words = CacheLine::words(self.0);
        let index =
            (spread(key).0 >> (u64::BITS - words.len().ilog2())) as usize & !usize::from(is_wide::<W>());
        [&words[index], &words[index | 1]]
    }
}

#[inline(always)]
const fn is_wide<W>() -> bool {
    size_of::<W>() > size_of::<u64>()
}

#[inline(always)]
fn data<W: NativeBitboard>(target: i32, holds: bool) -> W {
    W::from_u128(((target + SCORE_OFFSET) as u128) << 1 | u128::from(holds))
}

/// Lockless hashing: with this XORed into the second word, words from two racing writers match no key.
#[inline(always)]
fn seal(first_word: u64) -> u64 {
    spread(first_word).0
}
