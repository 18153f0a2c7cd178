//! Every row, column and diagonal as a word, and the table that reads shapes off them.
//!
//! The low half of a word has a bit for each X stone and the high half for each O stone. A cell off the
//! board has both. Each half starts with [`MARGIN`] such cells, which also close the other half's far end.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use super::pattern::BothShapes;
use super::shape::{CENTRE, LineView, Shape};
use crate::bitboard::{Square, along, coordinates, square_of};
use crate::eval::{REACH, Stretch};
use crate::game::{Cell, Game, Player, WinCondition};

/// The cells off the board at each end of a line. It is also the longest reach that [`ShapeTable`] holds, in a
/// million entries.
const MARGIN: u32 = 5;

/// The pattern table: the shapes of both sides, by the cells around a point. An entry is computed when it is
/// first needed, so starting the engine costs nothing.
pub(super) struct ShapeTable {
    conditions: [WinCondition; 2],
    /// How far away a stone can change a cell's shape.
    pub reach: u32,
    /// As [`LineWords::shapes`], inverted so that zero means unknown. Empty if `reach` is too long.
    known: Box<[AtomicU8]>,
}

impl ShapeTable {
    pub fn new(game: Game) -> Self {
        let reach = game.k() as u32 - u32::from(game.has_plain_lines());
        let size = if reach <= MARGIN { 1 << (4 * reach) } else { 0 };
        let conditions = [Player::X, Player::O].map(|player| game.win_condition(player));
        Self { conditions, reach, known: std::iter::repeat_with(AtomicU8::default).take(size).collect() }
    }
}

/// The shapes of every line, for the trainer: X's in the low four bits, and O's in the high. A line's number has a
/// bit for each of the five cells before the point and the five after it: first X's ten bits, and then O's.
pub fn line_shapes(game: Game) -> Vec<u8> {
    let (table, side) = (ShapeTable::new(game), (1 << MARGIN) - 1);
    let spread = |cells: u64| cells & side | (cells >> MARGIN & side) << (MARGIN + 1);
    let line =
        |number| LineWord { word: spread(number) | spread(number >> (2 * MARGIN)) << 32, place: MARGIN };
    (0..1 << (4 * MARGIN)).map(|number| table.shapes(line(number), &table.known, table.reach)).collect()
}

#[derive(Clone)]
pub(super) struct LineWords {
    words: [[u64; 64]; 4],
    table: Arc<ShapeTable>,
}

/// One line, and a place on it.
#[derive(Clone, Copy)]
pub(super) struct LineWord {
    word: u64,
    place: u32,
}

impl LineWord {
    /// The empty cells within `reach` of the place, itself included, as bits from `place - reach` up.
    fn empty_nearby(self, reach: u32) -> u64 {
        let empty = u64::from(!(self.word | self.word >> 32) as u32);
        (empty << reach) >> self.place & ((2 << (2 * reach)) - 1)
    }

    fn view(self, side: usize) -> LineView {
        let clear = [self.word as u32, (self.word >> 32) as u32]
            .map(|half| u64::from(!half) << (CENTRE - self.place));
        let (not_own, not_enemy) = (clear[side], clear[side ^ 1]);
        LineView { own: !not_own & not_enemy, enemy: not_own & !not_enemy, wall: !not_own & !not_enemy }
    }
}

impl LineWords {
    pub fn new(game: Game, table: Arc<ShapeTable>) -> Self {
        let mut lines = Self { words: [[u64::MAX; 64]; 4], table };
        for square in game.cells().map(square_of) {
            lines.toggle(0, square);
            lines.toggle(1, square);
        }
        lines
    }

    /// Puts a stone of `side` on the empty `square`, or takes it off again.
    pub fn toggle(&mut self, side: usize, square: Square) {
        for direction in 0..4 {
            let (line, place) = locate(square, direction);
            self.words[direction][line] ^= 1 << (place + 32 * side as u32);
        }
    }

    fn line(&self, square: Square, direction: usize) -> LineWord {
        let (line, place) = locate(square, direction);
        LineWord { word: self.words[direction][line], place }
    }

    #[inline(always)]
    pub fn words_through(&self, square: Square) -> [u64; 4] {
        [
            self.line(square, 0).word,
            self.line(square, 1).word,
            self.line(square, 2).word,
            self.line(square, 3).word,
        ]
    }

    /// The stones of `side` on `square` and up to [`MARGIN`] cells from it, along `direction`.
    #[inline(always)]
    pub fn stones_near(&self, side: usize, square: Square, direction: usize) -> u32 {
        let own = self.line(square, direction).view(side).own;
        (own >> (CENTRE - MARGIN) & ((2 << (2 * MARGIN)) - 1)).count_ones()
    }

    /// The four lines through `square`, as far as the network sees.
    pub fn stretches(&self, square: Square) -> [Stretch; 4] {
        let stretch = |direction| {
            let LineWord { word, place } = self.line(square, direction);
            let word = word.rotate_right(place - REACH as u32);
            [word as u32, (word >> 32) as u32]
        };
        [stretch(0), stretch(1), stretch(2), stretch(3)]
    }

    /// The numbers of the shapes at the empty `square`: X's in the low four bits, O's in the high four.
    #[inline(always)]
    fn shapes(&self, square: Square, direction: usize) -> u8 {
        self.table.shapes(self.line(square, direction), &self.table.known, self.table.reach)
    }

