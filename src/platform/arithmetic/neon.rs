//! The network's inner loops in NEON registers.
//!
//! The type is private to this file and reaches other code only through [`run`], whose [`Simd`] vouches for the
//! processor. So whenever one of its methods runs, its instructions exist.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::plain::{Arithmetic, CHANNELS, Features, LAYER_BITS, Layer, NetworkJob, Plain, Sums, WeightRow};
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
    fn exchange(self, cell: &mut Features, old: &WeightRow, new: &WeightRow, changes: &mut Sums) {
        let [mut parts, old, new]: [[int8x16_t; 4]; 3] = [cast(cell.0), cast(*old), cast(*new)];
        let mut sums: [[int16x8_t; 2]; 4] = cast(*changes);
        for (part, [low, high]) in sums.iter_mut().enumerate() {
            // SAFETY: see the top of the file. These work on registers alone.
            unsafe {
                let (before, zero) = (parts[part], vdupq_n_s8(0));
                parts[part] = vaddq_s8(vsubq_s8(before, old[part]), new[part]);
                let change = vsubq_s8(vmaxq_s8(parts[part], zero), vmaxq_s8(before, zero));
                (*low, *high) = (vaddw_s8(*low, vget_low_s8(change)), vaddw_high_s8(*high, change));
            }
        }
        (cell.0, *changes) = (cast(parts), cast(sums));
    }

    #[inline(always)]
    fn dot(self, cell: &Features, weights: &[i8; CHANNELS]) -> i32 {
        let [cell, weights]: [[int8x16_t; 4]; 2] = [cast(cell.0), cast(*weights)];
        // SAFETY: see the top of the file. These work on registers alone.
        unsafe {
            let mut sums = vdupq_n_s32(0);
            for (part, weights) in cell.into_iter().zip(weights) {
                let active = vmaxq_s8(part, vdupq_n_s8(0));
                // Active numbers are at most 124, so a pair of products cannot overflow.
                let low = vmull_s8(vget_low_s8(active), vget_low_s8(weights));
                sums = vpadalq_s16(sums, vmlal_high_s8(low, active, weights));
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
            // SAFETY: as above.
            let clipped: [int16x4_t; 4] = std::array::from_fn(|quarter| unsafe {
                let sum = vaddq_s32(vpaddq_s32(sums[quarter][0], sums[quarter][1]), biases[quarter]);
                vmax_s16(vqshrn_n_s32::<LAYER_BITS>(sum), vdup_n_s16(floor))
            });
            *output = cast(clipped);
        }
        output
    }
}
