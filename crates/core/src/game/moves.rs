//! Moves, and the reasons for refusing one.

use std::fmt;

use super::cell::Cell;
use super::error::{NotationError, from_causes};
use super::rules::Game;

/// A stone put on a cell. Displays as the protocol spells it: the column from 0 with gravity, else the cell.
///
/// Moves come from a [`Position`](super::Position), which knows where a dropped stone lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Move {
    cell: Cell,
    dropped: bool,
}

impl Move {
    /// Gives up the turn, which only Renju allows. It is never among the legal moves that a position lists.
    pub const PASS: Self = Self { cell: Cell::NOWHERE, dropped: false };

    pub(crate) const fn new(game: Game, cell: Cell) -> Self {
        Self { cell, dropped: game.has_gravity() }
    }

    /// Whether this is [`Move::PASS`].
    pub fn is_pass(self) -> bool {
        self == Self::PASS
    }

    /// Where the stone ends up. The cell of a pass is on no board, and displays as `pass`.
    pub const fn cell(self) -> Cell {
        self.cell
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dropped { self.cell.column().fmt(f) } else { self.cell.fmt(f) }
    }
}

/// Why a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The word is not a column of this board.
    #[error("'{0}' is not a column; expected a number in 0..{1}, with spaces between moves")]
    NoSuchColumn(String, usize),
    /// The word is not a cell of this board.
    #[error("'{0}' is not a cell of this board; expected a1 to {1}, with spaces between moves")]
    NoSuchCell(String, Cell),
    /// The column, counted from 0, has no empty cell.
    #[error("column {0} is full")]
    FullColumn(usize),
    /// The cell already holds a stone.
    #[error("cell {0} is occupied")]
    Occupied(Cell),
    /// With gravity, the cell has an empty one below it.
    #[error("a stone cannot rest on {0}, as the cell below is empty")]
    Floating(Cell),
    /// The game has ended.
    #[error("the game is already over")]
    GameOver,
    /// The game has no passes.
    #[error("a pass is a move only in Renju")]
    NoPassing,
}
from_causes!(MoveError);