    /// The shapes of the empty `square` on all its lines.
    #[inline(always)]
    pub fn all_shapes(&self, square: Square) -> BothShapes {
        let mut all = BothShapes::NONE;
        for direction in 0..4 {
            all = all.with(direction, self.shapes(square, direction));
        }
        all
    }

    /// Calls `visit` with each empty cell whose shapes along `direction` depend on `square`, and those shapes.
    #[inline(always)]
    pub fn for_each_neighbour(&self, square: Square, direction: usize, mut visit: impl FnMut(Square, u8)) {
        let (line, table, reach) = (self.line(square, direction), &*self.table, self.table.reach);
        let (known, mut empty) = (&*table.known, line.empty_nearby(reach));
        while empty != 0 {
            let distance = empty.trailing_zeros() as i32 - reach as i32;
            empty &= empty - 1;
            let there = LineWord { place: line.place.wrapping_add_signed(distance), ..line };
            visit(along(square, direction, distance), table.shapes(there, known, reach));
        }
    }

    /// The cells along `direction` that would make five once `side` has played `square`.
    pub fn five_points(&self, side: usize, square: Square, direction: usize) -> impl Iterator<Item = Square> {
        let points = self.table.conditions[side].five_points(self.line(square, direction).view(side));
        super::shape::bits(points)
            .map(move |point| along(square, direction, point.trailing_zeros() as i32 - CENTRE as i32))
    }

    /// The empty cells at the ends of the run that a stone of `side` on `square` is, or would be, part of.
    pub fn open_ends(
        &self,
        side: usize,
        square: Square,
        direction: usize,
    ) -> impl Iterator<Item = Square> + use<> {
        let view = self.line(square, direction).view(side);
        let is_empty =
            move |&distance: &i32| (view.enemy | view.wall) >> CENTRE.wrapping_add_signed(distance) & 1 == 0;
        view.run_ends().into_iter().filter(is_empty).map(move |distance| along(square, direction, distance))
    }

    /// Renju's recursive rule, for Black on the empty `square`. The stones end up as they were.
    pub fn is_forbidden(&mut self, square: Square) -> bool {
        self.judge_foul(square, &mut |_| {})
    }

    /// As [`LineWords::is_forbidden`]. `note` gets each point whose lines the answer depends on.
    pub fn judge_foul(&mut self, square: Square, note: &mut impl FnMut(Square)) -> bool {
        note(square);
        let shapes = self.black_shapes(square);
        let count = |kind: fn(Shape) -> bool| shapes.into_iter().filter(|&shape| kind(shape)).count();
        if shapes.contains(&Shape::Five) {
            return false;
        }
        if shapes.contains(&Shape::Foul) || count(Shape::is_four) >= 2 {
            return true;
        }
        if count(Shape::is_open_three) < 2 {
            return false;
        }
        self.toggle(0, square);
        let threes = (0..4)
            .filter(|&line| shapes[line].is_open_three() && self.is_real_three(square, line, note))
            .count();
        self.toggle(0, square);
        threes >= 2
    }

    fn is_real_three(&mut self, square: Square, direction: usize, note: &mut impl FnMut(Square)) -> bool {
        self.open_ends(0, square, direction).any(|end| {
            note(end);
            let shapes = self.black_shapes(end);
            shapes[direction] == Shape::OpenFour
                && !shapes.contains(&Shape::Five)
                && !self.judge_foul(end, note)
        })
    }

    #[inline(always)]
    fn black_shapes(&self, square: Square) -> [Shape; 4] {
        let shapes = self.all_shapes(square).of(0);
        [shapes.along(0), shapes.along(1), shapes.along(2), shapes.along(3)]
    }
}

impl ShapeTable {
    /// `known` and `reach` are its own, passed in to stay in registers.
    #[inline(always)]
    fn shapes(&self, line: LineWord, known: &[AtomicU8], reach: u32) -> u8 {
        if reach > MARGIN {
            return self.work_out(line);
        }
        // Both halves at once: the cells before the place, then those after it.
        let around = line.word.rotate_right(line.place - reach);
        let side = ((1_u64 << reach) - 1) * (1 << 32 | 1);
        let packed = around & side | around >> 1 & side << reach;
        let slot = &known[(packed | packed >> (32 - 2 * reach)) as u32 as usize];
        match slot.load(Ordering::Relaxed) {
            0 => {
                let shapes = self.work_out(line);
                slot.store(!shapes, Ordering::Relaxed);
                shapes
            }
            inverted => !inverted,
        }
    }

    #[cold]
    #[inline(never)]
    fn work_out(&self, line: LineWord) -> u8 {
        let [x, o] = [0, 1].map(|side| self.conditions[side].shape(line.view(side)) as u8);
        x | o << 4
    }
}

/// The line through `square` in `direction`, and the bit of `square` in its low half.
#[inline(always)]
pub(super) fn locate(square: Square, direction: usize) -> (usize, u32) {
    let (column, row) = coordinates(square);
    let (line, place) = match direction {
        0 => (row, column),
        1 => (column, row),
        2 => (column + Game::MAX_SIDE - row, column),
        _ => (column + row, column),
    };
    (line % 64, place as u32 + MARGIN)
}

/// The reverse of [`locate`].
#[inline(always)]
pub(super) fn square_at(direction: usize, line: usize, place: u32) -> Square {
    let place = (place - MARGIN) as usize;
    let (column, row) = match direction {
        0 => (place, line),
        1 => (line, place),
        2 => (place, place + Game::MAX_SIDE - line),
        _ => (place, line - place),
    };
    square_of(Cell::new(column, row).expect("the place is on the board"))
}
