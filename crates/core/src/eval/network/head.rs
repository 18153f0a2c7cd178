//! The network's small layers: from the sums over the board to an evaluation, and to the weights of the policy.

use std::array::from_fn;

use bytemuck::{Zeroable, cast, cast_slice};
use inarow_network::{CELL_CHANNELS, HIDDEN, INPUTS};

use crate::eval::units::{Appraisal, EVAL_LIMIT, Margins};
use crate::platform::{Arithmetic, Block, Layer, Sums};

pub(super) type Hidden = [i16; HIDDEN];

pub(super) struct Head {
    first: Layer<{ INPUTS / 2 }, HIDDEN>,
    second: Layer<{ HIDDEN / 2 }, HIDDEN>,
    /// Its first three outputs are the numbers of an [`Appraisal`]. The others only fill a vector.
    values: Layer<{ HIDDEN / 2 }, 16>,
    policy: Layer<{ HIDDEN / 2 }, CELL_CHANNELS>,
}

impl Head {
    pub fn read(numbers: &mut impl Iterator<Item = i32>) -> Self {
        let (first, second) = (layer(numbers), layer(numbers));
        let mut values = Layer { weights: Zeroable::zeroed(), biases: Zeroable::zeroed() };
        for output in 0..3 {
            let Layer::<{ HIDDEN / 2 }, 1> { weights, biases: [bias] } = layer(numbers);
            values.weights.iter_mut().zip(weights).for_each(|(all, [pair])| all[output] = pair);
            values.biases[output] = bias;
        }
        Self { first, second, values, policy: layer(numbers) }
    }

    /// From the sums over the cells, that over the lines, and the lines' peaks.
    #[inline(always)]
    pub fn hidden(&self, arithmetic: impl Arithmetic, sums: &[Sums; 4]) -> Hidden {
        arithmetic.apply(&self.first, cast_slice(sums), 0)
    }

    #[inline(always)]
    pub fn appraise(&self, arithmetic: impl Arithmetic, hidden: &Hidden) -> Appraisal {
        let last = arithmetic.apply(&self.second, hidden, 0);
        let [estimate, fall, rise, ..] = arithmetic.apply(&self.values, &last, i16::MIN);
        let within = |output: i16, floor: i32| i32::from(output).clamp(floor, EVAL_LIMIT);
        Appraisal {
            estimate: within(estimate, -EVAL_LIMIT),
            margins: Margins { fall: within(fall, 0), rise: within(rise, 0) },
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

fn layer<const PAIRS: usize, const OUT: usize>(numbers: &mut impl Iterator<Item = i32>) -> Layer<PAIRS, OUT> {
    let mut next = || numbers.next().expect("the file is whole");
    Layer { weights: from_fn(|_| from_fn(|_| from_fn(|_| next() as i16))), biases: from_fn(|_| next()) }
}
