//! The reflections and turns of a board that leave a position as it is.

use crate::game::{Cell, Game, Position};

/// A set of [`Game::symmetries`], a bit each, without the one that changes nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetries {
    game: Game,
    members: u8,
}

impl Symmetries {
    pub fn of(position: &Position) -> Self {
        let game = position.game();
        let all = Self { game, members: game.symmetries().skip(1).map(|symmetry| 1 << symmetry).sum() };
        all.filtered(|symmetry| {
            game.cells().all(|cell| position.stone(cell) == position.stone(game.image(symmetry, cell)))
        })
    }

    pub fn any(self) -> bool {
        self.members != 0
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
        self.game.index(self.game.image(symmetry, cell_at(self.game, index))) as u32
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
