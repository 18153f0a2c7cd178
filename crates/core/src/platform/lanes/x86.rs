//! Lanes in AVX2 and AVX-512 registers.
//!
//! The two types are private to this file and reach other code only through [`run`], whose [`Simd`] vouches for
//! the processor. So whenever one of their methods runs, its instructions exist.
#![allow(unsafe_code)]

use std::arch::asm;
use std::mem::transmute;

use super::portable::Portable;
use super::traits::{Halves, LANES, LaneJob, Lanes, Mask, Vector, bit_operators, impl_lanes};
use crate::platform::memory::CacheLine;
use crate::platform::simd::{Simd, Width};

use std::arch::x86_64::*;

pub(super) fn run<J: LaneJob>(simd: Simd, job: J) -> J::Output {
    match simd.width() {
        Width::Avx2 => job.run::<Avx2>(),
        Width::Avx512 => job.run::<Avx512>(),
        _ => job.run::<Portable>(),
    }
}

/// Calls intrinsics that work on registers alone, or converts between a register and an array of its size.
macro_rules! simd {
    ($call:expr) => {
        // SAFETY: the processor has the instructions (see the top of the file), and any bits are valid integers.
        unsafe { $call }
    };
}

/// [`Vector::least`] for both types.
#[inline(always)]
fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
    let wanted =
        simd!(_mm_and_si128(_mm_set1_epi16(among.into()), _mm_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128)));
    let unwanted = simd!(_mm_cmpeq_epi16(wanted, _mm_setzero_si128()));
    let values = simd!(_mm_or_si128(transmute::<[u16; LANES], __m128i>(values), unwanted));
    let found = simd!(_mm_cvtsi128_si32(_mm_minpos_epu16(values)));
    (found as u16, (found >> 16) as usize % LANES)
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl_lanes!(Avx512,
    splat: |word| Self(simd!(_mm512_set1_epi64(word as i64))),
    |a, b|
    and: Self(simd!(_mm512_and_si512(a.0, b.0))),
    or: Self(simd!(_mm512_or_si512(a.0, b.0))),
    xor: Self(simd!(_mm512_xor_si512(a.0, b.0))),
    plus: Self(simd!(_mm512_add_epi64(a.0, b.0))),
    minus: Self(simd!(_mm512_sub_epi64(a.0, b.0))),
    |distance|
    up: Self(simd!(_mm512_sllv_epi64(a.0, Self::splat(distance.into()).0))),
    down: Self(simd!(_mm512_srlv_epi64(a.0, Self::splat(distance.into()).0))),
    |test| where_any: Self(simd!(_mm512_mask_blend_epi64(test.nonzero(), b.0, a.0))),
    count: Self(simd!(_mm512_popcnt_epi64(a.0))),
);

impl Vector for Avx512 {
    #[inline(always)]
    fn load(line: &CacheLine) -> Self {
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn load(line: &CacheLine) -> __m512i {
            let words;
            // SAFETY: the line is 64 aligned bytes. The processor reads each of its words whole, so this is
            // eight relaxed loads, which the language cannot ask for in one instruction.
            unsafe {
                asm!("vmovdqa64 {}, [{}]", out(zmm_reg) words, in(reg) line, options(readonly, nostack, preserves_flags))
            };
            words
        }
        Self(simd!(load(line)))
    }
    #[inline(always)]
    fn nonzero(self) -> Mask {
        simd!(_mm512_test_epi64_mask(self.0, self.0))
    }
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        simd!(_mm512_cmplt_epu64_mask(self.0, other.0))
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        Self(simd!(_mm512_mul_epu32(self.0, _mm512_set1_epi32(factor))))
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        simd!(transmute::<__m128i, [u16; LANES]>(_mm512_cvtepi64_epi16(self.0)))
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        least(values, among)
    }
    #[inline(always)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512dq,avx512vl,avx512vpopcntdq")]
        fn call<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        simd!(call(work))
    }
}

#[derive(Clone, Copy)]
struct Avx2([__m256i; 2]);

