//! Where each cell of a gravity board lies in a word.
//!
//! ```text
//!  .  .  .     Each column has a spare bit on top, always empty,
//!  2  6 10     so that no line wraps from one column into the next.
//!  1  5  9
//!  0  4  8
//! ```

use super::bits::Bitboard;
use crate::game::{Cell, Game, Position};

/// The masks of one board size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout<W> {
    pub game: Game,
    /// The bits from a cell to its right neighbour.
    pub stride: u32,
    pub cells: W,
    pub bottom: W,
    /// The top row and every second row below it.
    pub upper_rows: W,
}

impl<W: Bitboard> Layout<W> {
    pub fn new(game: Game) -> Self {
        let stride = game.height() as u32 + 1;
        let bottom = (0..game.width() as u32).fold(W::EMPTY, |row, column| row | W::bit(column * stride));
        let rows =
            |step| (0..stride - 1).rev().step_by(step).fold(W::EMPTY, |rows, row| rows | bottom.up(row));
        Self { game, stride, cells: rows(1), bottom, upper_rows: rows(2) }
    }

    pub fn index(&self, cell: Cell) -> u32 {
        cell.column() as u32 * self.stride + cell.row() as u32
    }

    pub fn cell(&self, index: u32) -> Cell {
        self.game
            .cell((index / self.stride) as usize, (index % self.stride) as usize)
            .expect("the bit is a cell")
    }

    /// The stones of the side to move, and of the other.
    pub fn sides(&self, position: &Position) -> [W; 2] {
        let mut sides = [W::EMPTY; 2];
        for column in 0..self.game.width() {
            let cells = (0..).map_while(|row| self.game.cell(column, row));
            for (cell, player) in cells.map_while(|cell| Some((cell, position.stone(cell)?))) {
                let side = &mut sides[usize::from(player != position.to_move())];
                *side = *side | W::bit(self.index(cell));
            }
        }
        sides
    }

    /// The shifts along a column, a row and the two diagonals.
    pub fn directions(&self) -> [u32; 4] {
        [1, self.stride, self.stride + 1, self.stride - 1]
    }

    /// The lowest empty cell of each column.
    pub fn playable(&self, occupied: W) -> W {
        occupied.plus(self.bottom) & self.cells
    }

    /// The lowest of `cells` in each column.
    pub fn lowest(&self, cells: W) -> W {
        (self.cells & !cells).plus(self.bottom) & cells
    }

    /// The moves after which the opponent cannot win at once.
    pub fn safe_moves(&self, occupied: W, enemy_threats: W) -> W {
        let playable = self.playable(occupied);
        let urgent = playable & enemy_threats;
        if urgent.without_first().any() {
            return W::EMPTY;
        }
        (if urgent.any() { urgent } else { playable }) & !enemy_threats.down(1)
    }

    /// The cells, empty or not, that would complete a line of `stones`.
    #[inline]
    pub fn completions(&self, stones: W) -> W {
        // The common length gets a loop that the compiler can unroll.
        let along = |step| match self.game.k() {
            4 => completions_along::<W, 4>(stones, step, 4),
            k => completions_along::<W, { Game::MAX_SIDE }>(stones, step, k),
        };
        self.directions().into_iter().fold(W::EMPTY, |cells, step| cells | along(step)) & self.cells
    }
}

#[inline(always)]
fn completions_along<W: Bitboard, const MAX_K: usize>(stones: W, step: u32, k: usize) -> W {
    // `before[n]` holds the cells with n stones in a row just before them.
    let mut before = [!W::EMPTY; MAX_K];
    for n in 1..k {
        before[n] = (before[n - 1] & stones).step_up(step);
    }
    let (mut after, mut cells) = (!W::EMPTY, before[k - 1]);
    for n in 1..k {
        after = (after & stones).step_down(step);
        cells = cells | after & before[k - 1 - n];
    }
    cells
}
