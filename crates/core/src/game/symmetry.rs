//! The reflections and turns that map a board onto itself.

use std::ops::Range;

use super::cell::Cell;
use super::rules::Game;

impl Game {
    /// Their numbers, whose bits say: mirror the columns, mirror the rows, and swap the two. 0 changes nothing.
    pub(crate) fn symmetries(self) -> Range<u8> {
        match self.has_gravity() {
            true => 0..2,
            false if self.width() == self.height() => 0..8,
            false => 0..4,
        }
    }

    /// Where one of [`Game::symmetries`] takes `cell`.
    pub(crate) fn image(self, symmetry: u8, cell: Cell) -> Cell {
        let column = if symmetry & 1 == 0 { cell.column() } else { self.width() - 1 - cell.column() };
        let row = if symmetry & 2 == 0 { cell.row() } else { self.height() - 1 - cell.row() };
        if symmetry & 4 == 0 { self.cell(column, row) } else { self.cell(row, column) }
            .expect("the board maps onto itself")
    }
}
