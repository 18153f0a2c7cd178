//! A point of the board.

use std::fmt;

use super::words::decimal;

/// A column is named by one letter.
pub(super) const MAX_SIDE: usize = 26;

/// The steps (columns, rows) along a row, a column and the two diagonals.
pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// A point of the board, counted from 0 at the bottom left. Displays as `b2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    column: u8,
    row: u8,
}

impl Cell {
    /// The cell of a pass, which is on no board.
    pub(super) const NOWHERE: Self = Self { column: MAX_SIDE as u8, row: MAX_SIDE as u8 };

    /// The cell, if a board of the largest size has it. [`Game::cell`](super::Game::cell) checks against a real board.
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column < MAX_SIDE && row < MAX_SIDE {
            Some(Self { column: column as u8, row: row as u8 })
        } else {
            None
        }
    }

    /// The column, from 0 at the left.
    pub const fn column(self) -> usize {
        self.column as usize
    }

    /// The row, from 0 at the bottom.
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// The letter that names `column`.
    pub const fn file_letter(column: usize) -> char {
        (b'a' + column as u8) as char
    }

    /// Splits `b2` or `b` into a column and a rank as written (from 1), with no check of their range.
    pub(super) fn split_name(name: &str) -> Option<(usize, Option<usize>)> {
        let letter = name.bytes().next().filter(u8::is_ascii_alphabetic)?;
        let column = usize::from(letter.to_ascii_lowercase() - b'a');
        match &name[1..] {
            "" => Some((column, None)),
            rank => Some((column, Some(decimal(rank)?))),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NOWHERE => f.write_str("pass"),
            _ => write!(f, "{}{}", Self::file_letter(self.column()), self.row + 1),
        }
    }
}
