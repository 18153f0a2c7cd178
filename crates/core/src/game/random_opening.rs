//! Random openings, for matches and self-play.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::cell::Cell;
use super::moves::Move;
use super::position::Position;
use super::rules::Game;

/// A position after `plies` random moves, or fewer where every move would end the game.
///
/// Without gravity the stones share a square `patch`, anywhere on the board. Scattered stones favour X far more.
pub fn random_opening(game: Game, plies: usize, patch: usize, random: &mut impl Rng) -> Position {
    let patch = if game.has_gravity() { Game::MAX_SIDE } else { patch };
    let [columns, rows] = [game.width(), game.height()].map(|side| {
        let first = random.random_range(0..=side.saturating_sub(patch));
        first..first + patch
    });
    let is_inside = |cell: &Cell| columns.contains(&cell.column()) && rows.contains(&cell.row());
    let mut cells: Vec<Cell> = game.cells().filter(is_inside).collect();
    let mut position = Position::new(game);
    for _ in 0..plies {
        cells.shuffle(random);
        let mut children = cells.iter().filter_map(|&cell| position.play(Move::new(game, cell)).ok());
        let Some(child) = children.find(|child| child.outcome().is_none()) else { break };
        position = child;
    }
    position
}
