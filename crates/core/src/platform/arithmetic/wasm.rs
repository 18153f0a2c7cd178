//! The network's inner loops in WebAssembly's vectors.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::plain::{Arithmetic, Block, LAYER_BITS, Layer, Sums};

#[derive(Clone, Copy)]
pub(super) struct WasmArithmetic;

#[inline(always)]
fn active(numbers: v128) -> v128 {
    i8x16_max(numbers, i8x16_splat(0))
}

impl Arithmetic for WasmArithmetic {
    #[inline(always)]
    fn exchange(self, sum: Block, old: Block, new: Block) -> Block {
        let [sum, old, new]: [[v128; 2]; 3] = cast([sum, old, new]);
        cast([0, 1].map(|half| i8x16_add(i8x16_sub(sum[half], old[half]), new[half])))
    }

    #[inline(always)]
    fn add_active(self, sums: Sums, more: Sums) -> Sums {
        let [sums, more]: [[v128; 4]; 2] = cast([sums, more]);
        cast([0, 1, 2, 3].map(|part| i16x8_add(sums[part], i16x8_max(more[part], i16x8_splat(0)))))
    }

    #[inline(always)]
    fn higher(self, one: Sums, other: Sums) -> Sums {
        let [one, other]: [[v128; 4]; 2] = cast([one, other]);
        cast([0, 1, 2, 3].map(|part| i16x8_max(one[part], other[part])))
    }

    #[inline(always)]
    fn add_change(self, sums: Sums, old: [Block; 2], new: [Block; 2]) -> Sums {
        let ([a, b, c, d], [old, new]): ([v128; 4], [[[v128; 2]; 2]; 2]) = (cast(sums), cast([old, new]));
        let sum = |[one, other]: [[v128; 2]; 2], half: usize| active(i8x16_add_sat(one[half], other[half]));
        let [low, high] = [0, 1].map(|half| i8x16_sub(sum(new, half), sum(old, half)));
        let even = |pairs| i16x8_shr(i16x8_shl(pairs, 8), 8);
        cast([
            i16x8_add(a, even(low)),
            i16x8_add(b, even(high)),
            i16x8_add(c, i16x8_shr(low, 8)),
            i16x8_add(d, i16x8_shr(high, 8)),
        ])
    }

    #[inline(always)]
    fn narrow(self, sums: Sums) -> Block {
        let clip = |sums| i16x8_min(i16x8_max(sums, i16x8_splat(0)), i16x8_splat(i8::MAX.into()));
        let [even, odd]: [[v128; 2]; 2] = cast(sums);
        cast([0, 1].map(|half| v128_or(clip(even[half]), i16x8_shl(clip(odd[half]), 8))))
    }

    #[inline(always)]
    fn dot(self, own: [[Block; 2]; 2], gated: [[Block; 2]; 4]) -> i32 {
        let mut sums = i32x4_splat(0);
        for &pair in own.iter().chain(&gated) {
            let [numbers, weights]: [[v128; 2]; 2] = cast(pair);
            for (part, weights) in numbers.into_iter().map(active).zip(weights) {
                let pairs =
                    i16x8_add(i16x8_extmul_low_i8x16(part, weights), i16x8_extmul_high_i8x16(part, weights));
                sums = i32x4_add(sums, i32x4_extadd_pairwise_i16x8(pairs));
            }
        }
        cast::<_, [i32; 4]>(sums).into_iter().sum()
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
            let mut sums: [v128; 4] = cast(layer.biases.as_chunks::<16>().0[part]);
            for (&pair, weights) in pairs.iter().zip(&layer.weights) {
                let weights: [v128; 4] = cast(weights.as_chunks::<16>().0[part]);
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(weights, i32x4_splat(cast(pair))));
                }
            }
            let [a, b, c, d] = sums.map(|sum| i32x4_shr(sum, LAYER_BITS as u32));
            let clipped = |low, high| i16x8_max(i16x8_narrow_i32x4(low, high), i16x8_splat(floor));
            *output = cast([clipped(a, b), clipped(c, d)]);
        }
        output
    }
}
