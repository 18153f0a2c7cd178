//! The network's file, which docs/training.md describes.

use anyhow::{Result, ensure};
use bytemuck::cast_slice;

use crate::head::{Layer, POLICY_SCALE, POOL_SCALE};
use crate::network::Network;
use crate::rows::COUNT;
use crate::shape::{CELL, CP_PER_LOGIT, HIDDEN, LINE, STEPS};

const VERSION: u32 = 1;
const HEADER_BYTES: usize = 64;
/// The engine's fixed point: for the hidden numbers, a layer's weights, and the weights that rate a move.
const HIDDEN_UNIT: f32 = 256.0;
const LAYER_UNIT: f32 = 4096.0;
const RATING_UNIT: f32 = 16.0;

pub fn export(network: &Network) -> Result<Vec<u8>> {
    let shape = [COUNT, 16 * CELL, 16 * LINE, 8 * HIDDEN].map(|size| size as u32);
    let mut bytes = b"inarownn".to_vec();
    bytes.extend([VERSION].into_iter().chain(shape).flat_map(u32::to_le_bytes));
    bytes.resize(HEADER_BYTES, 0);
    for [x, o] in &network.rows {
        let lines = [x.message, o.message, x.tilt, o.tilt, x.gates[0], o.gates[1], x.gates[1], o.gates[0]];
        let numbers = [x.cell.numbers(), o.cell.numbers(), cast_slice(&lines)].concat();
        bytes.extend(numbers.into_iter().map(|number| (number * STEPS).round() as i8 as u8));
    }
    let line_biases: Vec<_> = network.dense.iter().flat_map(|dense| dense.line_bias.numbers()).collect();
    let mut numbers: Vec<i32> =
        as_summed(&line_biases).iter().map(|&bias| (bias * STEPS).round() as i32).collect();
    for (mover, dense) in network.dense.iter().enumerate() {
        // The engine has X's half first, whoever moves, and all the cells' sums before the lines'.
        let halves = |first: usize, count: usize, stride: usize| {
            [mover, mover ^ 1]
                .into_iter()
                .flat_map(move |role| (8 * (first + role * stride)..).take(8 * count))
        };
        let pools: Vec<_> = halves(0, CELL, CELL + LINE).chain(halves(CELL, LINE, CELL + LINE)).collect();
        let (cells, hidden): (Vec<_>, Vec<_>) = (halves(0, CELL, CELL).collect(), (0..8 * HIDDEN).collect());
        let head = &dense.head;
        numbers.extend(layer(&head.first, (&as_summed(&pools), STEPS / POOL_SCALE), (&hidden, HIDDEN_UNIT))?);
        numbers.extend(layer(&head.second, (&hidden, HIDDEN_UNIT), (&hidden, HIDDEN_UNIT))?);
        for output in 0..3 {
            numbers.extend(layer(&head.value, (&hidden, HIDDEN_UNIT), (&[output], CP_PER_LOGIT))?);
        }
        numbers.extend(layer(&head.policy, (&hidden, HIDDEN_UNIT / POLICY_SCALE), (&cells, RATING_UNIT))?);
    }
    bytes.extend(numbers.into_iter().flat_map(i32::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// In the order of the engine's sums: of each 32 channels, the even ones and then the odd.
fn as_summed<T: Copy>(channels: &[T]) -> Vec<T> {
    channels
        .chunks(32)
        .flat_map(|block| block.iter().step_by(2).chain(block[1..].iter().step_by(2)))
        .copied()
        .collect()
}

/// The weights by pair of inputs and then by output, and the biases. Inputs and outputs come with their order and unit.
fn layer<const IN: usize, const OUT: usize>(
    Layer(weights): &Layer<IN, OUT>,
    (inputs, input_unit): (&[usize], f32),
    (outputs, output_unit): (&[usize], f32),
) -> Result<Vec<i32>> {
    let mut numbers = Vec::new();
    for pair in inputs.chunks(2) {
        for &output in outputs {
            let weight =
                |&input: &usize| weights[input].numbers()[output] * LAYER_UNIT * output_unit / input_unit;
            numbers.extend(pair.iter().map(weight));
        }
    }
    ensure!(
        numbers.iter().all(|weight| weight.abs() <= i16::MAX.into()),
        "a weight is too large for 16 bits"
    );
    // The half makes the engine's shift round to the nearest.
    numbers.extend(
        outputs.iter().map(|&output| (weights[IN - 1].numbers()[output] * output_unit + 0.5) * LAYER_UNIT),
    );
    Ok(numbers.into_iter().map(|number| number.round() as i32).collect())
}
