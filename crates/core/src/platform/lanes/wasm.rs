//! Lanes in WebAssembly's vectors, two to a vector. A module that uses them does not load without them, so there is
//! nothing to choose at run time.

use std::arch::wasm32::*;
use std::sync::atomic::Ordering;

use bytemuck::{cast, cast_ref};

use super::traits::{Halves, LANES, Lanes, Mask, Vector, bit_operators};
use crate::platform::memory::CacheLine;

/// Applies an expression to each of the four vectors of some [`Simd128`] variables.
macro_rules! each {
    (|$($vector:ident),*| $result:expr) => {
        Simd128([
            { $(let $vector = $vector.0[0];)* $result },
            { $(let $vector = $vector.0[1];)* $result },
            { $(let $vector = $vector.0[2];)* $result },
            { $(let $vector = $vector.0[3];)* $result },
        ])
    };
}

#[derive(Clone, Copy)]
pub(super) struct Simd128([v128; 4]);

impl Simd128 {
    /// The low 32 bits of each lane, in two vectors.
    #[inline(always)]
    fn low_halves(self) -> [v128; 2] {
        let [a, b, c, d] = self.0;
        [u32x4_shuffle::<0, 2, 4, 6>(a, b), u32x4_shuffle::<0, 2, 4, 6>(c, d)]
    }

    /// The lanes that are all ones, where the others are zero.
    #[inline(always)]
    fn mask(self) -> Mask {
        let [low, high] = self.low_halves();
        i16x8_bitmask(i16x8_narrow_i32x4(low, high))
    }
}

bit_operators!([] Simd128, |a, b|
    & each!(|a, b| v128_and(a, b)),
    | each!(|a, b| v128_or(a, b)),
    ^ each!(|a, b| v128_xor(a, b)));

impl Lanes for Simd128 {
    type Bitboard = u64;
    type Numbers = Self;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([u64x2_splat(word); 4])
    }
    #[inline(always)]
    fn from_halves(halves: &Halves) -> Self {
        Self(cast(halves[0]))
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        cast_ref::<_, [u64; LANES]>(&self.0)[index % LANES]
    }
    #[inline(always)]
    fn up(self, distance: u32) -> Self {
        let a = self;
        each!(|a| u64x2_shl(a, distance))
    }
    #[inline(always)]
    fn down(self, distance: u32) -> Self {
        let a = self;
        each!(|a| u64x2_shr(a, distance))
    }
    #[inline(always)]
    fn plus(self, b: Self) -> Self {
        let a = self;
        each!(|a, b| u64x2_add(a, b))
    }
    #[inline(always)]
    fn minus(self, b: Self) -> Self {
        let a = self;
        each!(|a, b| u64x2_sub(a, b))
    }
    #[inline(always)]
    fn where_any(self, test: Self, other: Self) -> Self {
        let a = self;
        each!(|a, test, other| v128_bitselect(other, a, u64x2_eq(test, u64x2_splat(0))))
    }
    #[inline(always)]
    fn folded(self) -> Self {
        self
    }
    /// Only bytes can be counted in a vector, and adding them up costs more than eight scalar counts.
    #[inline(always)]
    fn count(self) -> Self {
        let a = self;
        each!(|a| u64x2(
            u64x2_extract_lane::<0>(a).count_ones().into(),
            u64x2_extract_lane::<1>(a).count_ones().into()
        ))
    }
}

impl Vector for Simd128 {
    #[inline(always)]
    fn load(line: &CacheLine) -> Self {
        Self(cast::<[u64; LANES], _>(std::array::from_fn(|lane| line.0[lane].load(Ordering::Relaxed))))
    }
    #[inline(always)]
    fn nonzero(self) -> Mask {
        let a = self;
        !each!(|a| u64x2_eq(a, u64x2_splat(0))).mask()
    }
    /// Lanes of 64 bits compare only with a sign, so the top bits are flipped first.
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        let (a, b) = (self ^ Self::splat(1 << 63), other ^ Self::splat(1 << 63));
        each!(|a, b| i64x2_lt(a, b)).mask()
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        let ([low, high], factor) = (self.low_halves(), i32x4_splat(factor));
        Self([
            u64x2_extmul_low_u32x4(low, factor),
            u64x2_extmul_high_u32x4(low, factor),
            u64x2_extmul_low_u32x4(high, factor),
            u64x2_extmul_high_u32x4(high, factor),
        ])
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        let [low, high] = self.low_halves().map(|half| v128_and(half, u32x4_splat(0xffff)));
        cast(u16x8_narrow_i32x4(low, high))
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        let wanted = v128_and(u16x8_splat(among.into()), u16x8(1, 2, 4, 8, 16, 32, 64, 128));
        let values = v128_or(cast(values), u16x8_eq(wanted, u16x8_splat(0)));
        // Each step folds the vector in half, until every lane holds the least.
        let least = u16x8_min(values, u32x4_shuffle::<2, 3, 0, 1>(values, values));
        let least = u16x8_min(least, u32x4_shuffle::<1, 0, 3, 2>(least, least));
        let least = u16x8_min(least, u16x8_shuffle::<1, 0, 3, 2, 5, 4, 7, 6>(least, least));
        (
            u16x8_extract_lane::<0>(least),
            i16x8_bitmask(u16x8_eq(values, least)).trailing_zeros() as usize % LANES,
        )
    }
    #[inline(never)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
