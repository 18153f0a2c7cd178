//! What the threats on a grid decide, and which replies they leave. All of it is sound: mates rest on it.

use super::Grid;
use super::pattern::ThreatClass;
use super::shape::Shape;
use crate::bitboard::{Square, SquareSet};
use crate::board::traits::Verdict;

/// The cells that one stone can make suspects.
pub(super) const CELLS_IN_REACH: u32 = 40;

impl Grid {
    pub(super) fn has(&self, side: usize, class: ThreatClass) -> bool {
        self.now.classes[side][class as usize] > 0
    }

    /// The cells of `class`, which is a four or better.
    fn squares_of_class(&self, side: usize, class: ThreatClass) -> impl Iterator<Item = Square> {
        self.now.fours[side].iter().filter(move |&square| self.class(side, square) == class)
    }

    fn first_of_class(&self, side: usize, class: ThreatClass) -> Square {
        self.squares_of_class(side, class).next().expect("the counts agree with the cells")
    }

    /// Whether an open four always wins. In Renju the game ends early if only forbidden moves are left.
    fn open_fours_win(&self) -> bool {
        const MOVES_BEFORE_THE_FIVE: u32 = 3;
        !self.tables.game.has_fouls() || self.now.empty_count > self.now.suspect_count + MOVES_BEFORE_THE_FIVE
    }

    /// Whether the mover faces two five points. That is no loss in caro, where one stone can spoil both.
    pub(super) fn faces_double_four(&self) -> bool {
        self.now.classes[self.side ^ 1][ThreatClass::Five as usize] > 1
            && !self.tables.game.has_shut_in_lines()
    }

    pub(super) fn is_forbidden(&self, square: Square) -> bool {
        let (_, is_suspect) = self.tables.patterns[self.side].threat(self.shapes(self.side, square));
        is_suspect && self.lines.borrow_mut().is_forbidden(square)
    }

    /// Whether White is to move in Renju, with at most `spare` empty cells that are not suspects.
    pub(super) fn may_stall_black(&self, spare: u32) -> bool {
        self.now.empty_count <= self.now.suspect_count + spare
            && self.side == 1
            && self.tables.game.has_fouls()
    }

    /// Whether White's move leaves him a five point, and Black only forbidden moves. That wins at once.
    pub(super) fn stalls_black(&self, square: Square) -> bool {
        if !self.may_stall_black(1) || !(self.now.fours[1].contains(square) || self.has(1, ThreatClass::Five))
        {
            return false;
        }
        let mut lines = self.lines.borrow_mut();
        lines.toggle(1, square);
        let is_stuck = self.empty.iter().all(|other| other == square || lines.is_forbidden(other));
        lines.toggle(1, square);
        is_stuck
    }

    pub(super) fn decide(&self) -> Option<Verdict> {
        let (us, them) = (self.side, self.side ^ 1);
        let win = |plies, class| Some(Verdict::Win { plies, by: self.first_of_class(us, class) });
        if self.has(us, ThreatClass::Five) {
            return win(1, ThreatClass::Five);
        }
        if self.may_stall_black(1)
            && let Some(by) = self.now.fours[us].iter().find(|&four| self.stalls_black(four))
        {
            return Some(Verdict::Win { plies: 1, by });
        }
        if self.now.empty_count <= self.now.suspect_count
            && self.empty.iter().all(|square| self.is_forbidden(square))
        {
            return Some(Verdict::Draw);
        }
        if self.has(us, ThreatClass::OpenFour) && !self.has(them, ThreatClass::Five) && self.open_fours_win()
        {
            return win(3, ThreatClass::OpenFour);
        }
        (self.faces_double_four() && self.open_fours_win()).then_some(Verdict::Loss { plies: 2 })
    }

    /// Under a threat: the only cells that may help, and the plies within which any other move loses.
    pub(super) fn defences(&self) -> Option<(SquareSet, u32)> {
        let them = self.side ^ 1;
        if self.has(them, ThreatClass::Five) {
            Some((self.blocks(self.first_of_class(them, ThreatClass::Five)), 2))
        } else if self.has(them, ThreatClass::OpenFour) && self.open_threes_force() {
            let spoilers =
                self.squares_of_class(them, ThreatClass::OpenFour).map(|point| self.spoilers(point));
            Some((spoilers.fold(self.empty, |common, next| common & next) | self.now.fours[self.side], 4))
        } else {
            None
        }
    }

    /// Whether an open three must be answered. On a nearly full Renju board it need not: Black's next stone may
    /// make all his other moves forbidden, which is a draw.
    fn open_threes_force(&self) -> bool {
        let can_stall = self.tables.game.has_fouls() && self.side == 0;
        self.open_fours_win()
            && !(can_stall && self.now.empty_count <= self.now.suspect_count + CELLS_IN_REACH + 2)
    }

    fn blocks(&self, five_point: Square) -> SquareSet {
        let mut blocks = SquareSet::from_iter([five_point]);
        if self.tables.game.has_shut_in_lines() {
            let them = self.side ^ 1;
            for direction in (0..4).filter(|&line| self.shapes(them, five_point).along(line) == Shape::Five) {
                self.lines.borrow().open_ends(them, five_point, direction).for_each(|end| blocks.insert(end));
            }
        }
        blocks
    }

    /// The cells that the opponent may need empty to win by an open four on `point`.
    fn spoilers(&self, point: Square) -> SquareSet {
        let (them, lines) = (self.side ^ 1, self.lines.borrow());
        let fours = (0..4).filter(|&direction| self.shapes(them, point).along(direction).is_four());
        if self.tables.game.has_shut_in_lines() {
            // A stone beyond a five point may help to shut it in.
            let mut near = SquareSet::default();
            fours.for_each(|direction| {
                lines.for_each_neighbour(point, direction, |cell, _| near.insert(cell))
            });
            return near;
        }
        fours.flat_map(|direction| lines.gaps(them, point, direction)).chain([point]).collect()
    }
}
