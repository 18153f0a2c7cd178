//! Squares, and the bitboard of games without gravity.
//!
//! There a square is `32 * (row + 1) + column + 1`, so a step off the board lands on a square that is no cell.

use std::ops::{BitAnd, BitOr, Not};

use arrayvec::ArrayVec;

use crate::game::{Cell, Game};

/// A cell, numbered as its board likes. Always below [`SQUARES`].
pub(crate) type Square = u16;
pub(crate) const SQUARES: usize = 1024;
pub(crate) const MAX_CELLS: usize = Game::MAX_SIDE * Game::MAX_SIDE;

pub(crate) type Squares = ArrayVec<Square, MAX_CELLS>;

const STRIDE: usize = 32;
const WORDS: usize = (Game::MAX_SIDE + 2) * STRIDE / 64;

/// The change of square along a row, a column and the two diagonals.
pub(super) const STEPS: [i32; 4] = [1, STRIDE as i32, STRIDE as i32 + 1, 1 - STRIDE as i32];

pub(crate) fn square_of(cell: Cell) -> Square {
    ((cell.row() + 1) * STRIDE + cell.column() + 1) as Square
}

/// The column and the row.
pub(crate) fn coordinates(square: Square) -> (usize, usize) {
    (usize::from(square) % STRIDE - 1, usize::from(square) / STRIDE - 1)
}

/// The square `distance` steps away, which must be on the board or just off it.
pub(crate) const fn along(square: Square, direction: usize, distance: i32) -> Square {
    (square as i32 + STEPS[direction] * distance) as Square
}

/// Whether one line of `k` cells could hold both squares.
#[inline(always)]
pub(crate) fn share_a_line(one: Square, other: Square, k: usize) -> bool {
    let ((column, row), (other_column, other_row)) = (coordinates(one), coordinates(other));
    let (across, up) = (column.abs_diff(other_column), row.abs_diff(other_row));
    ((across == 0) | (up == 0) | (across == up)) & (across.max(up) < k)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquareSet([u64; WORDS]);

impl SquareSet {
    pub fn contains(&self, square: Square) -> bool {
        self.0[usize::from(square) / 64] >> (square % 64) & 1 == 1
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn insert(&mut self, square: Square) {
        self.0[usize::from(square) / 64] |= 1 << (square % 64);
    }

    pub fn toggle(&mut self, square: Square) {
        self.0[usize::from(square) / 64] ^= 1 << (square % 64);
    }

    /// With no branch, for a condition that is hard to predict.
    pub fn toggle_if(&mut self, square: Square, condition: bool) {
        self.0[usize::from(square) / 64] ^= u64::from(condition) << (square % 64);
    }

    pub fn iter(&self) -> impl Iterator<Item = Square> {
        // Most words are empty, and a loop over them would end at a place that is hard to predict.
        let mut words = (0..WORDS).fold(0_u32, |words, index| words | u32::from(self.0[index] != 0) << index);
        let (mut index, mut rest) = (0, 0);
        std::iter::from_fn(move || {
            if rest == 0 {
                index = words.trailing_zeros() as usize;
                rest = *self.0.get(index)?;
                words &= words - 1;
            }
            let square = 64 * index as u32 + rest.trailing_zeros();
            rest &= rest - 1;
            Some(square as Square)
        })
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut set = Self::default();
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for SquareSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}
