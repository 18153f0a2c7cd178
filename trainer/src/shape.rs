//! The sizes of the network, as in the engine's `src/eval/network`.
//!
//! Half of all channels see the board as X does, and half as O does. The types here are one side's half.

use bytemuck::{Pod, Zeroable};

use crate::vector::Vector;

const IS_TEACHER: bool = cfg!(feature = "teacher");
pub const CELL: usize = if IS_TEACHER { 8 } else { 4 };
pub const LINE: usize = if IS_TEACHER { 8 } else { 2 };
pub const HIDDEN: usize = if IS_TEACHER { 8 } else { 4 };
pub type CellVector = Vector<CELL>;
pub type LineVector = Vector<LINE>;
pub type Hidden = Vector<HIDDEN>;

pub const CP_PER_LOGIT: f32 = 200.0;
/// A row holds multiples of one in so many, from -1 to just under 1.
pub const STEPS: f32 = 32.0;
/// The most that a byte holds.
pub const BYTE_LIMIT: f32 = 127.0 / STEPS;

/// One side's half of a row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HalfRow {
    /// These two are summed over a cell's four lines.
    pub cell: CellVector,
    pub message: LineVector,
    /// Added to the message that the cell sends to this very line.
    pub tilt: LineVector,
    /// What this line's numbers add to the rating of a move on the cell: if this side is the mover, and if not.
    pub gates: [LineVector; 2],
}

/// A [`HalfRow`] as plain numbers.
pub type FlatHalfRow = Vector<{ CELL + 4 * LINE }>;

/// By side.
pub type Row = [HalfRow; 2];

/// A peak counts so many times, to be as large as a sum.
pub const PEAK_SCALE: f32 = 8.0;

/// One side's half of what is pooled over the board.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pool {
    pub cells: CellVector,
    pub lines: LineVector,
    /// The highest of any line.
    pub peaks: LineVector,
}
