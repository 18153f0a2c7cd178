//! The reflections and turns that map a board onto itself.

use std::collections::HashSet;
use std::ops::Range;

use super::cell::Cell;
use super::moves::Move;
use super::position::Position;
use super::rules::Game;

impl Game {
    /// Their numbers, whose bits say: mirror the columns, mirror the rows, and swap the two. 0 changes nothing.
    pub(crate) fn symmetries(self) -> Range<u8> {
        match self.has_gravity() {
            true => 0..2,
            false if self.width() == self.height() => 0..8,
            false => 0..4,
        }
    }

    /// Where one of [`Game::symmetries`] takes `cell`.
    pub(crate) fn image(self, symmetry: u8, cell: Cell) -> Cell {
        let column = if symmetry & 1 == 0 { cell.column() } else { self.width() - 1 - cell.column() };
        let row = if symmetry & 2 == 0 { cell.row() } else { self.height() - 1 - cell.row() };
        if symmetry & 4 == 0 { self.cell(column, row) } else { self.cell(row, column) }
            .expect("the board maps onto itself")
    }
}

impl Position {
    /// The same game with left and right exchanged, moves included.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        self.image(1)
    }

    /// The same game turned clockwise by so many quarters, moves included. `None` if that is not the same board: with
    /// gravity, or by an odd number if it is not square.
    pub fn rotated(&self, quarters: i32) -> Option<Self> {
        let symmetry = [0, 5, 3, 6][quarters.rem_euclid(4) as usize];
        self.game().symmetries().contains(&symmetry).then(|| self.image(symmetry))
    }

    /// Its image under each symmetry of the board, itself first: two with gravity, else four, or eight on a square.
    pub fn images(&self) -> Vec<Self> {
        self.game().symmetries().map(|symmetry| self.image(symmetry)).collect()
    }

    /// The legal moves, with only the first of those that are mirror images of each other.
    pub fn distinct_moves(&self) -> Vec<Move> {
        let game = self.game();
        let is_own = |&symmetry: &u8| {
            game.cells().all(|cell| self.stone(cell) == self.stone(game.image(symmetry, cell)))
        };
        let (own, mut covered) = (game.symmetries().filter(is_own).collect::<Vec<_>>(), HashSet::new());
        let mut moves = self.legal_moves();
        moves.retain(|played| {
            let is_new = !covered.contains(&played.cell());
            covered.extend(own.iter().map(|&symmetry| game.image(symmetry, played.cell())));
            is_new
        });
        moves
    }

    fn image(&self, symmetry: u8) -> Self {
        let (game, start) = (self.game(), self.start());
        let stones = game.cells().filter_map(|cell| Some((game.image(symmetry, cell), start.stone(cell)?)));
        let mut image =
            Self::from_any_stones(game, stones, start.to_move()).expect("the rules are symmetric");
        for played in self.history() {
            let cell = if played.is_pass() { played.cell() } else { game.image(symmetry, played.cell()) };
            image.push(Move::new(game, cell)).expect("the rules are symmetric");
        }
        image
    }
}

#[cfg(test)]
mod tests {
    use crate::game::testing::{position, random_games};

    use super::*;

    #[test]
    fn a_quarter_turn_is_clockwise() {
        let start = position("tictactoe", "a3 b3");
        assert_eq!(start.rotated(1), Some(position("tictactoe", "c3 c2")));
        assert_eq!((start.rotated(-1), start.mirrored()), (start.rotated(3), position("tictactoe", "c3 b3")));
        assert_eq!(start.rotated(1).unwrap().rotated(2), start.rotated(3));
        assert_eq!(
            (position("connect4", "0").rotated(2), position("tictactoe 4x3", "").rotated(1)),
            (None, None)
        );
    }

    #[test]
    fn distinct_moves_reach_every_position_under_symmetry() {
        assert_eq!(
            ["connect4", "tictactoe", "renju"].map(|game| position(game, "").distinct_moves().len()),
            [4, 3, 36]
        );
        for start in
            ["tictactoe", "tictactoe 4x3", "connect4 5x4"].into_iter().flat_map(|game| random_games(game, 9))
        {
            let keys = |moves: Vec<Move>| -> HashSet<_> {
                moves.into_iter().map(|played| start.play(played).unwrap().canonical_key()).collect()
            };
            assert_eq!(keys(start.distinct_moves()), keys(start.legal_moves()), "{start}");
            assert!(start.images().iter().all(|image| image.canonical_key() == start.canonical_key()));
        }
    }
}
