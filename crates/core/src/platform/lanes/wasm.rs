//! Lanes in WebAssembly's vectors, two to a vector. A module that uses them does not load without them, so there is
//! nothing to choose at run time.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::portable::Portable;
use super::traits::{Halves, LANES, Lanes, Mask, Vector, bit_operators, impl_lanes};

/// Applies an expression to both vectors of some [`Simd128`] variables.
macro_rules! each {
    (|$($vector:ident),*| $result:expr) => {
        Simd128([
            { $(let $vector = $vector.0[0];)* $result },
            { $(let $vector = $vector.0[1];)* $result },
        ])
    };
}

#[derive(Clone, Copy)]
pub(super) struct Simd128([v128; 2]);

impl Simd128 {
    /// The low 32 bits of each lane, in one vector.
    #[inline(always)]
    fn low_halves(self) -> v128 {
        u32x4_shuffle::<0, 2, 4, 6>(self.0[0], self.0[1])
    }

    /// The lanes that are all ones, where the others are zero.
    #[inline(always)]
    fn mask(self) -> Mask {
        i32x4_bitmask(self.low_halves())
    }
}

impl_lanes!([] Simd128,
    single: Portable<1>,
    splat: |word| Self([u64x2_splat(word); 2]),
    |a, b|
    and: each!(|a, b| v128_and(a, b)),
    or: each!(|a, b| v128_or(a, b)),
    xor: each!(|a, b| v128_xor(a, b)),
    plus: each!(|a, b| u64x2_add(a, b)),
    minus: each!(|a, b| u64x2_sub(a, b)),
    |distance|
    up: each!(|a| u64x2_shl(a, distance)),
    down: each!(|a| u64x2_shr(a, distance)),
    |test| where_any: each!(|a, test, b| v128_bitselect(b, a, u64x2_eq(test, u64x2_splat(0)))),
    // Only bytes can be counted in a vector, and adding them up costs more than four scalar counts.
    count: Self(cast(cast::<_, [u64; 4]>(a.0).map(|word| u64::from(word.count_ones())))),
);

impl Vector for Simd128 {
    type Four = Self;

    #[inline(always)]
    fn nonzero(self) -> Mask {
        let a = self;
        each!(|a| u64x2_ne(a, u64x2_splat(0))).mask()
    }
    /// Lanes of 64 bits compare only with a sign, so the top bits are flipped first.
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        let (a, b) = (self ^ Self::splat(1 << 63), other ^ Self::splat(1 << 63));
        each!(|a, b| i64x2_lt(a, b)).mask()
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        let (halves, factor) = (self.low_halves(), i32x4_splat(factor));
        Self([u64x2_extmul_low_u32x4(halves, factor), u64x2_extmul_high_u32x4(halves, factor)])
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        let shorts = v128_and(self.low_halves(), u32x4_splat(0xffff));
        cast(u16x8_narrow_i32x4(shorts, shorts))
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
}
