//! The network's inner loops in WebAssembly's vectors.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::plain::{Arithmetic, CHANNELS, Features, LAYER_BITS, Layer, Sums, WeightRow};

#[derive(Clone, Copy)]
pub(super) struct WasmArithmetic;

#[inline(always)]
fn active(numbers: v128) -> v128 {
    i8x16_max(numbers, i8x16_splat(0))
}

impl Arithmetic for WasmArithmetic {
    #[inline(always)]
    fn exchange(self, cell: &mut Features, old: &WeightRow, new: &WeightRow, changes: &mut Sums) {
        let [mut parts, old, new]: [[v128; 4]; 3] = [cast(cell.0), cast(*old), cast(*new)];
        let mut sums: [[v128; 2]; 4] = cast(*changes);
        for (part, [low, high]) in sums.iter_mut().enumerate() {
            let before = parts[part];
            parts[part] = i8x16_add(i8x16_sub(before, old[part]), new[part]);
            let change = i8x16_sub(active(parts[part]), active(before));
            *low = i16x8_add(*low, i16x8_extend_low_i8x16(change));
            *high = i16x8_add(*high, i16x8_extend_high_i8x16(change));
        }
        (cell.0, *changes) = (cast(parts), cast(sums));
    }

    #[inline(always)]
    fn dot(self, cell: &Features, weights: &[i8; CHANNELS]) -> i32 {
        let [cell, weights]: [[v128; 4]; 2] = [cast(cell.0), cast(*weights)];
        let mut sums = i32x4_splat(0);
        for (part, weights) in cell.into_iter().map(active).zip(weights) {
            let low = i32x4_dot_i16x8(i16x8_extend_low_i8x16(part), i16x8_extend_low_i8x16(weights));
            let high = i32x4_dot_i16x8(i16x8_extend_high_i8x16(part), i16x8_extend_high_i8x16(weights));
            sums = i32x4_add(sums, i32x4_add(low, high));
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
