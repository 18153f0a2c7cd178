//! A network's weights.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::head::Head;
use crate::platform::{Block, Sums};
use inarow_network::rows;

/// A network for five in a row. Its clones share the weights.
#[derive(Clone)]
pub struct Network(pub(super) Arc<NetworkWeights>);

pub struct NetworkWeights {
    pub(super) rule: Option<String>,
    pub(super) table: Box<RowTable>,
    /// What a line's sums start from.
    pub(super) line_bias: Sums,
    /// By the side to move.
    pub(super) heads: [Head; 2],
}

/// What one line means to an empty cell. Its numbers run from -32 to 31, so that any four add up within a byte.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct WeightRow {
    /// These two are summed over the cell's four lines.
    pub cell: [Block; 2],
    pub message: Block,
    /// Added to the message that the cell sends to this very line.
    pub tilt: Block,
}

/// A power of two, so that a row's number needs a mask and no check.
const ROOM: usize = rows::COUNT.next_power_of_two();

#[derive(Zeroable)]
pub(super) struct RowTable {
    pub rows: [WeightRow; ROOM],
    /// By the side to move, and then by row: the weights by which the line's sums rate a move on the cell.
    pub gates: [[Block; ROOM]; 2],
}

impl RowTable {
    #[inline(always)]
    pub fn row(&self, number: u16) -> &WeightRow {
        &self.rows[usize::from(number) % ROOM]
    }

    #[inline(always)]
    pub fn gate(&self, side: usize, number: u16) -> Block {
        self.gates[side % 2][usize::from(number) % ROOM]
    }
}

impl Deref for Network {
    type Target = NetworkWeights;

    #[inline(always)]
    fn deref(&self) -> &NetworkWeights {
        &self.0
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Network {}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}