/// Applies an expression to the low halves of some [`Avx2`] variables, and then to the high ones.
macro_rules! both {
    (|$($vector:ident),*| $result:expr) => {
        [{ $(let $vector = $vector.0[0];)* simd!($result) }, { $(let $vector = $vector.0[1];)* simd!($result) }]
    };
}

impl Avx2 {
    /// Looks each four bits up in a table of sixteen counts, and adds the bytes of a lane.
    #[inline(always)]
    fn count_by_nibbles(self) -> Self {
        let counts =
            simd!(_mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)));
        let nibbles = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
        let (low, high) = (self & nibbles, self.down(4) & nibbles);
        let bytes = Self(both!(|low, high| _mm256_add_epi8(
            _mm256_shuffle_epi8(counts, low),
            _mm256_shuffle_epi8(counts, high)
        )));
        Self(both!(|bytes| _mm256_sad_epu8(bytes, _mm256_setzero_si256())))
    }

    /// The top bit of each lane.
    #[inline(always)]
    fn signs(self) -> Mask {
        let a = self;
        let [low, high] = both!(|a| _mm256_movemask_pd(_mm256_castsi256_pd(a)));
        (low | high << 4) as Mask
    }

    /// All ones in the lanes that are zero.
    #[inline(always)]
    fn zeros(self) -> Self {
        let a = self;
        Self(both!(|a| _mm256_cmpeq_epi64(a, _mm256_setzero_si256())))
    }
}

impl_lanes!(Avx2,
    splat: |word| Self([simd!(_mm256_set1_epi64x(word as i64)); 2]),
    |a, b|
    and: Self(both!(|a, b| _mm256_and_si256(a, b))),
    or: Self(both!(|a, b| _mm256_or_si256(a, b))),
    xor: Self(both!(|a, b| _mm256_xor_si256(a, b))),
    plus: Self(both!(|a, b| _mm256_add_epi64(a, b))),
    minus: Self(both!(|a, b| _mm256_sub_epi64(a, b))),
    |distance|
    up: Self(both!(|a| _mm256_sllv_epi64(a, _mm256_set1_epi64x(distance.into())))),
    down: Self(both!(|a| _mm256_srlv_epi64(a, _mm256_set1_epi64x(distance.into())))),
    |test| where_any: a ^ (a ^ b) & test.zeros(),
    count: a.count_by_nibbles(),
);

impl Vector for Avx2 {
    #[inline(always)]
    fn load(line: &CacheLine) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn load(line: &CacheLine) -> [__m256i; 2] {
            let (low, high);
            // SAFETY: as for `Avx512::load`.
            unsafe {
                asm!(
                    "vmovdqa {0}, [{2}]", "vmovdqa {1}, [{2} + 32]", out(ymm_reg) low, out(ymm_reg) high, in(reg) line,
                    options(readonly, nostack, preserves_flags)
                );
            }
            [low, high]
        }
        Self(simd!(load(line)))
    }
    #[inline(always)]
    fn nonzero(self) -> Mask {
        !self.zeros().signs()
    }
    /// AVX2 compares only signed lanes; flipping the top bits makes the two orders agree.
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        let (a, b) = (self ^ Self::splat(1 << 63), other ^ Self::splat(1 << 63));
        Self(both!(|a, b| _mm256_cmpgt_epi64(b, a))).signs()
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        let a = self;
        Self(both!(|a| _mm256_mul_epu32(a, _mm256_set1_epi32(factor))))
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        let Self([low, high]) = self & Self::splat(u16::MAX.into());
        // Packing works within each 128 bits, so the middle quarters change places in between.
        let ints = simd!(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(low, high)));
        let shorts =
            simd!(_mm_packus_epi32(_mm256_castsi256_si128(ints), _mm256_extracti128_si256::<1>(ints)));
        simd!(transmute::<__m128i, [u16; LANES]>(shorts))
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        least(values, among)
    }
    #[inline(always)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn call<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        simd!(call(work))
    }
}
