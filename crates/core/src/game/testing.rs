//! Positions for `bench`, and for the tests of every crate.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::position::Position;

/// The position after `moves`, spelt as in the protocol.
pub fn position(game: &str, moves: &str) -> Position {
    let mut position = Position::new(game.parse().unwrap());
    for word in moves.split_whitespace() {
        position.push(position.parse_move(word).unwrap()).unwrap();
    }
    position
}

/// Every unfinished position of `count` seeded random games. A move that ends the game is played only when
/// all do, so that late positions are common.
pub fn random_games(game: &str, count: u64) -> Vec<Position> {
    let mut positions = Vec::new();
    for seed in 0..count {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut next = Some(position(game, ""));
        while let Some(current) = next {
            let moves = current.legal_moves();
            let children =
                moves.sample(&mut random, moves.len()).map(|&played| current.play(played).unwrap());
            next = children.into_iter().find(|child| child.outcome().is_none());
            positions.push(current);
        }
    }
    positions
}
