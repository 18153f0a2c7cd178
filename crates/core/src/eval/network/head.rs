//! The network's small layers: from the sums over the board to an evaluation, and to the weights of the policy.

use std::array::from_fn;

use bytemuck::{cast, cast_slice};
use inarow_network::{CELL_CHANNELS, HIDDEN, INPUTS};

use crate::eval::units::{Appraisal, EVAL_LIMIT, Margins};
use crate::platform::{Arithmetic, Block, LAYER_BITS, Layer, Sums};

pub(super) type Hidden = [i16; HIDDEN];

pub(super) struct Head {
    first: Layer<{ INPUTS / 2 }, HIDDEN>,
    second: Layer<{ HIDDEN / 2 }, HIDDEN>,
    /// One for each number of an [`Appraisal`].
    values: [Layer<{ HIDDEN / 2 }, 1>; 3],
    policy: Layer<{ HIDDEN / 2 }, CELL_CHANNELS>,
}

impl Head {
    pub fn read(numbers: &mut impl Iterator<Item = i32>) -> Self {
        let (first, second) = (layer(numbers), layer(numbers));
        Self { first, second, values: from_fn(|_| layer(numbers)), policy: layer(numbers) }
    }

    /// From the sums over the cells, that over the lines, and the lines' peaks.
    #[inline(always)]
    pub fn hidden(&self, arithmetic: impl Arithmetic, sums: &[Sums; 4]) -> Hidden {
        arithmetic.apply(&self.first, cast_slice(sums), 0)
    }

    #[inline(always)]
    pub fn appraise(&self, arithmetic: impl Arithmetic, hidden: &Hidden) -> Appraisal {
        let (last, [estimate, fall, rise]) = (arithmetic.apply(&self.second, hidden, 0), &self.values);
        let margin = |layer| output(layer, &last).clamp(0, EVAL_LIMIT);
        Appraisal {
            estimate: output(estimate, &last).clamp(-EVAL_LIMIT, EVAL_LIMIT),
            margins: Margins { fall: margin(fall), rise: margin(rise) },
        }
    }

    #[inline(always)]
    pub fn move_weights(&self, arithmetic: impl Arithmetic, hidden: &Hidden) -> [Block; 2] {
        let mut weights = [0; CELL_CHANNELS];
        for (weight, wide) in weights.iter_mut().zip(arithmetic.apply(&self.policy, hidden, i8::MIN.into())) {
            *weight = wide.min(i8::MAX.into()) as i8;
        }
        cast(weights)
    }
}

#[inline(always)]
fn output(layer: &Layer<{ HIDDEN / 2 }, 1>, inputs: &Hidden) -> i32 {
    let mut sum = layer.biases[0];
    for (&input, &weight) in inputs.iter().zip(layer.weights.as_flattened().as_flattened()) {
        sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
    }
    sum >> LAYER_BITS
}

fn layer<const PAIRS: usize, const OUT: usize>(numbers: &mut impl Iterator<Item = i32>) -> Layer<PAIRS, OUT> {
    let mut next = || numbers.next().expect("the file is whole");
    Layer { weights: from_fn(|_| from_fn(|_| from_fn(|_| next() as i16))), biases: from_fn(|_| next()) }
}
