//! The network's inner loops in AVX2 and AVX-512 registers.
//!
//! The types are private to this file and reach other code only through [`run`], whose [`Simd`] vouches for the
//! processor. So whenever one of their methods runs, its instructions exist.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast};

use super::plain::{Arithmetic, Block, LAYER_BITS, Layer, NetworkJob, Plain, Sums};
use crate::platform::simd::{Simd, Width};

#[inline(always)]
pub(super) fn run<J: NetworkJob>(simd: Simd, job: J) -> J::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn with_avx2<J: NetworkJob>(job: J) -> J::Output {
        job.run(Avx2Arithmetic)
    }
    #[target_feature(enable = "avx2,bmi1,bmi2,avx512f,avx512bw,avx512vl,avx512vbmi,avx512vnni")]
    fn with_avx512<J: NetworkJob>(job: J) -> J::Output {
        job.run(Avx512Arithmetic)
    }
    #[inline(never)]
    fn plainly<J: NetworkJob>(job: J) -> J::Output {
        job.run(Plain)
    }
    match simd.width() {
        // SAFETY: a `Simd` is never wider than the processor, and each width includes those features.
        Width::Avx512 => unsafe { with_avx512(job) },
        // SAFETY: as above.
        Width::Avx2 => unsafe { with_avx2(job) },
        _ => plainly(job),
    }
}

#[derive(Clone, Copy)]
struct Avx2Arithmetic;

impl Arithmetic for Avx2Arithmetic {
    #[inline(always)]
    fn exchange(self, sum: Block, old: Block, new: Block) -> Block {
        // SAFETY: see the top of the file. These work on registers alone.
        cast(unsafe { _mm256_add_epi8(_mm256_sub_epi8(cast(sum), cast(old)), cast(new)) })
    }

    #[inline(always)]
    fn add_active(self, sums: Sums, more: Sums) -> Sums {
        let [[low, high], [more_low, more_high]]: [[__m256i; 2]; 2] = [cast(sums), cast(more)];
        // SAFETY: as above.
        cast(unsafe {
            let zero = _mm256_setzero_si256();
            [
                _mm256_add_epi16(low, _mm256_max_epi16(more_low, zero)),
                _mm256_add_epi16(high, _mm256_max_epi16(more_high, zero)),
            ]
        })
    }

    #[inline(always)]
    fn higher(self, one: Sums, other: Sums) -> Sums {
        let [one, other]: [[__m256i; 2]; 2] = [cast(one), cast(other)];
        // SAFETY: as above.
        cast(unsafe { [_mm256_max_epi16(one[0], other[0]), _mm256_max_epi16(one[1], other[1])] })
    }

    #[inline(always)]
    fn add_change(self, sums: Sums, old: [Block; 2], new: [Block; 2]) -> Sums {
        let [[low, high], old, new]: [[__m256i; 2]; 3] = [cast(sums), cast(old), cast(new)];
        // SAFETY: see the top of the file. These work on registers alone.
        cast(unsafe {
            let zero = _mm256_setzero_si256();
            let change = _mm256_sub_epi8(
                _mm256_max_epi8(_mm256_adds_epi8(new[0], new[1]), zero),
                _mm256_max_epi8(_mm256_adds_epi8(old[0], old[1]), zero),
            );
            [
                _mm256_add_epi16(low, _mm256_maddubs_epi16(_mm256_set1_epi16(1), change)),
                _mm256_add_epi16(high, _mm256_srai_epi16::<8>(change)),
            ]
        })
    }

    #[inline(always)]
    fn narrow(self, sums: Sums) -> Block {
        let [low, high]: [__m256i; 2] = cast(sums);
        // SAFETY: see the top of the file. These work on registers alone.
        cast(unsafe {
            let bytes = _mm256_max_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256());
            _mm256_unpacklo_epi8(bytes, _mm256_bsrli_epi128::<8>(bytes))
        })
    }

    #[inline(always)]
    fn dot(self, own: [[Block; 2]; 2], gated: [[Block; 2]; 4]) -> i32 {
        // SAFETY: see the top of the file. These work on registers alone.
        unsafe {
            let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
            // Two products of bytes fit in 16 bits, and so do eight with the small weights.
            let mut small = zero;
            for [numbers, weights] in gated {
                small = _mm256_add_epi16(small, _mm256_maddubs_epi16(cast(numbers), cast(weights)));
            }
            let mut eight = _mm256_madd_epi16(small, ones);
            for [numbers, weights] in own {
                let pairs = _mm256_maddubs_epi16(_mm256_max_epi8(cast(numbers), zero), cast(weights));
                eight = _mm256_add_epi32(eight, _mm256_madd_epi16(pairs, ones));
            }
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }

    #[inline(always)]
    fn apply<const PAIRS: usize, const OUT: usize>(
        self,
        layer: &Layer<PAIRS, OUT>,
        input: &[i16],
        floor: i16,
    ) -> [i16; OUT] {
        let (pairs, mut output) = (&input.as_chunks::<2>().0[..PAIRS], [0; OUT]);
        for (part, output) in output.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let mut sums: [__m256i; 2] = cast(layer.biases.as_chunks::<16>().0[part]);
            for (&pair, weights) in pairs.iter().zip(&layer.weights) {
                let weights: [__m256i; 2] = cast(weights.as_chunks::<16>().0[part]);
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    // SAFETY: see the top of the file. These work on registers alone.
                    *sum = unsafe {
                        _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(cast(pair)), weights))
                    };
                }
            }
            // SAFETY: see the top of the file. These work on registers alone.
            *output = cast(unsafe {
                let packed = _mm256_packs_epi32(
                    _mm256_srai_epi32::<LAYER_BITS>(sums[0]),
                    _mm256_srai_epi32::<LAYER_BITS>(sums[1]),
                );
                _mm256_max_epi16(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), _mm256_set1_epi16(floor))
            });
        }
        output
    }
}

