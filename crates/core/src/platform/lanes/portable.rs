//! Lanes as a plain array, for any processor.

use std::array;
use std::sync::atomic::Ordering;

use super::traits::{Halves, LANES, Lanes, Mask, Vector, bit_operators};
use crate::platform::memory::CacheLine;

#[derive(Clone, Copy)]
pub(crate) struct Portable([u64; LANES]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| change(word))
    }
}

bit_operators!([] Portable, |a, b| & a.zip(b, |a, b| a & b), | a.zip(b, |a, b| a | b), ^ a.zip(b, |a, b| a ^ b));

impl Lanes for Portable {
    type Bitboard = u64;
    type Numbers = Self;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; LANES])
    }
    #[inline(always)]
    fn from_halves(halves: &Halves) -> Self {
        Self(halves[0])
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        self.0[index % LANES]
    }
    #[inline(always)]
    fn up(self, distance: u32) -> Self {
        self.map(|word| word << distance)
    }
    #[inline(always)]
    fn down(self, distance: u32) -> Self {
        self.map(|word| word >> distance)
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_sub)
    }
    #[inline(always)]
    fn where_any(self, test: Self, other: Self) -> Self {
        other ^ (self ^ other) & test.map(|word| u64::from(word != 0).wrapping_neg())
    }
    #[inline(always)]
    fn folded(self) -> Self {
        self
    }
    #[inline(always)]
    fn count(self) -> Self {
        self.map(|word| word.count_ones().into())
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn load(line: &CacheLine) -> Self {
        Self(array::from_fn(|lane| line.0[lane].load(Ordering::Relaxed)))
    }
    #[inline(always)]
    fn nonzero(self) -> Mask {
        Self::splat(0).less(self)
    }
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        (0..LANES).fold(0, |mask, lane| mask | Mask::from(self.0[lane] < other.0[lane]) << lane)
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        self.map(|word| u64::from(word as u32) * u64::from(factor as u32))
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        self.0.map(|word| word as u16)
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        let value = |lane: usize| if among >> lane & 1 == 1 { values[lane] } else { u16::MAX };
        let least =
            (0..LANES).fold(usize::MAX, |least, lane| least.min(usize::from(value(lane)) * LANES + lane));
        ((least / LANES) as u16, least % LANES)
    }
    #[inline(never)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    #[inline(never)]
    fn stretch<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
