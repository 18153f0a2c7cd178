//! A network's file as the trainer's arrays of floats, and back.

use anyhow::{Result, ensure};
use inarow_network::{HIDDEN, INPUTS, LAYER_BITS, LAYERS, LINE_CHANNELS, NetworkFile, ROW_WIDTH, rows};
use safetensors::SafeTensors;

use crate::arrays::Arrays;

/// What the engine stores for 1: in a row, and in a hidden number.
const ROW_UNIT: f32 = 32.0;
const HIDDEN_UNIT: f32 = 256.0;

/// One of the trainer's arrays, and how each of its floats is kept among the file's numbers.
struct Tensor {
    name: String,
    shape: Vec<usize>,
    /// Each float's index, and what stands for 1 there.
    places: Vec<(usize, f32)>,
    /// Added to each number. In a bias it makes the engine's shift round to the nearest.
    offset: f32,
    bits: u32,
}

/// Where the engine's sums keep a channel: of each 32, the even ones and then the odd.
fn as_summed(channel: usize) -> usize {
    channel / 32 * 32 + channel % 2 * 16 + channel % 32 / 2
}

/// The units of a layer's input and outputs. They scale the floats so that one learning rate suits all layers.
fn units(layer: &str, input: usize) -> (f32, f32) {
    const CP_PER_LOGIT: f32 = 200.0;
    match layer {
        "first" if input >= INPUTS - LINE_CHANNELS => (2.0 * ROW_UNIT, HIDDEN_UNIT),
        "first" => (16.0 * ROW_UNIT, HIDDEN_UNIT),
        "second" => (HIDDEN_UNIT, HIDDEN_UNIT),
        "policy" => (8.0 * HIDDEN_UNIT, 16.0),
        _ => (HIDDEN_UNIT, CP_PER_LOGIT),
    }
}

/// The arrays in the order of the file. A name that comes twice is X's, and then O's.
fn tensors() -> Vec<Tensor> {
    let places = (0..LINE_CHANNELS).map(|channel| (as_summed(channel), ROW_UNIT)).collect();
    let line_bias =
        Tensor { name: "line_bias".into(), shape: vec![LINE_CHANNELS], places, offset: 0.0, bits: 16 };
    let (mut tensors, mut start, one) = (vec![line_bias], LINE_CHANNELS, (1 << LAYER_BITS) as f32);
    for (layer, inputs, outputs) in [LAYERS; 2].concat() {
        let weight = |number: usize| {
            let (input, output) = (number / outputs, number % outputs);
            let (place, (from, to)) =
                (if inputs == HIDDEN { input } else { as_summed(input) }, units(layer, input));
            (start + (place / 2 * outputs + output) * 2 + place % 2, one * to / from)
        };
        let places = (0..inputs * outputs).map(weight).collect();
        tensors.push(Tensor {
            name: layer.into(),
            shape: vec![inputs, outputs],
            places,
            offset: 0.0,
            bits: 16,
        });
        start += inputs * outputs;
        let places = (start..start + outputs).map(|index| (index, one * units(layer, 0).1)).collect();
        let name = format!("{layer}_bias");
        tensors.push(Tensor { name, shape: vec![outputs], places, offset: one / 2.0, bits: 32 });
        start += outputs;
    }
    tensors
}

pub fn unpack(file: &NetworkFile) -> Arrays {
    let mut arrays = Arrays::default();
    for row in file.rows.chunks(ROW_WIDTH) {
        let floats: Vec<f32> = row.iter().map(|&weight| f32::from(weight) / ROW_UNIT).collect();
        arrays.push("rows", &[ROW_WIDTH], &floats);
    }
    for Tensor { name, shape, places, offset, .. } in tensors() {
        let float = |&(index, unit): &(usize, f32)| (file.numbers[index] as f32 - offset) / unit;
        arrays.push(&name, &shape, &places.iter().map(float).collect::<Vec<_>>());
    }
    arrays
}

/// The largest size that each weight may have in the file, but for the rows.
pub fn limits() -> Arrays {
    let mut arrays = Arrays::default();
    for Tensor { name, shape, places, offset, bits } in tensors() {
        let most = (1_u32 << (bits - 1)) as f32 - 1.0 - offset;
        arrays.push(&name, &shape, &places.iter().map(|(_, unit)| most / unit).collect::<Vec<_>>());
    }
    arrays
}

pub fn pack(arrays: &[u8], rule: String) -> Result<NetworkFile> {
    let (arrays, mut file) = (SafeTensors::deserialize(arrays)?, NetworkFile::zeroed(rule));
    let floats =
        |name: &str| anyhow::Ok(bytemuck::pod_collect_to_vec::<u8, f32>(arrays.tensor(name)?.data()));
    file.rows = floats("rows")?.iter().map(|float| (float * ROW_UNIT).round() as i8).collect();
    for (number, Tensor { name, places, offset, bits, .. }) in tensors().into_iter().enumerate() {
        let (floats, is_second_side) = (floats(&name)?, number > 2 * LAYERS.len());
        for (&(index, unit), float) in
            places.iter().zip(&floats[usize::from(is_second_side) * places.len()..])
        {
            let whole = (float * unit + offset).round();
            ensure!(
                whole.abs() < (1_u32 << (bits - 1)) as f32,
                "a weight of {name} is too large for the file"
            );
            file.numbers[index] = whole as i32;
        }
    }
    // Reading it back checks the rows' number and range.
    Ok(NetworkFile::from_bytes(&file.to_bytes())?)
}

/// The row that a line picks, by the arm before the cell and then by the arm after it.
pub fn row_table() -> Arrays {
    let mut arrays = Arrays::default();
    for before in rows::ARM_NUMBERS {
        arrays.push("rows", &[256], &rows::ARM_NUMBERS.map(|after| i32::from(rows::row_of(before, after))));
    }
    arrays
}
