//! A dense layer that gathers its slopes, and arithmetic on arrays in vector registers.

use std::array::from_fn;

use anyhow::Result;
use bytemuck::pod_collect_to_vec;
use safetensors::SafeTensors;
use wide::f32x16;

use crate::arrays::Arrays;

/// The arrays are by the side to move, and the weights then by input.
pub struct Layer<const IN: usize, const OUT: usize> {
    name: &'static str,
    weights: Vec<[[f32; OUT]; IN]>,
    biases: Vec<[f32; OUT]>,
    weight_slopes: Vec<[[f32; OUT]; IN]>,
    bias_slopes: Vec<[f32; OUT]>,
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    pub fn read(arrays: &SafeTensors, name: &'static str) -> Result<Self> {
        Ok(Self {
            name,
            weights: pod_collect_to_vec(arrays.tensor(name)?.data()),
            biases: pod_collect_to_vec(arrays.tensor(&format!("{name}_bias"))?.data()),
            weight_slopes: vec![[[0.0; OUT]; IN]; 2],
            bias_slopes: vec![[0.0; OUT]; 2],
        })
    }

    /// Adds the slopes to `arrays`, under the weights' names.
    pub fn write(&self, arrays: &mut Arrays) {
        for (weights, biases) in self.weight_slopes.iter().zip(&self.bias_slopes) {
            arrays.push(self.name, &[IN, OUT], weights.as_flattened());
            arrays.push(&format!("{}_bias", self.name), &[OUT], biases);
        }
    }

    pub fn apply(&self, side: usize, inputs: &[f32; IN]) -> [f32; OUT] {
        let mut outputs = self.biases[side];
        self.weights[side].iter().zip(inputs).for_each(|(row, &input)| add_times(&mut outputs, row, input));
        outputs
    }

    /// From the slopes of the outputs, adds those of the weights and returns those of the inputs.
    pub fn back(&mut self, side: usize, inputs: &[f32; IN], slopes: &[f32; OUT]) -> [f32; IN] {
        add(&mut self.bias_slopes[side], slopes);
        self.weight_slopes[side]
            .iter_mut()
            .zip(inputs)
            .for_each(|(row, &input)| add_times(row, slopes, input));
        from_fn(|input| products(&self.weights[side][input], slopes).reduce_add())
    }
}

/// `combine` of each pair of numbers, sixteen at a time.
#[inline(always)]
pub fn zip<const N: usize>(
    one: &[f32; N],
    other: &[f32; N],
    combine: impl Fn(f32x16, f32x16) -> f32x16,
) -> [f32; N] {
    const { assert!(N.is_multiple_of(16)) };
    let mut all = [0.0; N];
    for ((part, &one), &other) in
        all.as_chunks_mut().0.iter_mut().zip(one.as_chunks::<16>().0).zip(other.as_chunks::<16>().0)
    {
        *part = combine(one.into(), other.into()).to_array();
    }
    all
}

#[inline(always)]
pub fn times<const N: usize>(numbers: &[f32; N], factor: f32) -> [f32; N] {
    zip(numbers, numbers, |part, _| part * factor)
}

#[inline(always)]
pub fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N]) {
    *sums = zip(sums, terms, |sum, term| sum + term);
}

#[inline(always)]
pub fn add_times<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    add(sums, &times(terms, factor));
}

/// The products of the pairs, summed as far as one vector.
#[inline(always)]
pub fn products<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32x16 {
    let all = zip(one, other, |one, other| one * other);
    all.as_chunks::<16>().0.iter().fold(f32x16::ZERO, |sum, &part| sum + f32x16::from(part))
}

#[inline(always)]
pub fn clipped<const N: usize>(numbers: &[f32; N], (least, most): (f32, f32)) -> [f32; N] {
    zip(numbers, numbers, |part, _| part.fast_max(least.into()).fast_min(most.into()))
}

/// The slopes that pass back through a clip: those of the `numbers` that lie inside its range.
#[inline(always)]
pub fn passed<const N: usize>(slopes: &[f32; N], numbers: &[f32; N], (least, most): (f32, f32)) -> [f32; N] {
    zip(slopes, numbers, |slope, part| {
        slope & part.simd_gt(f32x16::splat(least)) & part.simd_lt(f32x16::splat(most))
    })
}
