//! The Connect Four solver's transposition table: proven bounds under keys that are exact, not hashed.
//!
//! The key is multiplied by an odd number, which loses nothing. The top of the product picks a cache line
//! and the entry keeps its low 52 bits. Products that share a line are a run of consecutive numbers, no
//! longer than 2^52 if there are at least 2^12 lines, so they all differ in those bits. A key of 128 bits
//! keeps the next 64 in a second word, which halves the entries of a line.
//!
//! An entry is `tag:52 kind:1 score:7 work:4`, so "this key with a bound that settles the question" is a
//! range of numbers, and one vector comparison searches a line.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use crate::bitboard::NativeBitboard;
use crate::platform::{CacheLine, Lanes, Mask, Vector, line_of};

pub(super) const MIN_LINES: usize = 1 << DATA_BITS;

/// The words of a line.
const WORDS: usize = 8;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const WIDE_MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
const DATA_BITS: u32 = 12;
const WORK_BITS: u32 = 4;
const MAX_WORK: u64 = (1 << WORK_BITS) - 1;
/// Set for "the score is at least", clear for "the score is less than".
const AT_LEAST: u64 = 1 << (DATA_BITS - 1);
/// Makes every target positive, so that a slot of zeros, "less than the lowest score", matches no range.
pub(super) const SCORE_OFFSET: i32 = 64;

#[derive(Clone, Copy)]
pub(super) struct ExactTable<'a>(pub &'a [CacheLine]);

/// Where one position's entries are, or would go.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    line: &'a CacheLine,
    /// Shifted to its place in an entry.
    tag: u64,
    /// The rest of a 128-bit key.
    extension: Option<u64>,
}

impl<'a> ExactTable<'a> {
    #[inline(always)]
    pub fn slots<W: NativeBitboard>(self, key: W) -> Slots<'a> {
        let (top, low, extension) = spread(key);
        Slots { line: line_of(self.0, top), tag: low << DATA_BITS, extension }
    }

    /// Visits the key, the data and the work of each entry of at least `least_work`. Searches may be running.
    pub fn for_each<W: NativeBitboard>(self, least_work: &Cell<u64>, mut visit: impl FnMut(u128, u64, u64)) {
        let (bits, lines) = (8 * size_of::<W>() as u32, self.0.len() as u128);
        let (multiplier, capacity) =
            if bits > 64 { (WIDE_MULTIPLIER, WORDS / 2) } else { (MULTIPLIER.into(), WORDS) };
        // Newton's method doubles the right bits of the inverse at each step.
        let inverse =
            (0..7).fold(1_u128, |it, _| it.wrapping_mul(2_u128.wrapping_sub(multiplier.wrapping_mul(it))));
        for (index, line) in (0_u128..).zip(self.0) {
            let mut first = None;
            for slot in 0..capacity {
                let entry = line.0[slot].load(Relaxed);
                if entry & MAX_WORK < least_work.get().max(1) {
                    continue;
                }
                let extension = if bits > 64 { line.0[slot + capacity].load(Relaxed) ^ entry } else { 0 };
                let kept = u128::from(extension) << (64 - DATA_BITS) | u128::from(entry >> DATA_BITS);
                // The product is the one with those low bits in the run of numbers that pick this line.
                let first = *first.get_or_insert_with(|| (index << 64).div_ceil(lines) << (bits - 64));
                let product = first.wrapping_add(kept.wrapping_sub(first) & ((1 << (bits - DATA_BITS)) - 1));
                let key = W::from_u128(product.wrapping_mul(inverse));
                visit(key.to_u128(), entry % (1 << DATA_BITS), entry & MAX_WORK);
            }
        }
    }

    /// Puts back an entry of [`ExactTable::for_each`], unless all in its line took more work.
    pub fn restore<W: NativeBitboard>(self, key: W, data: u64) {
        let slots = self.slots(key);
        let works = (0..slots.capacity()).map(|slot| (slots.line.0[slot].load(Relaxed) & MAX_WORK, slot));
        if let Some((_, slot)) = works.min().filter(|&(work, _)| work <= data & MAX_WORK) {
            slots.write(slot, data % (1 << DATA_BITS));
        }
    }

    /// The share of slots in use, in thousandths, by a sample.
    pub fn hashfull(self) -> u32 {
        self.0.iter().flat_map(|line| &line.0).take(1000).filter(|slot| slot.load(Relaxed) != 0).count()
            as u32
    }
}

