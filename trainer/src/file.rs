//! The network's file, which docs/training.md describes.

use anyhow::{Result, ensure};

use crate::head::{Layer, POLICY_SCALE, POOL_SCALE};
use crate::network::Network;
use crate::rows::COUNT;
use crate::shape::{CELL, CP_PER_LOGIT, HIDDEN, LINE, PEAK_SCALE, STEPS};

const VERSION: u32 = 1;
const HEADER_BYTES: usize = 64;
/// The engine's fixed point: for the hidden numbers, a layer's weights, and the weights that rate a move.
const HIDDEN_UNIT: f32 = 256.0;
const LAYER_UNIT: f32 = 4096.0;
const RATING_UNIT: f32 = 16.0;

/// How the file holds a number: times `unit`, plus `offset`, as an integer of so many `bits`.
#[derive(Clone, Copy)]
struct Field {
    unit: f32,
    offset: f32,
    bits: u32,
}

impl Field {
    fn bytes(self) -> usize {
        if self.bits == 8 { 1 } else { 4 }
    }
}

pub fn write(network: &mut Network) -> Result<Vec<u8>> {
    let (mut bytes, mut fits) = (header(), true);
    walk(network, &mut |number, field| {
        let whole = (*number * field.unit + field.offset).round() as i64;
        fits &= (-1..=0).contains(&(whole >> (field.bits - 1)));
        bytes.extend(&whole.to_le_bytes()[..field.bytes()]);
    });
    ensure!(fits, "a weight is too large for the file");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

pub fn read(bytes: &[u8]) -> Result<Network> {
    let (mut network, mut rest) = (Network::zeroed(), bytes.get(HEADER_BYTES..).unwrap_or_default());
    walk(&mut network, &mut |number, field| {
        let whole = match rest.split_off(..field.bytes()) {
            Some(&[byte]) => (byte as i8).into(),
            Some(&[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]),
            _ => 0,
        };
        *number = (whole as f32 - field.offset) / field.unit;
    });
    let is_whole = rest.len() == 4 && rest == crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes();
    ensure!(bytes.starts_with(&header()) && is_whole, "this is no whole network of the trainer's shape");
    Ok(network)
}

fn header() -> Vec<u8> {
    let shape = [COUNT, 16 * CELL, 16 * LINE, 8 * HIDDEN].map(|size| size as u32);
    let mut bytes = b"inarownn".to_vec();
    bytes.extend([VERSION].into_iter().chain(shape).flat_map(u32::to_le_bytes));
    bytes.resize(HEADER_BYTES, 0);
    bytes
}

/// Visits the numbers in the order of the file.
fn walk(network: &mut Network, visit: &mut impl FnMut(&mut f32, Field)) {
    let step = Field { unit: STEPS, offset: 0.0, bits: 8 };
    for [x, o] in &mut network.rows {
        let ([x_moving, x_waiting], [o_moving, o_waiting]) = (&mut x.gates, &mut o.gates);
        let messages = [&mut x.message, &mut o.message, &mut x.tilt, &mut o.tilt];
        let lines = messages.into_iter().chain([x_moving, o_waiting, x_waiting, o_moving]);
        let parts = [x.cell.numbers_mut(), o.cell.numbers_mut()].into_iter();
        parts.chain(lines.map(|line| line.numbers_mut())).flatten().for_each(|number| visit(number, step));
    }
    for channel in as_summed((0..16 * LINE).collect()) {
        let bias = network.dense[channel / (8 * LINE)].line_bias.numbers_mut();
        visit(&mut bias[channel % (8 * LINE)], Field { bits: 16, ..step });
    }
    for (mover, dense) in network.dense.iter_mut().enumerate() {
        // The engine has X's half first, whoever moves, and the cells' sums, the lines' and their peaks in turn.
        let halves = |first: usize, count: usize, stride: usize, unit: f32| -> Vec<_> {
            let half = |role: usize| (8 * (first + role * stride)..).take(8 * count);
            half(mover).chain(half(mover ^ 1)).map(|channel| (channel, unit)).collect()
        };
        let pool =
            |first, count, scale: f32| halves(first, count, CELL + 2 * LINE, STEPS / POOL_SCALE / scale);
        let pools = [pool(0, CELL, 1.0), pool(CELL, LINE, 1.0), pool(CELL + LINE, LINE, PEAK_SCALE)].concat();
        let hidden = |unit: f32| -> Vec<_> { (0..8 * HIDDEN).map(|channel| (channel, unit)).collect() };
        let (head, plain) = (&mut dense.head, hidden(HIDDEN_UNIT));
        walk_layer(&mut head.first, &as_summed(pools), &plain, visit);
        walk_layer(&mut head.second, &plain, &plain, visit);
        for output in 0..3 {
            walk_layer(&mut head.value, &plain, &[(output, CP_PER_LOGIT)], visit);
        }
        let cells = halves(0, CELL, CELL, RATING_UNIT);
        walk_layer(&mut head.policy, &hidden(HIDDEN_UNIT / POLICY_SCALE), &cells, visit);
    }
}

/// In the order of the engine's sums: of each 32 channels, the even ones and then the odd.
fn as_summed<T: Copy>(channels: Vec<T>) -> Vec<T> {
    channels
        .chunks(32)
        .flat_map(|block| block.iter().step_by(2).chain(block[1..].iter().step_by(2)))
        .copied()
        .collect()
}

/// The weights by pair of inputs and then by output, and the biases. Each input and output comes with its unit.
fn walk_layer<const IN: usize, const OUT: usize>(
    Layer(weights): &mut Layer<IN, OUT>,
    inputs: &[(usize, f32)],
    outputs: &[(usize, f32)],
    visit: &mut impl FnMut(&mut f32, Field),
) {
    for pair in inputs.chunks(2) {
        for &(output, output_unit) in outputs {
            for &(input, input_unit) in pair {
                let field = Field { unit: LAYER_UNIT * output_unit / input_unit, offset: 0.0, bits: 16 };
                visit(&mut weights[input].numbers_mut()[output], field);
            }
        }
    }
    for &(output, unit) in outputs {
        // The half makes the engine's shift round to the nearest.
        let field = Field { unit: LAYER_UNIT * unit, offset: LAYER_UNIT / 2.0, bits: 32 };
        visit(&mut weights[IN - 1].numbers_mut()[output], field);
    }
}
