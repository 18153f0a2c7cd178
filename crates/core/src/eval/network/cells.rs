//! The numbers of an empty cell, and the sums that they add to.

use bytemuck::Zeroable;

use super::arms::Arms;
use super::weights::RowTable;
use crate::bitboard::Square;
use crate::platform::{Arithmetic, Block, Sums};
use inarow_network::rows::row_of;

/// More than any board has, so that a byte needs no check to index them.
pub(super) const MOST_LINES: usize = 256;

/// An empty cell, from the move that made it so until one changes it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CellState {
    /// These two are the sums of its four rows.
    pub cell: [Block; 2],
    message: Block,
    pub view: CellView,
}

/// Where a cell is, and what it sees. The arrays are by direction.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(32))]
pub(super) struct CellView {
    pub arms: [Arms; 4],
    pub rows: [u16; 4],
    pub lines: [u8; 4],
    pub square: Square,
    /// The state that this one replaced.
    pub previous: u16,
    /// The direction in which it differs from that.
    pub changed: u8,
}

impl CellState {
    /// Works out all its numbers from `arms`.
    #[inline(always)]
    pub fn look(&mut self, arithmetic: impl Arithmetic, table: &RowTable, arms: [Arms; 4]) {
        let zero = Block::zeroed();
        (self.view.arms, self.view.rows) = (arms, arms.map(|[before, after]| row_of(before, after)));
        (self.cell, self.message) = ([zero; 2], zero);
        for row in self.view.rows.map(|row| table.row(row)) {
            for half in 0..2 {
                self.cell[half] = arithmetic.exchange(self.cell[half], zero, row.cell[half]);
            }
            self.message = arithmetic.exchange(self.message, zero, row.message);
        }
    }
}

/// The sums over cells: their active numbers, and each line's messages.
pub(super) struct CellSums<'a> {
    pub cells: [Sums; 2],
    pub lines: &'a mut [Sums; MOST_LINES],
    pub table: &'a RowTable,
}

impl CellSums<'_> {
    /// Puts a cell in, or takes it out.
    #[inline(always)]
    pub fn count(&mut self, arithmetic: impl Arithmetic, state: &CellState, is_in: bool) {
        let zero = Block::zeroed();
        let ends = |blocks| if is_in { ([zero; 2], blocks) } else { (blocks, [zero; 2]) };
        for half in 0..2 {
            let (old, new) = ends([state.cell[half], zero]);
            self.cells[half] = arithmetic.add_change(self.cells[half], old, new);
        }
        for direction in 0..4 {
            let (old, new) = ends([state.message, self.table.row(state.view.rows[direction]).tilt]);
            let line = &mut self.lines[usize::from(state.view.lines[direction])];
            *line = arithmetic.add_change(*line, old, new);
        }
    }

    /// Works out the numbers of `new`, which has its view, and counts it in place of `old`.
    #[inline(always)]
    pub fn replace(&mut self, arithmetic: impl Arithmetic, old: &CellState, new: &mut CellState) {
        let (direction, zero) = (usize::from(new.view.changed) % 4, Block::zeroed());
        let (from, to) = (self.table.row(old.view.rows[direction]), self.table.row(new.view.rows[direction]));
        for half in 0..2 {
            let (was, is) =
                (old.cell[half], arithmetic.exchange(old.cell[half], from.cell[half], to.cell[half]));
            self.cells[half] = arithmetic.add_change(self.cells[half], [was, zero], [is, zero]);
            new.cell[half] = is;
        }
        let (was, is) = (old.message, arithmetic.exchange(old.message, from.message, to.message));
        new.message = is;
        for turn in 0..4 {
            let other = direction ^ turn;
            let tilt = self.table.row(old.view.rows[other]).tilt;
            let line = &mut self.lines[usize::from(old.view.lines[other])];
            *line = arithmetic.add_change(*line, [was, tilt], [is, if turn == 0 { to.tilt } else { tilt }]);
        }
    }
}