impl Slots<'_> {
    #[inline(always)]
    pub fn prefetch(self) {
        self.line.prefetch();
    }

    /// Whether the score is known to be under `target`, and whether it is known to reach it.
    #[inline(always)]
    pub fn knows<V: Vector>(self, target: i32) -> (bool, bool) {
        let (entries, score) = (V::Four::load(self.line), score_bits(target));
        let is_under = self.matches(entries, 1 << WORK_BITS, score + MAX_WORK) != 0;
        (is_under, self.matches(entries, AT_LEAST | score, 2 * AT_LEAST - 1) != 0)
    }

    /// Records the answer for `target`, in place of a weaker one or else of the entry that took least work.
    #[inline(always)]
    pub fn record<V: Vector>(self, target: i32, is_at_least: bool, nodes: u64) {
        let (entries, kind) = (V::Four::load(self.line), if is_at_least { AT_LEAST } else { 0 });
        let work = (u64::from(nodes.max(1).ilog2()) * 2 / 3 + 1).min(MAX_WORK);
        let same = self.matches(entries, kind, kind + AT_LEAST - 1);
        let candidates = if same != 0 { same } else { Mask::MAX >> (WORDS - self.capacity()) };
        let [a, b, c, d, ..] = (entries[0] & Lanes::splat(MAX_WORK)).shorts();
        let [e, f, g, h, ..] = (entries[1] & Lanes::splat(MAX_WORK)).shorts();
        let (_, slot) = V::least([a, b, c, d, e, f, g, h], candidates);
        self.write(slot, kind | score_bits(target) | work);
    }

    #[inline(always)]
    fn write(self, slot: usize, data: u64) {
        let entry = self.tag | data;
        self.line.0[slot % WORDS].store(entry, Relaxed);
        if let Some(extension) = self.extension {
            // Lockless hashing: the XOR makes words from two racing writers match no key.
            self.line.0[(slot + self.capacity()) % WORDS].store(extension ^ entry, Relaxed);
        }
    }

    #[inline(always)]
    fn capacity(self) -> usize {
        if self.extension.is_some() { WORDS / 2 } else { WORDS }
    }

    /// The slots of this key whose data bits are from `lowest` to `highest`.
    #[inline(always)]
    fn matches<V: Vector>(self, [first, second]: [V; 2], lowest: u64, highest: u64) -> Mask {
        let (start, length) = (V::splat(self.tag | lowest), V::splat(highest + 1 - lowest));
        let in_range = first.minus(start).less(length);
        match self.extension {
            Some(extension) => in_range & !(first ^ second ^ V::splat(extension)).nonzero(),
            None => in_range | second.minus(start).less(length) << (WORDS / 2),
        }
    }
}

/// The top and the low 64 bits of the key's product, and for a wide key the 64 that follow an entry's 52.
#[inline(always)]
pub(super) fn spread<W: NativeBitboard>(key: W) -> (u64, u64, Option<u64>) {
    if size_of::<W>() == size_of::<u64>() {
        let product = (key.to_u128() as u64).wrapping_mul(MULTIPLIER);
        (product, product, None)
    } else {
        let product = key.to_u128().wrapping_mul(WIDE_MULTIPLIER);
        ((product >> 64) as u64, product as u64, Some((product >> (64 - DATA_BITS)) as u64))
    }
}

#[inline(always)]
fn score_bits(target: i32) -> u64 {
    ((target + SCORE_OFFSET) as u64) << WORK_BITS
}
