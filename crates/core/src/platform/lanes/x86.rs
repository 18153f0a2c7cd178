//! Lanes in AVX2 and AVX-512 registers.
//!
//! The types are private to this file and reach other code only through [`run`], whose [`Simd`] vouches for
//! the processor. So whenever one of their methods runs, its instructions exist.
#![allow(unsafe_code)]

use std::arch::asm;

use bytemuck::cast;

use super::portable::Portable;
use super::traits::{Halves, LANES, LaneJob, Lanes, Mask, Vector, bit_operators, impl_lanes};
use crate::platform::memory::CacheLine;
use crate::platform::simd::{Simd, Width};

use std::arch::x86_64::*;

pub(super) fn run<J: LaneJob>(simd: Simd, job: J) -> J::Output {
    match simd.width() {
        Width::Avx2 => job.run::<Ymm<false>>(),
        Width::Avx512 => job.run::<Zmm>(),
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

/// [`Vector::least`] for all types.
#[inline(always)]
fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
    let wanted =
        simd!(_mm_and_si128(_mm_set1_epi16(among.into()), _mm_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128)));
    let unwanted = simd!(_mm_cmpeq_epi16(wanted, _mm_setzero_si128()));
    let values = simd!(_mm_or_si128(cast(values), unwanted));
    let found = simd!(_mm_cvtsi128_si32(_mm_minpos_epu16(values)));
    (found as u16, (found >> 16) as usize % LANES)
}

/// Eight lanes, with AVX-512.
#[derive(Clone, Copy)]
struct Zmm(__m512i);

impl_lanes!([] Zmm,
    single: Portable<1>,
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

impl Vector for Zmm {
    type Four = Ymm<true>;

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
        simd!(cast(_mm512_cvtepi64_epi16(self.0)))
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        least(values, among)
    }
    #[inline(always)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        Self::Four::enabled(work)
    }
}

/// Four lanes in 256 bits. AVX-512 gives those more registers and instructions, such as a count of bits.
#[derive(Clone, Copy)]
struct Ymm<const AVX512: bool>(__m256i);

impl<const AVX512: bool> Ymm<AVX512> {
    /// Looks each four bits up in a table of sixteen counts, and adds the bytes of a lane.
    #[inline(always)]
    fn count_by_nibbles(self) -> Self {
        let counts =
            simd!(_mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)));
        let nibbles = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
        let (low, high) = (self & nibbles, self.down(4) & nibbles);
        let bytes =
            simd!(_mm256_add_epi8(_mm256_shuffle_epi8(counts, low.0), _mm256_shuffle_epi8(counts, high.0)));
        Self(simd!(_mm256_sad_epu8(bytes, _mm256_setzero_si256())))
    }

    /// The top bit of each lane.
    #[inline(always)]
    fn signs(self) -> Mask {
        simd!(_mm256_movemask_pd(_mm256_castsi256_pd(self.0))) as Mask
    }

    /// All ones in the lanes that are zero.
    #[inline(always)]
    fn zeros(self) -> Self {
        Self(simd!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())))
    }
}

impl_lanes!([const AVX512: bool] Ymm<AVX512>,
    single: Portable<1>,
    splat: |word| Self(simd!(_mm256_set1_epi64x(word as i64))),
    |a, b|
    and: Self(simd!(_mm256_and_si256(a.0, b.0))),
    or: Self(simd!(_mm256_or_si256(a.0, b.0))),
    xor: Self(simd!(_mm256_xor_si256(a.0, b.0))),
    plus: Self(simd!(_mm256_add_epi64(a.0, b.0))),
    minus: Self(simd!(_mm256_sub_epi64(a.0, b.0))),
    |distance|
    up: Self(simd!(_mm256_sllv_epi64(a.0, Self::splat(distance.into()).0))),
    down: Self(simd!(_mm256_srlv_epi64(a.0, Self::splat(distance.into()).0))),
    |test| where_any: a ^ (a ^ b) & test.zeros(),
    count: if AVX512 { Self(simd!(_mm256_popcnt_epi64(a.0))) } else { a.count_by_nibbles() },
);

impl<const AVX512: bool> Vector for Ymm<AVX512> {
    type Four = Self;

    #[inline(always)]
    fn load(line: &CacheLine) -> [Self; 2] {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn load(line: &CacheLine) -> [__m256i; 2] {
            let (low, high);
            // SAFETY: the line is 64 aligned bytes. The processor reads each of its words whole, so this is
            // eight relaxed loads, which the language cannot ask for in two instructions.
            unsafe {
                asm!(
                    "vmovdqa {0}, [{2}]", "vmovdqa {1}, [{2} + 32]", out(ymm_reg) low, out(ymm_reg) high, in(reg) line,
                    options(readonly, nostack, preserves_flags)
                );
            }
            [low, high]
        }
        let [low, high] = simd!(load(line));
        [Self(low), Self(high)]
    }
    #[inline(always)]
    fn nonzero(self) -> Mask {
        self.zeros().signs() ^ 0xf
    }
    /// AVX2 compares only signed lanes; flipping the top bits makes the two orders agree.
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        let (a, b) = (self ^ Self::splat(1 << 63), other ^ Self::splat(1 << 63));
        Self(simd!(_mm256_cmpgt_epi64(b.0, a.0))).signs()
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        Self(simd!(_mm256_mul_epu32(self.0, _mm256_set1_epi32(factor))))
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        let ints = simd!(_mm256_permutevar8x32_epi32(self.0, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
        let order = simd!(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0));
        cast(simd!(_mm_shuffle_epi8(_mm256_castsi256_si128(ints), order)))
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        least(values, among)
    }
    #[inline(always)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512dq,avx512vl,avx512vpopcntdq")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        simd!(if AVX512 { with_avx512(work) } else { with_avx2(work) })
    }
}
