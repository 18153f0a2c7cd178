//! The optimiser: Adam, with decoupled weight decay.

use bytemuck::cast;
use wide::f32x8;

use crate::model::{Colour, Model};
use crate::shape::{FlatHalfRow, HalfRow, LineVector};

/// For each of [`Colour::groups`]: the weight decay, and the slope below which steps shrink.
/// A whole line is seldom met, so its own vector must earn its keep.
const GROUPS: [(f32, f32); 3] = [(0.5, 1e-2), (0.02, 1e-4), (0.02, 1e-5)];

/// The gates multiply many large numbers, so at the full rate they would upset the policy.
const GATE_PACE: f32 = 0.2;

pub struct Adam {
    /// Summed over a batch.
    pub slopes: Vec<Colour>,
    means: Vec<Colour>,
    squares: Vec<Colour>,
}

impl Adam {
    pub fn new(model: &Model) -> Self {
        let zeros = vec![Colour::zeroed(&model.traits); model.colours.len()];
        Self { slopes: zeros.clone(), means: zeros.clone(), squares: zeros }
    }

    /// Follows the slopes, and clears them.
    pub fn step(&mut self, Model { traits, colours, .. }: &mut Model, rate: f32) {
        let even = FlatHalfRow::splat(rate);
        let by_row = cast(HalfRow { gates: [LineVector::splat(GATE_PACE * rate); 2], ..cast(even) });
        for (side, colour) in colours.iter_mut().enumerate() {
            let [weights, slopes, means, squares] =
                [colour, &mut self.slopes[side], &mut self.means[side], &mut self.squares[side]]
                    .map(|colour| colour.groups(traits));
            for (group, ((decay, floor), rates)) in GROUPS.into_iter().zip([by_row, by_row, even]).enumerate()
            {
                let moments = means[group].iter_mut().zip(&mut *squares[group]);
                let numbers = weights[group].iter_mut().zip(&mut *slopes[group]).zip(moments);
                for (((weight, slope), (mean, square)), &rate) in numbers.zip(rates.0.iter().cycle()) {
                    // The tiny terms keep idle numbers from decaying into subnormal floats, which are slow.
                    let slope = std::mem::replace(slope, f32x8::ZERO) + 1e-15;
                    *mean = *mean * 0.9 + slope * 0.1;
                    *square = *square * 0.99 + slope * slope * 0.01;
                    *weight -= (*mean / (square.sqrt() + floor) + *weight * decay) * rate;
                }
            }
        }
    }
}
