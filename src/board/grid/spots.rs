//! How the grid numbers its cells, and sets of them.
//!
//! A spot is `32 * (row + 1) + column + 1`, so a step off the board lands on a spot that is no cell.

use std::ops::{BitAnd, BitOr, Not};

use crate::board::Spot;
use crate::game::{Cell, Game};

const STRIDE: usize = 32;
const WORDS: usize = (Game::MAX_SIDE + 2) * STRIDE / 64;

/// The change of spot along a row, a column and the two diagonals.
pub(super) const STEPS: [i32; 4] = [1, STRIDE as i32, STRIDE as i32 + 1, 1 - STRIDE as i32];

pub(super) fn spot_of(cell: Cell) -> Spot {
    ((cell.row() + 1) * STRIDE + cell.column() + 1) as Spot
}

/// The column and the row.
pub(super) fn coordinates(spot: Spot) -> (usize, usize) {
    (usize::from(spot) % STRIDE - 1, usize::from(spot) / STRIDE - 1)
}

/// The spot `distance` steps away, which must be on the board or just off it.
pub(super) fn along(spot: Spot, direction: usize, distance: i32) -> Spot {
    (i32::from(spot) + STEPS[direction] * distance) as Spot
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SpotSet([u64; WORDS]);

impl SpotSet {
    pub fn contains(&self, spot: Spot) -> bool {
        self.0[usize::from(spot) / 64] >> (spot % 64) & 1 == 1
    }

    pub fn insert(&mut self, spot: Spot) {
        self.0[usize::from(spot) / 64] |= 1 << (spot % 64);
    }

    pub fn toggle(&mut self, spot: Spot) {
        self.0[usize::from(spot) / 64] ^= 1 << (spot % 64);
    }

    pub fn iter(&self) -> impl Iterator<Item = Spot> {
        let (mut index, mut rest) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while rest == 0 {
                index += 1;
                rest = *self.0.get(index)?;
            }
            let spot = 64 * index as u32 + rest.trailing_zeros();
            rest &= rest - 1;
            Some(spot as Spot)
        })
    }
}

impl FromIterator<Spot> for SpotSet {
    fn from_iter<I: IntoIterator<Item = Spot>>(spots: I) -> Self {
        let mut set = Self::default();
        spots.into_iter().for_each(|spot| set.insert(spot));
        set
    }
}

impl BitAnd for SpotSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl BitOr for SpotSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for SpotSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}
