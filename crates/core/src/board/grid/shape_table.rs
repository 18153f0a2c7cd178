//! The table that reads shapes off a line.
//!
//! The cells on either side of a point are an *arm*. Nothing matters beyond the edge, or beyond the first stone of a second
//! colour, so few arms differ, and the usual pairs of them stay in the fastest cache.

use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use super::shape::{CENTRE, LineView};
use crate::game::{Game, Player, WinCondition};

/// The cells off the board at each end of a line. It is also the longest reach that [`ShapeTable`] holds.
pub(super) const MARGIN: u32 = 5;

/// An arm has [`MARGIN`] bits for X's stones, and above them as many for O's.
const ARMS: usize = 1 << (2 * MARGIN);
/// The bits of a set of cells in the table: a point and its arms.
const SPAN: u32 = 2 * MARGIN + 1;
const SLOTS: usize = 1 << 16;

/// One line, and a place on it.
///
/// The low half of the word has a bit for each X stone and the high half for each O stone. A cell off the
/// board has both. Each half starts with [`MARGIN`] such cells, which also close the other half's far end.
#[derive(Clone, Copy)]
pub(super) struct LineWord {
    pub word: u64,
    pub place: u32,
}

impl LineWord {
    /// The empty cells within `reach` of the place, itself included, as bits from `place - reach` up.
    pub fn empty_nearby(self, reach: u32) -> u64 {
        let empty = u64::from(!(self.word | self.word >> 32) as u32);
        (empty << reach) >> self.place & ((2 << (2 * reach)) - 1)
    }

    pub fn view(self, side: usize) -> LineView {
        let clear = [self.word as u32, (self.word >> 32) as u32]
            .map(|half| u64::from(!half) << (CENTRE - self.place));
        let (not_own, not_enemy) = (clear[side], clear[side ^ 1]);
        LineView { own: !not_own & not_enemy, enemy: not_own & !not_enemy, wall: !not_own & !not_enemy }
    }

    /// The arms before the place and after it.
    #[inline(always)]
    fn arms(self) -> [usize; 2] {
        const ARM: u64 = ((1 << MARGIN) - 1) * (1 << 32 | 1);
        let around = self.word.rotate_right(self.place - MARGIN);
        let packed = |halves: u64| (halves | halves >> (32 - MARGIN)) as usize % ARMS;
        [packed(around & ARM), packed(around >> (MARGIN + 1) & ARM)]
    }
}

/// What a stone of either side would make, by the arms of its cell. An entry is computed when it is first needed, so
/// starting the engine costs nothing.
pub(super) struct ShapeTable {
    conditions: [WinCondition; 2],
    /// How far away a stone can change a cell's shape.
    pub reach: u32,
    /// By an arm before a point, and by one after it: its number among those that differ.
    numbers: [[u8; ARMS]; 2],
    /// By two such numbers, and inverted so that zero is unknown. All stay so if `reach` is too long.
    shapes: Box<[AtomicU8; SLOTS]>,
    /// Likewise: the gaps of X and of O, and then the cells that a stone of each disturbs.
    cells: Box<[AtomicU64; SLOTS]>,
}

impl ShapeTable {
    pub fn new(game: Game) -> Self {
        let reach = game.k() as u32 - u32::from(game.has_plain_lines());
        let seen: [u16; ARMS] = from_fn(|arm| trimmed(arm as u16, reach.min(MARGIN)));
        // The emptiest arms are the usual ones, so they get neighbouring entries.
        let mut kinds = seen.to_vec();
        kinds.sort_unstable_by_key(|&arm| (arm.count_ones(), arm));
        kinds.dedup();
        let after = seen.map(|arm| kinds.iter().position(|&kind| kind == arm).expect("it is listed") as u8);
        let mirrored = |cells: usize| cells.reverse_bits() >> (usize::BITS - MARGIN);
        let before = from_fn(|arm| after[mirrored(arm) | mirrored(arm >> MARGIN) << MARGIN]);
        Self {
            conditions: [Player::X, Player::O].map(|player| game.win_condition(player)),
            reach,
            numbers: [before, after],
            shapes: bytemuck::zeroed_box(),
            cells: bytemuck::zeroed_box(),
        }
    }

    /// The numbers of the shapes at the place: X's in the low four bits, O's in the high four.
    #[inline(always)]
    pub fn shapes(&self, line: LineWord) -> u8 {
        let slot = &self.shapes[self.slot(line)];
        match slot.load(Relaxed) {
            0 => self.work_out_shapes(line, slot),
            inverted => !inverted,
        }
    }

