//! A quick guess at a victory by continuous fours (VCF). Nearly all searches for one fail, so this one puts its stones
//! on the lines alone, and keeps nothing else up to date. The caller must check a win: it knows only one block for
//! each four, and nothing of a Renju board that fills up.

use arrayvec::ArrayVec;

use super::Grid;
use super::lines::LineWords;
use super::pattern::{Shapes, ThreatClass};
use super::shape::Shape;
use super::tables::GridTables;
use crate::bitboard::{Square, share_a_line};
use crate::board::traits::VcfGuess;

/// It gives up after so many fours, since it cannot be stopped.
const MOST_NODES: u32 = 400;

struct ChainSearch<'a> {
    tables: &'a GridTables,
    lines: &'a mut LineWords,
    side: usize,
    /// The cells that have made a four for the attacker at some time on the way here.
    points: ArrayVec<Square, 64>,
    nodes: u32,
}

impl Grid {
    pub(super) fn search_chains(&self, previous: Option<Square>) -> VcfGuess {
        let (tables, lines, side) = (&*self.tables, &mut *self.lines.borrow_mut(), self.side);
        let mut search = ChainSearch { tables, lines, side, points: ArrayVec::new(), nodes: 0 };
        self.now.fours[side].iter().for_each(|point| search.note(point));
        VcfGuess { first: search.attack(previous), nodes: search.nodes }
    }
}

impl ChainSearch<'_> {
    /// The first four of a win. Fours that build no other line, or share no line with the last one, are skipped: they
    /// rarely help, and multiply the orders of moves.
    fn attack(&mut self, previous: Option<Square>) -> Option<Square> {
        let game = self.tables.game;
        // A four that builds nothing may still force Black into a foul.
        let may_be_idle = game.has_fouls() && self.side == 1 && previous.is_none();
        let least = if may_be_idle { ThreatClass::Four } else { ThreatClass::FourPlus };
        let mut fours = ArrayVec::<(Square, Shapes), 64>::new();
        for &point in self.points.iter().rev() {
            if previous.is_none_or(|last| share_a_line(last, point, game.k())) && self.lines.is_empty(point) {
                let shapes = self.lines.all_shapes(point).of(self.side);
                let class = self.tables.patterns[self.side].threat(shapes).0;
                if class >= ThreatClass::OpenFour {
                    return Some(point);
                }
                if class >= least {
                    fours.push((point, shapes));
                }
                if class == ThreatClass::FourThree {
                    let last = fours.len() - 1;
                    fours.swap(0, last);
                }
            }
        }
        fours.iter().find(|&&(four, shapes)| self.wins_by(four, shapes, Some(four))).map(|&(four, _)| four)
    }

    /// Whether `four` wins, which makes `shapes`. The next four must share a line with `link`.
    fn wins_by(&mut self, four: Square, shapes: Shapes, link: Option<Square>) -> bool {
        if self.nodes == MOST_NODES || self.is_forbidden(self.side, four, shapes) {
            return false;
        }
        self.nodes += 1;
        let Some(block) = self.only_five_point(self.side, four, shapes) else { return true };
        let known = self.points.len();
        for direction in 0..4 {
            if (Shape::Three..Shape::Four).contains(&shapes.along(direction)) {
                self.lines.gaps(self.side, four, direction).for_each(|point| self.note(point));
            }
        }
        self.lines.toggle(self.side, four);
        let wins = self.wins_against(block, link);
        self.lines.toggle(self.side, four);
        self.points.truncate(known);
        wins
    }

    fn wins_against(&mut self, block: Square, link: Option<Square>) -> bool {
        let them = self.side ^ 1;
        let shapes = self.lines.all_shapes(block).of(them);
        if self.is_forbidden(them, block, shapes) {
            return true;
        }
        self.lines.toggle(them, block);
        let wins = if (0..4).all(|direction| shapes.along(direction) < Shape::Four) {
            self.attack(link).is_some()
        } else {
            // The block is a four too, and only a four that blocks it will do. The chain then goes on anywhere.
            self.only_five_point(them, block, shapes).is_some_and(|forced| {
                let shapes = self.lines.all_shapes(forced).of(self.side);
                (0..4).any(|direction| shapes.along(direction).is_four())
                    && self.wins_by(forced, shapes, None)
            })
        };
        self.lines.toggle(them, block);
        wins
    }

    /// The five point that `four` makes, unless there are more.
    fn only_five_point(&self, side: usize, four: Square, shapes: Shapes) -> Option<Square> {
        let mut lines = (0..4).filter(|&direction| shapes.along(direction) >= Shape::Four);
        let direction =
            lines.next().filter(|&line| shapes.along(line) == Shape::Four && lines.next().is_none());
        self.lines.gaps(side, four, direction?).next()
    }

    fn is_forbidden(&mut self, side: usize, square: Square, shapes: Shapes) -> bool {
        self.tables.patterns[side].threat(shapes).1 && self.lines.is_forbidden(square)
    }

    /// With no more room, a win may be missed.
    fn note(&mut self, point: Square) {
        let _ = self.points.try_push(point);
    }
}
