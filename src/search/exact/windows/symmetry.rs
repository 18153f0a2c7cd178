//! The reflections and turns of a board that leave a position as it is.

use crate::game::{Cell, Game, Position};

/// A set of the seven symmetries other than the identity. The bits of a symmetry's number say: mirror the
/// columns, mirror the rows, and swap the two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetries {
    game: Game,
    members: u8,
}

impl Symmetries {
    pub fn of(position: &Position) -> Self {
        let game = position.game();
        let all = Self { game, members: if game.width() == game.height() { 0b1111_1110 } else { 0b1110 } };
        all.filtered(|symmetry| {
            game.cells().all(|cell| position.stone(cell) == position.stone(image(game, symmetry, cell)))
        })
    }

    /// Those that remain after a stone on the cell numbered `index`.
    pub fn after(self, index: u32) -> Self {
        self.filtered(|symmetry| self.image_of(symmetry, index) == index)
    }

    /// The cell numbered `index` and its images, a bit each.
    pub fn orbit(self, index: u32) -> u128 {
        self.iter().fold(1 << index, |cells, symmetry| cells | 1 << self.image_of(symmetry, index))
    }

    fn image_of(self, symmetry: u8, index: u32) -> u32 {
        self.game.index(image(self.game, symmetry, cell_at(self.game, index))) as u32
    }

    fn iter(self) -> impl Iterator<Item = u8> {
        (1..8)
            .take_while(move |symmetry| self.members >> symmetry != 0)
            .filter(move |symmetry| self.members >> symmetry & 1 == 1)
    }

    fn filtered(self, keep: impl Fn(u8) -> bool) -> Self {
        Self {
            members: self
                .iter()
                .filter(|&symmetry| keep(symmetry))
                .fold(0, |set, symmetry| set | 1 << symmetry),
            ..self
        }
    }
}

/// The cell that [`Game::index`] numbers `index`.
pub(super) fn cell_at(game: Game, index: u32) -> Cell {
    game.cell(index as usize % game.width(), index as usize / game.width()).expect("the index is a cell's")
}

fn image(game: Game, symmetry: u8, cell: Cell) -> Cell {
    let column = if symmetry & 1 == 0 { cell.column() } else { game.width() - 1 - cell.column() };
    let row = if symmetry & 2 == 0 { cell.row() } else { game.height() - 1 - cell.row() };
    if symmetry & 4 == 0 { game.cell(column, row) } else { game.cell(row, column) }
        .expect("the board maps onto itself")
}