    /// As [`WinCondition::gaps`].
    #[inline(always)]
    pub fn gaps(&self, side: usize, line: LineWord) -> u64 {
        if self.reach > MARGIN {
            return self.conditions[side].gaps(line.view(side));
        }
        self.cell_set(side, line) << (CENTRE - MARGIN)
    }

    /// The cells whose [forcing](super::shape::Shape::forcing) shapes a stone of `side` may change, as bits from
    /// [`MARGIN`] before the place. The reach must be no longer than that.
    #[inline(always)]
    pub fn disturbed(&self, side: usize, line: LineWord) -> u64 {
        self.cell_set(2 + side, line)
    }

    #[inline(always)]
    fn cell_set(&self, number: usize, line: LineWord) -> u64 {
        let slot = &self.cells[self.slot(line)];
        let sets = match slot.load(Relaxed) {
            0 => self.work_out_cells(line, slot),
            inverted => !inverted,
        };
        sets >> (SPAN * number as u32) & ((1 << SPAN) - 1)
    }

    #[inline(always)]
    fn slot(&self, line: LineWord) -> usize {
        let [before, after] = line.arms();
        usize::from(self.numbers[0][before]) << 8 | usize::from(self.numbers[1][after])
    }

    #[cold]
    #[inline(never)]
    fn work_out_shapes(&self, line: LineWord, slot: &AtomicU8) -> u8 {
        let [x, o] = [0, 1].map(|side| self.conditions[side].shape(line.view(side)) as u8);
        if self.reach <= MARGIN {
            slot.store(!(x | o << 4), Relaxed);
        }
        x | o << 4
    }

    #[cold]
    #[inline(never)]
    fn work_out_cells(&self, line: LineWord, slot: &AtomicU64) -> u64 {
        // The stone may be there already.
        let line = LineWord { word: line.word & !((1 << 32 | 1) << line.place), ..line };
        let gaps = |side: usize| self.conditions[side].gaps(line.view(side));
        let of_side = |side: usize, is_own| self.conditions[side].disturbed(line.view(side), is_own);
        let disturbed = |mover: usize| of_side(mover, true) | of_side(mover ^ 1, false);
        let sets = [disturbed(1), disturbed(0), gaps(1), gaps(0)];
        let sets = sets.into_iter().fold(0, |sets, set| sets << SPAN | set >> (CENTRE - MARGIN));
        slot.store(!sets, Relaxed);
        sets
    }
}

/// `arm`, with its nearest cell lowest, less the stones that cannot matter.
fn trimmed(arm: u16, reach: u32) -> u16 {
    const BOTH: u16 = 1 << MARGIN | 1;
    let (mut far, mut colours) = (0, 0);
    while far < reach && colours != BOTH {
        colours |= arm >> far & BOTH;
        far += 1;
    }
    arm & (BOTH * ((1 << far) - 1))
}

/// The shapes of every line, for the trainer: X's in the low four bits, and O's in the high. A line's number has a
/// bit for each of the five cells before the point and the five after it: first X's ten bits, and then O's.
pub fn line_shapes(game: Game) -> Vec<u8> {
    let table = ShapeTable::new(game);
    (0..1 << (4 * MARGIN)).map(|number| table.shapes(numbered_line(number))).collect()
}

fn numbered_line(number: u64) -> LineWord {
    const ARM: u64 = (1 << MARGIN) - 1;
    let spread = |cells: u64| cells & ARM | (cells >> MARGIN & ARM) << (MARGIN + 1);
    LineWord { word: spread(number) | spread(number >> (2 * MARGIN)) << 32, place: MARGIN }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn lines_that_share_an_entry_have_the_same_shapes_and_gaps() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let rules =
            ["", "rule exact", "rule caro", "rule caro-exact", "k 3 rule caro", "k 6", "k 6 rule exact"];
        for game in rules.map(|rule| format!("gomoku {rule}")).into_iter().chain(["renju".into()]) {
            let table = ShapeTable::new(game.parse().unwrap());
            for _ in 0..20_000 {
                let line = numbered_line(random.random::<u64>() & random.random::<u64>());
                for (side, condition) in table.conditions.into_iter().enumerate() {
                    let view = line.view(side);
                    assert_eq!(
                        (table.shapes(line) >> (4 * side) & 15, table.gaps(side, line)),
                        (condition.shape(view) as u8, condition.gaps(view)),
                        "{game}: {view:x?}"
                    );
                }
            }
        }
    }
}
