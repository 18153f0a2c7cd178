//! Training data for the forecast: positions of random play, with their scores.

use std::io;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::book::Book;
use super::forecast::{MOST_STONES, PLANES, planes};
use super::node::Node;
use super::solver::Connect4Solver;
use crate::bitboard::Bitboard;
use crate::framework::{Budget, NodeCounter, Signals};
use crate::game::{Game, Position};
use crate::platform::MEGABYTE;
use crate::solve::prover::Prover;

/// Hands `take` the planes and the scores of positions of `games` random games. A game gives its positions from the last
/// to the first, so that each search finds the later ones in the table.
pub fn score_samples(seed: u64, games: u32, mut take: impl FnMut([u64; PLANES], i32)) -> io::Result<()> {
    let solver = Connect4Solver::new(Game::CONNECT4, 64 * MEGABYTE)?;
    let (prover, signals) = (solver.prover(Book::built_in(Game::CONNECT4)), Signals::default());
    let (mut random, budget) = (ChaCha8Rng::seed_from_u64(seed), Budget::unlimited(&signals));
    for _ in 0..games {
        // The book's scores are free. Of the others, an earlier position is dearer, so fewer games go back that far.
        let earliest = (2.0 * random.random::<f64>().log2() + 23.0).max(0.0) as usize;
        for (ply, position) in
            random_game(&solver, &mut random).iter().enumerate().take(1 + MOST_STONES as usize).rev()
        {
            let is_wanted = match prover.known(position) {
                Some(_) => random.random_bool(0.5_f64.powi(8 - ply.min(8) as i32)),
                None => ply >= earliest,
            };
            if is_wanted {
                let score =
                    prover.value(position, false, &mut NodeCounter::new(&budget)).expect("no limit").lower;
                take(planes(&solver.root(position).resized()), score);
            }
        }
    }
    Ok(())
}

/// The positions of a game of random safe moves, for as long as they need a search.
pub(super) fn random_game(solver: &Connect4Solver, random: &mut ChaCha8Rng) -> Vec<Position> {
    let needs_search = |position: &Position| {
        let Node { safe, threats, occupied, .. } = solver.root(position);
        position.outcome().is_none() && safe.any() && !(threats & solver.layout.playable(occupied)).any()
    };
    let next = |position: &Position| {
        let children = position.legal_moves().into_iter().filter_map(|played| position.play(played).ok());
        children.filter(needs_search).collect::<Vec<_>>().choose(random).cloned()
    };
    std::iter::successors(Some(Position::new(Game::CONNECT4)), next).collect()
}
