//! Every row, column and diagonal as a word, and what a stone would make on them.

use std::sync::Arc;

use super::pattern::BothShapes;
use super::shape::{CENTRE, Shape, bits};
use super::shape_table::{LineWord, MARGIN, ShapeTable};
use crate::bitboard::{Square, along, coordinates, square_of};
use crate::eval::{REACH, Stretch};
use crate::game::{Cell, Game};

#[derive(Clone)]
pub(super) struct LineWords {
    words: [[u64; 64]; 4],
    table: Arc<ShapeTable>,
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

    /// The four lines through `square`, as far as the network sees.
    pub fn stretches(&self, square: Square) -> [Stretch; 4] {
        let stretch = |direction| {
            let LineWord { word, place } = self.line(square, direction);
            let word = word.rotate_right(place - REACH as u32);
            [word as u32, (word >> 32) as u32]
        };
        [stretch(0), stretch(1), stretch(2), stretch(3)]
    }

    #[inline(always)]
    pub fn is_empty(&self, square: Square) -> bool {
        self.line(square, 0).empty_nearby(0) != 0
    }

    /// The numbers of the shapes at the empty `square`: X's in the low four bits, O's in the high four.
    #[inline(always)]
    pub fn shapes(&self, square: Square, direction: usize) -> u8 {
        self.table.shapes(self.line(square, direction))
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
        let mut empty = line.empty_nearby(reach);
        while empty != 0 {
            let distance = empty.trailing_zeros() as i32 - reach as i32;
            empty &= empty - 1;
            let there = LineWord { place: line.place.wrapping_add_signed(distance), ..line };
            visit(along(square, direction, distance), table.shapes(there));
        }
    }

    /// Calls `visit` as [`LineWords::for_each_neighbour`] does, with the direction too, but only for the cells whose
    /// forcing shapes the stone of `side` on `square` may have changed.
    #[inline(always)]
    pub fn for_each_disturbed(&self, side: usize, square: Square, mut visit: impl FnMut(Square, usize, u8)) {
        // All four lines share one loop, as its end is hard to predict.
        const LINE_BITS: u32 = 16;
        let (table, mut cells) = (&*self.table, 0);
        let lines = [self.line(square, 0), self.line(square, 1), self.line(square, 2), self.line(square, 3)];
        for line in lines.into_iter().rev() {
            cells = cells << LINE_BITS | table.disturbed(side, line);
        }
        for bit in bits(cells).map(u64::trailing_zeros) {
            let (direction, distance) =
                ((bit / LINE_BITS) as usize % 4, (bit % LINE_BITS) as i32 - MARGIN as i32);
            let there =
                LineWord { place: lines[direction].place.wrapping_add_signed(distance), ..lines[direction] };
            visit(along(square, direction, distance), direction, table.shapes(there));
        }
    }

    /// Once `side` has played `square`, along `direction`: the blocks of a four, or the four points of a three.
    #[inline(always)]
    pub fn gaps(
        &self,
        side: usize,
        square: Square,
        direction: usize,
    ) -> impl Iterator<Item = Square> + use<> {
        bits(self.table.gaps(side, self.line(square, direction)))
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
