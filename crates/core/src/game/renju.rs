//! Renju's forbidden moves, by the recursive rule of the Renju International Federation.

use std::fmt;

use super::cell::{Cell, DIRECTIONS};
use super::lines::Stones;
use super::player::Player;

const BLACK: Player = Player::X;
const FIVE: usize = 5;

/// Why Black may not play on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    Overline,
    DoubleFour,
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double four",
            Self::DoubleThree => "double three",
        })
    }
}

/// Judges a black stone on the empty `cell`. `stones` is left as it was.
pub(super) fn foul(stones: &mut Stones, cell: Cell) -> Option<Foul> {
    if stones.wins(BLACK, cell) {
        return None;
    }
    if DIRECTIONS.into_iter().any(|direction| stones.run(BLACK, cell, direction).length() > FIVE) {
        return Some(Foul::Overline);
    }
    with_black_stone(stones, cell, |stones| {
        if DIRECTIONS.into_iter().map(|direction| fours(stones, cell, direction)).sum::<usize>() >= 2 {
            Some(Foul::DoubleFour)
        } else {
            // Recursing only when two lines look like threes keeps crowded boards quick to judge.
            let shapes = DIRECTIONS.map(|direction| straight_four_points(stones, cell, direction));
            let doubled = shapes.iter().filter(|points| !points.is_empty()).count() >= 2
                && shapes.iter().filter(|points| points.iter().any(|&point| is_plain(stones, point))).count()
                    >= 2;
            doubled.then_some(Foul::DoubleThree)
        }
    })
}

fn with_black_stone<T>(stones: &mut Stones, cell: Cell, look: impl FnOnce(&mut Stones) -> T) -> T {
    stones.set(cell, Some(BLACK));
    let seen = look(stones);
    stones.set(cell, None);
    seen
}

/// Whether a black move on `point` is neither a five nor forbidden.
fn is_plain(stones: &mut Stones, point: Cell) -> bool {
    !stones.wins(BLACK, point) && foul(stones, point).is_none()
}

/// The empty points at either end of the run through `cell`: the only ones that lengthen it.
fn open_ends(stones: &Stones, cell: Cell, direction: (i32, i32)) -> Vec<Cell> {
    let run = stones.run(BLACK, cell, direction);
    let ends = [-run.behind - 1, run.ahead + 1].map(|distance| stones.game.step(cell, direction, distance));
    ends.into_iter().flatten().filter(|&end| stones.get(end).is_none()).collect()
}

fn five_points(stones: &Stones, cell: Cell, direction: (i32, i32)) -> usize {
    let ends = open_ends(stones, cell, direction);
    ends.into_iter().filter(|&end| stones.run(BLACK, end, direction).length() == FIVE).count()
}

fn is_straight_four(stones: &Stones, cell: Cell, direction: (i32, i32)) -> bool {
    stones.run(BLACK, cell, direction).length() == FIVE - 1 && five_points(stones, cell, direction) == 2
}

/// The fours through `cell` on one line. A straight four has two ways to five, yet is one set of stones.
fn fours(stones: &Stones, cell: Cell, direction: (i32, i32)) -> usize {
    if is_straight_four(stones, cell, direction) { 1 } else { five_points(stones, cell, direction) }
}

fn straight_four_points(stones: &mut Stones, cell: Cell, direction: (i32, i32)) -> Vec<Cell> {
    let mut ends = open_ends(stones, cell, direction);
    ends.retain(|&end| with_black_stone(stones, end, |stones| is_straight_four(stones, cell, direction)));
    ends
}

#[cfg(test)]
mod tests {
    use super::Foul::*;
    use super::*;
    use crate::game::rules::Game;

    fn cell(name: &str) -> Cell {
        let (column, rank) = Cell::split_name(name).unwrap();
        Cell::new(column, rank.unwrap() - 1).unwrap()
    }

    #[test]
    fn black_on_h8_is_judged_by_the_recursive_rule() {
        for (black, white, verdict) in [
            ("f8 i8 g7 j10", "", Some(DoubleThree)),
            ("f8 g8 h6 h7", "e8", None),
            ("f8 g8 h6 h7", "", Some(DoubleThree)),
            ("g8 i8 h6 h7", "e8 k8", None),
            ("d8 g8 i8 l8 h6 h7", "", None),
            ("e8 f8 g8 h6 h7", "", None),
            ("e8 f8 g8 h6 h7 i9 j10", "d8", Some(DoubleThree)),
            ("e8 f8 g8 h5 h6 h7", "d8 h4", Some(DoubleFour)),
            ("e8 g8 i8 k8", "", Some(DoubleFour)),
            ("e8 f8 i8 k8 l8", "", Some(DoubleFour)),
            ("d8 e8 f8 j8 k8 l8", "", Some(DoubleFour)),
            ("e8 f8 g8 j8 h5 h6 h7", "d8", None),
            ("e8 f8 g8 i8 j8", "", Some(Overline)),
            ("e8 f8 g8 i8 j8 h4 h5 h6 h7", "", None),
            ("f8 i8 h6 h7 g10 g11 g12", "", None),
            ("f8 i8 h6 h7 g9 g10 g11 g12", "", None),
            ("f8 i8 h6 h7 g10 g11 e6 f7", "", None),
            ("f8 i8 h6 h7 g10 g11 e6 f7 c9 d9 e9", "", Some(DoubleThree)),
        ] {
            let mut stones = Stones::new(Game::RENJU);
            for (names, player) in [(black, Player::X), (white, Player::O)] {
                names.split_whitespace().for_each(|name| stones.set(cell(name), Some(player)));
            }
            assert_eq!(foul(&mut stones, cell("h8")), verdict, "black {black}, white {white}");
        }
    }
}
