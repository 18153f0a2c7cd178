//! Which moves catch the eye, with no looking ahead: those that lengthen a line of ours or spoil one of theirs.

use rand::{Rng, RngExt};

use crate::game::{Cell, DIRECTIONS, Move, Position};

/// A line is this many times as striking for each stone in it.
const GROWTH: f64 = 4.0;
/// People think more of their own plans than of the opponent's.
const DEFENCE: f64 = 0.7;
/// A line that lacks one stone outshines any number of lesser ones.
const URGENCY: f64 = 1000.0;
/// How far the same move's appeal varies from game to game.
const WHIM: f64 = 0.15;

/// The legal moves, the most striking first.
pub(crate) fn by_appeal(position: &Position, random: &mut impl Rng) -> Vec<Move> {
    let rate =
        |played: Move| (appeal(position, played.cell()) * (1.0 + random.random_range(-WHIM..WHIM)), played);
    let mut rated: Vec<(f64, Move)> = position.legal_moves().into_iter().map(rate).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().map(|(_, played)| played).collect()
}

fn appeal(position: &Position, cell: Cell) -> f64 {
    let game = position.game();
    let k = game.k() as i32;
    let worth = |stones: i32| GROWTH.powi(stones) * if stones == k - 1 { URGENCY } else { 1.0 };
    let line_worth = |direction, first: i32| {
        let (mut ours, mut theirs) = (0, 0);
        for distance in first..first + k {
            match position.stone(game.step(cell, direction, distance)?) {
                Some(player) if player == position.to_move() => ours += 1,
                Some(_) => theirs += 1,
                None => {}
            }
        }
        match (ours, theirs) {
            (_, 0) => Some(worth(ours)),
            (0, _) => Some(DEFENCE * worth(theirs)),
            _ => None,
        }
    };
    let lines = DIRECTIONS.into_iter().flat_map(|direction| (1 - k..=0).map(move |first| (direction, first)));
    lines.filter_map(|(direction, first)| line_worth(direction, first)).sum()
}