#[derive(Clone, Copy)]
struct Avx512Arithmetic;

impl Avx512Arithmetic {
    /// Each channel's old number beside its new one, in the order of [`Sums`]. One instruction then subtracts and widens them.
    #[inline(always)]
    fn paired(old: Block, new: Block) -> __m512i {
        const SOURCES: [u8; 64] = {
            let (mut sources, mut place) = ([0; 64], 0);
            while place < 64 {
                sources[place] = (place % 32 / 2 * 2 + place / 32 + place % 2 * 64) as u8;
                place += 1;
            }
            sources
        };
        // SAFETY: see the top of the file. These work on registers alone, and no source is in an upper half.
        unsafe {
            let (old, new) = (_mm512_castsi256_si512(cast(old)), _mm512_castsi256_si512(cast(new)));
            _mm512_permutex2var_epi8(old, cast(SOURCES), new)
        }
    }
}

impl Arithmetic for Avx512Arithmetic {
    #[inline(always)]
    fn exchange(self, sum: Block, old: Block, new: Block) -> Block {
        Avx2Arithmetic.exchange(sum, old, new)
    }

    #[inline(always)]
    fn add_active(self, sums: Sums, more: Sums) -> Sums {
        // SAFETY: see the top of the file. These work on registers alone.
        cast(unsafe { _mm512_add_epi16(cast(sums), _mm512_max_epi16(cast(more), _mm512_setzero_si512())) })
    }

    #[inline(always)]
    fn higher(self, one: Sums, other: Sums) -> Sums {
        // SAFETY: as above.
        cast(unsafe { _mm512_max_epi16(cast(one), cast(other)) })
    }

    #[inline(always)]
    fn add_change(self, sums: Sums, old: [Block; 2], new: [Block; 2]) -> Sums {
        const MINUS_AND_PLUS: i16 = i16::from_le_bytes([-1_i8 as u8, 1]);
        // SAFETY: see the top of the file. These work on registers alone.
        cast(unsafe {
            let both = _mm512_adds_epi8(Self::paired(old[0], new[0]), Self::paired(old[1], new[1]));
            let active = _mm512_max_epi8(both, _mm512_setzero_si512());
            _mm512_add_epi16(cast(sums), _mm512_maddubs_epi16(active, _mm512_set1_epi16(MINUS_AND_PLUS)))
        })
    }

    #[inline(always)]
    fn narrow(self, sums: Sums) -> Block {
        Avx2Arithmetic.narrow(sums)
    }

    #[inline(always)]
    fn dot(self, own: [[Block; 2]; 2], gated: [[Block; 2]; 4]) -> i32 {
        Avx2Arithmetic.dot(own, gated)
    }

    #[inline(always)]
    fn apply<const PAIRS: usize, const OUT: usize>(
        self,
        layer: &Layer<PAIRS, OUT>,
        input: &[i16],
        floor: i16,
    ) -> [i16; OUT] {
        const MOST_PARTS: usize = 4;
        const { assert!(PAIRS.is_multiple_of(4) && OUT <= 16 * MOST_PARTS) };
        let (pairs, mut output) = (&input.as_chunks::<2>().0[..PAIRS], [0; OUT]);
        // Four sums for each part of 16 outputs, so that no instruction waits for the one before.
        let mut sums: [[__m512i; 4]; MOST_PARTS] = Zeroable::zeroed();
        for (pairs, weights) in pairs.as_chunks::<4>().0.iter().zip(layer.weights.as_chunks::<4>().0) {
            for index in 0..4 {
                for (sums, &weights) in sums.iter_mut().zip(weights[index].as_chunks::<16>().0) {
                    // SAFETY: see the top of the file. These work on registers alone.
                    sums[index] = unsafe {
                        _mm512_dpwssd_epi32(sums[index], _mm512_set1_epi32(cast(pairs[index])), cast(weights))
                    };
                }
            }
        }
        for (part, output) in output.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            // SAFETY: as above.
            *output = cast(unsafe {
                let mut sum = cast(layer.biases.as_chunks::<16>().0[part]);
                for more in sums[part] {
                    sum = _mm512_add_epi32(sum, more);
                }
                let packed = _mm512_cvtsepi32_epi16(_mm512_srai_epi32::<{ LAYER_BITS as u32 }>(sum));
                _mm256_max_epi16(packed, _mm256_set1_epi16(floor))
            });
        }
        output
    }
}
