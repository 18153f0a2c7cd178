//! Lanes as a plain array, for any processor.

use std::array;

use super::traits::{Halves, LANES, Lanes, Mask, Vector, bit_operators, impl_lanes};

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

impl_lanes!(Portable,
    splat: |word| Self([word; LANES]),
    |a, b|
    and: a.zip(b, |a, b| a & b),
    or: a.zip(b, |a, b| a | b),
    xor: a.zip(b, |a, b| a ^ b),
    plus: a.zip(b, u64::wrapping_add),
    minus: a.zip(b, u64::wrapping_sub),
    |distance|
    up: a.map(|word| word << distance),
    down: a.map(|word| word >> distance),
    |test| where_any: b ^ (a ^ b) & test.map(|word| u64::from(word != 0).wrapping_neg()),
    count: a.map(|word| word.count_ones().into()),
);

impl Vector for Portable {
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
    fn stretch<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
