//! What the network sees: each empty cell's height, and the open lines through it. That is all that matters of a position,
//! and it means the same on every board.
//!
//! A cell's *gap* is the empty cells under it, and it is *upper* if it has an even number above it (see `follow_up.rs`).
//! The *last side* is the one that would fill the board.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::super::geometry::{Geometry, any_along, fours_along};
use super::super::node::{Node, Question};
use crate::bitboard::Bitboard;
use crate::game::Game;
use crate::platform::{Lanes, Pair, Portable};

pub(super) type OneLane = Pair<Portable<1>>;

/// A number for each kind of cell in a line: a stone, or an empty cell by its gap, up to 3, and by whether it is upper.
/// No two sets of three have the same sum.
const KINDS: [u16; 9] = [0, 1, 4, 13, 32, 71, 124, 218, 375];
const TRIPLES: usize = 165;
/// By the sum of three kinds: the number of that set.
static TRIPLE_NUMBERS: [u8; 2048] = {
    let (mut numbers, mut count, mut index) = ([0; 2048], 0, 0);
    while index < 9 * 9 * 9 {
        let (first, second, third) = (index / 81, index / 9 % 9, index % 9);
        if first <= second && second <= third {
            numbers[(KINDS[first] + KINDS[second] + KINDS[third]) as usize] = count;
            count += 1;
        }
        index += 1;
    }
    numbers
};

/// The rows of weights. Those of a line come first: by its side, by the cell's gap, up to 4, by whether the cell is
/// upper, and by the other three cells.
const SIDE_ROWS: usize = 5 * 2 * TRIPLES;
/// Those of a cell itself: by the question's role, and by the cells under and above it, up to 7 each.
pub(super) const FIRST_CELL_ROW: usize = 2 * SIDE_ROWS;
/// Those of a column's top stones: by their side, their number, and the room to spare for a four.
const FIRST_RUN_ROW: usize = FIRST_CELL_ROW + 4 * 64;
pub(super) const ROWS: usize = FIRST_RUN_ROW + 2 * 4 * 4;
pub(super) const BITS: usize = u128::BITS as usize;
/// More than any board has.
const MOST_INPUTS: usize = 4096;

pub(super) struct Inputs {
    /// A cell, and a row that adds to it.
    list: [[u16; 2]; MOST_INPUTS],
    count: usize,
    /// The empty cells of each column that has any.
    pub columns: ArrayVec<Range<usize>, { Game::MAX_SIDE }>,
}

impl Inputs {
    pub const NONE: Self = Self { list: [[0; 2]; MOST_INPUTS], count: 0, columns: ArrayVec::new_const() };

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.list[..self.count].iter().map(|&[cell, row]| (usize::from(cell) % BITS, usize::from(row)))
    }

    #[inline(always)]
    pub fn read(&mut self, geometry: &Geometry, node: &Node<u128>, question: Question) {
        let (list, mut count) = (&mut self.list, 0);
        // A stone's input is written too, and then overwritten. A branch would often be mispredicted.
        let mut add = |cell: usize, row: usize, is_kept: bool| {
            list[count % MOST_INPUTS] = [cell as u16, row as u16];
            count += usize::from(is_kept);
        };
        let last_side = if question.empty % 2 == 1 { node.mover } else { node.opponent() };
        let (sides, empty) =
            ([last_side ^ node.occupied, last_side], !node.occupied & geometry.cells::<u128>());
        let (mut kinds, mut first_rows) = ([0; BITS], [0_u16; BITS]);

        self.columns.clear();
        for lowest in (node.occupied.plus(geometry.bottom()) & empty).indices() {
            let (stones, first) = (lowest % geometry.stride, lowest as usize);
            let room = (geometry.stride - 1 - stones) as usize;
            self.columns.push(first..first + room);
            for gap in 0..room {
                let (cell, above) = ((first + gap) % BITS, room - 1 - gap);
                kinds[cell] = KINDS[1 + 2 * gap.min(3) + above % 2];
                first_rows[cell] = ((2 * gap.min(4) + above % 2) * TRIPLES) as u16;
                add(cell, FIRST_CELL_ROW + 64 * question.role() + 8 * gap.min(7) + above.min(7), true);
            }
            let top = u128::bit(lowest).down(1);
            let side = usize::from((top & last_side).any());
            let run = (sides[side].unbounded_shl(u128::BITS - lowest)).leading_ones() as usize;
            let spare = (run + room).saturating_sub(4).min(3);
            add(first, FIRST_RUN_ROW + 16 * side + 4 * run.min(3) + spare, run > 0 && run + room >= 4);
        }

        for (side, stones) in sides.map(OneLane::splat).into_iter().enumerate() {
            for step in geometry.steps() {
                let open = fours_along(stones | OneLane::splat(empty), step);
                // A line without a stone is open to both, and counts once.
                let mut firsts = if side == 0 { open } else { open & any_along(stones, step) }.lane(0);
                while firsts.any() {
                    let cells = [0, 1, 2, 3].map(|place| (firsts.first() + place * step) as usize % BITS);
                    let all: u16 = cells.iter().map(|&cell| kinds[cell]).sum();
                    for cell in cells {
                        let others = TRIPLE_NUMBERS[usize::from(all - kinds[cell]) % TRIPLE_NUMBERS.len()];
                        let row = side * SIDE_ROWS + usize::from(first_rows[cell]) + usize::from(others);
                        add(cell, row, kinds[cell] != 0);
                    }
                    firsts = firsts.without_first();
                }
            }
        }
        self.count = count;
    }
}
