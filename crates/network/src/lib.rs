//! The shape and the file of the network for five in a row, as both the engine and the trainer know them.

mod file;
pub mod rows;

pub use file::{NetworkError, NetworkFile};

/// The numbers that an empty cell works out for itself.
pub const CELL_CHANNELS: usize = 64;
/// The numbers that it sends to each of its lines.
pub const LINE_CHANNELS: usize = 32;
pub const HIDDEN: usize = 32;
/// The sums over the cells, those over the lines, and the lines' peaks.
pub const INPUTS: usize = CELL_CHANNELS + 2 * LINE_CHANNELS;
/// A row holds the cell's numbers, its message, the message's tilt, and the gates for X and for O to move.
pub const ROW_WIDTH: usize = CELL_CHANNELS + 4 * LINE_CHANNELS;

/// A layer's weights and biases have so many bits after the point.
pub const LAYER_BITS: i32 = 12;

/// The layers of one side to move, in the order of the file: each one's name, inputs and outputs.
pub const LAYERS: [(&str, usize, usize); 6] = [
    ("first", INPUTS, HIDDEN),
    ("second", HIDDEN, HIDDEN),
    ("value", HIDDEN, 1),
    ("fall", HIDDEN, 1),
    ("rise", HIDDEN, 1),
    ("policy", HIDDEN, CELL_CHANNELS),
];
