//! The small layers of one side to move, forwards and backwards.

use bytemuck::{Pod, Zeroable};

use crate::shape::{CELL, HIDDEN, Hidden, LINE};
use crate::vector::Vector;

const POOLS: usize = 2 * (CELL + 2 * LINE);
/// The mover's `Pool` and then the other's.
pub type Pools = Vector<POOLS>;
/// For the mover's half of a cell and then for the other.
pub type MoveWeights = Vector<{ 2 * CELL }>;

/// These scale the inputs of two layers, so that one learning rate suits all.
pub const POOL_SCALE: f32 = 1.0 / 16.0;
pub const POLICY_SCALE: f32 = 1.0 / 8.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Layer<const IN_AND_BIAS: usize, const OUT: usize>(pub [Vector<OUT>; IN_AND_BIAS]);

impl<const IN_AND_BIAS: usize, const OUT: usize> Layer<IN_AND_BIAS, OUT> {
    #[inline(always)]
    fn apply(&self, input: &[f32]) -> Vector<OUT> {
        let mut output = self.0[IN_AND_BIAS - 1];
        input.iter().zip(&self.0).for_each(|(&input, &weights)| output.add_scaled(weights, input));
        output
    }

    /// Adds to the layer's own `slopes`, and returns those of the input.
    #[inline(always)]
    fn learn<const IN: usize>(&self, input: Vector<IN>, slope: Vector<OUT>, slopes: &mut Self) -> Vector<IN> {
        let mut back = Vector::ZERO;
        slopes.0[IN_AND_BIAS - 1] += slope;
        for (i, (back, &input)) in back.numbers_mut().iter_mut().zip(input.numbers()).enumerate() {
            slopes.0[i].add_scaled(slope, input);
            *back = self.0[i].dot(slope);
        }
        back
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    pub first: Layer<{ 8 * POOLS + 1 }, HIDDEN>,
    pub second: Layer<{ 8 * HIDDEN + 1 }, HIDDEN>,
    /// Only its first three outputs are used.
    pub value: Layer<{ 8 * HIDDEN + 1 }, 1>,
    pub policy: Layer<{ 8 * HIDDEN + 1 }, { 2 * CELL }>,
}

/// What a head makes of one position.
pub struct Opinion {
    input: Pools,
    first: Hidden,
    second: Hidden,
    /// The logit, and how far a search may fall below it or rise above it.
    pub values: [f32; 3],
    pub move_weights: MoveWeights,
}

impl Head {
    pub fn judge(&self, pools: Pools) -> Opinion {
        let input = pools * POOL_SCALE;
        let first = self.first.apply(input.numbers()).relu();
        let second = self.second.apply(first.numbers()).relu();
        let value = self.value.apply(second.numbers());
        let values = [0, 1, 2].map(|output| value.numbers()[output]);
        Opinion {
            input,
            first,
            second,
            values,
            move_weights: self.policy.apply((first * POLICY_SCALE).numbers()),
        }
    }

    /// Takes back the slopes of an opinion's values and move weights, and returns those of its pools.
    pub fn learn(
        &self,
        opinion: &Opinion,
        values: [f32; 3],
        move_weights: MoveWeights,
        slopes: &mut Self,
    ) -> Pools {
        let Opinion { input, first, second, .. } = *opinion;
        let mut value = Vector::ZERO;
        value.numbers_mut()[..3].copy_from_slice(&values);
        let back = self.value.learn(second, value, &mut slopes.value).where_positive(second);
        let back = self.second.learn(first, back, &mut slopes.second)
            + self.policy.learn(first * POLICY_SCALE, move_weights, &mut slopes.policy) * POLICY_SCALE;
        self.first.learn(input, back.where_positive(first), &mut slopes.first) * POOL_SCALE
    }
}
