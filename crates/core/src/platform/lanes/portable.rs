//! Lanes as a plain array, for any processor.

use std::array;

use super::traits::{Halves, LANES, Lanes, Mask, Vector, bit_operators, impl_lanes};

#[derive(Clone, Copy)]
pub(crate) struct Portable<const N: usize = 4>([u64; N]);

impl<const N: usize> Portable<N> {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| change(word))
    }
}

impl_lanes!([const N: usize] Portable<N>,
    single: Portable<1>,
    splat: |word| Self([word; N]),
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

impl<const N: usize> Vector for Portable<N> {
    type Four = Portable;

    #[inline(always)]
    fn nonzero(self) -> Mask {
        Self::splat(0).less(self)
    }
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        (0..N).fold(0, |mask, lane| mask | Mask::from(self.0[lane] < other.0[lane]) << lane)
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        self.map(|word| u64::from(word as u32) * u64::from(factor as u32))
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        array::from_fn(|lane| self.0[lane % N] as u16)
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        let value = |lane: usize| if among >> lane & 1 == 1 { values[lane] } else { u16::MAX };
        let least =
            (0..LANES).fold(usize::MAX, |least, lane| least.min(usize::from(value(lane)) << 8 | lane));
        ((least >> 8) as u16, least % LANES)
    }
    /// A call of its own, unless there is only one lane.
    #[inline(always)]
    fn stretch<T>(work: impl FnOnce() -> T) -> T {
        if N == 1 { work() } else { Self::enabled(work) }
    }
}
