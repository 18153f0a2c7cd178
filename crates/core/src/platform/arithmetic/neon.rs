//! The network's inner loops in NEON registers.
//!
//! The type is private to this file and reaches other code only through [`run`], whose [`Simd`] vouches for the
//! processor. So whenever one of its methods runs, its instructions exist.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::plain::{Arithmetic, Block, LAYER_BITS, Layer, NetworkJob, Plain, Sums};
use crate::platform::simd::{Simd, Width};

#[inline(always)]
pub(super) fn run<J: NetworkJob>(simd: Simd, job: J) -> J::Output {
    #[inline(never)]
    fn plainly<J: NetworkJob>(job: J) -> J::Output {
        job.run(Plain)
    }
    if simd.width() == Width::Neon { job.run(NeonArithmetic) } else { plainly(job) }
}

#[derive(Clone, Copy)]
struct NeonArithmetic;

impl Arithmetic for NeonArithmetic {
    #[inline(always)]
    fn exchange(self, sum: Block, old: Block, new: Block) -> Block {
        let [sum, old, new]: [[int8x16_t; 2]; 3] = cast([sum, old, new]);
        // SAFETY: see the top of the file. These work on registers alone.
        cast([0, 1].map(|half| unsafe { vaddq_s8(vsubq_s8(sum[half], old[half]), new[half]) }))
    }

    #[inline(always)]
    fn add_active(self, sums: Sums, more: Sums) -> Sums {
        let [sums, more]: [[int16x8_t; 4]; 2] = cast([sums, more]);
        // SAFETY: as above.
        cast([0, 1, 2, 3].map(|part| unsafe { vaddq_s16(sums[part], vmaxq_s16(more[part], vdupq_n_s16(0))) }))
    }

    #[inline(always)]
    fn higher(self, one: Sums, other: Sums) -> Sums {
        let [one, other]: [[int16x8_t; 4]; 2] = cast([one, other]);
        // SAFETY: as above.
        cast([0, 1, 2, 3].map(|part| unsafe { vmaxq_s16(one[part], other[part]) }))
    }

    #[inline(always)]
    fn add_change(self, sums: Sums, old: [Block; 2], new: [Block; 2]) -> Sums {
        let ([even, odd], [old, new]): ([[int16x8_t; 2]; 2], [[[int8x16_t; 2]; 2]; 2]) =
            (cast(sums), cast([old, new]));
        // SAFETY: see the top of the file. These work on registers alone.
        cast(unsafe {
            let active = |[one, other]: [[int8x16_t; 2]; 2], half: usize| {
                vmaxq_s8(vqaddq_s8(one[half], other[half]), vdupq_n_s8(0))
            };
            let pairs =
                [0, 1].map(|half| vreinterpretq_s16_s8(vsubq_s8(active(new, half), active(old, half))));
            [
                [0, 1].map(|half| vaddw_s8(even[half], vmovn_s16(pairs[half]))),
                [0, 1].map(|half| vsraq_n_s16::<8>(odd[half], pairs[half])),
            ]
        })
    }

    #[inline(always)]
    fn narrow(self, sums: Sums) -> Block {
        let [even, odd]: [[int16x8_t; 2]; 2] = cast(sums);
        // SAFETY: see the top of the file. These work on registers alone.
        cast([0, 1].map(|half| unsafe {
            let pairs = vzip_s8(vqmovn_s16(even[half]), vqmovn_s16(odd[half]));
            vmaxq_s8(vcombine_s8(pairs.0, pairs.1), vdupq_n_s8(0))
        }))
    }

    #[inline(always)]
    fn dot(self, own: [[Block; 2]; 2], gated: [[Block; 2]; 4]) -> i32 {
        // SAFETY: see the top of the file. These work on registers alone.
        unsafe {
            let mut sums = vdupq_n_s32(0);
            for pair in [own[0], own[1], gated[0], gated[1], gated[2], gated[3]] {
                let [numbers, weights]: [[int8x16_t; 2]; 2] = cast(pair);
                for (numbers, weights) in numbers.into_iter().zip(weights) {
                    let active = vmaxq_s8(numbers, vdupq_n_s8(0));
                    // Two products of bytes fit in 16 bits.
                    let low = vmull_s8(vget_low_s8(active), vget_low_s8(weights));
                    sums = vpadalq_s16(sums, vmlal_high_s8(low, active, weights));
                }
            }
            vaddvq_s32(sums)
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
            // The two products of a pair are summed apart, and joined once at the end.
            let mut sums: [[int32x4_t; 2]; 4] = cast([0; 32]);
            for (&pair, weights) in pairs.iter().zip(&layer.weights) {
                let pair: int16x8_t = cast([pair; 4]);
                let weights: [int16x8_t; 4] = cast(weights.as_chunks::<16>().0[part]);
                for ([low, high], weights) in sums.iter_mut().zip(weights) {
                    // SAFETY: see the top of the file. These work on registers alone.
                    unsafe {
                        *low = vmlal_s16(*low, vget_low_s16(weights), vget_low_s16(pair));
                        *high = vmlal_high_s16(*high, weights, pair);
                    }
                }
            }
            let biases: [int32x4_t; 4] = cast(layer.biases.as_chunks::<16>().0[part]);
            // SAFETY: see the top of the file. These work on registers alone.
            let clipped: [int16x4_t; 4] = std::array::from_fn(|quarter| unsafe {
                let sum = vaddq_s32(vpaddq_s32(sums[quarter][0], sums[quarter][1]), biases[quarter]);
                vmax_s16(vqshrn_n_s32::<LAYER_BITS>(sum), vdup_n_s16(floor))
            });
            *output = cast(clipped);
        }
        output
    }
}
