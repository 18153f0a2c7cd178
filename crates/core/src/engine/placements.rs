//! The stones that a balancing search chooses from.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::evaluate::evaluate;
use crate::board::with_board;
use crate::framework::{Report, Value, dice};
use crate::game::{Move, Opening, Position, random_opening};
use crate::search::first_order;

/// The side of the square in which the stones of a whole opening lie.
const PATCH: usize = 6;
/// Most random openings favour Black, so each candidate is the most level of this many, without search.
const OPENINGS_SCREENED: usize = 8;
/// After this many draws in a row without a new position, there are taken to be no more.
const MOST_FAILED_DRAWS: usize = 40;

/// Stones to put on the board in turn, and the search behind them.
#[derive(Debug, Default)]
pub struct Placement {
    pub stones: Vec<Move>,
    /// The number of offers with which the stones are best, where offers follow.
    pub offers: usize,
    pub report: Report,
}

/// Ways to play `count` moves after which the game goes on, no two of them to the same position.
pub(super) fn placements(position: &Position, count: usize, seed: u64) -> impl Iterator<Item = Vec<Move>> {
    let (mut random, mut seen) = (dice(position, seed), HashSet::new());
    let mut single_moves = by_policy(position).into_iter();
    let is_opening = position.stone_count() == 0 && count > 1;
    std::iter::from_fn(move || {
        let mut is_new = |end: &Position| {
            end.outcome().is_none()
                && end.stone_count() == position.stone_count() + count
                && seen.insert(end.key())
        };
        let draw = |_| match is_opening {
            true => level_opening(position, count, &mut random),
            false => likely_moves(position, count, &mut random),
        };
        let end = match count {
            1 => single_moves.find_map(|played| position.play(played).ok().filter(&mut is_new)),
            _ => (0..MOST_FAILED_DRAWS).map(draw).find(is_new),
        }?;
        Some(end.history()[end.history().len() - count..].to_vec())
    })
}

/// The ways to place `count` stones within the zones of an opening, no two of them alike by symmetry. Single stones
/// come in the order of the policy, and others in a random order.
pub(super) fn zoned_placements(
    opening: &Opening,
    count: usize,
    seed: u64,
) -> impl Iterator<Item = Vec<Move>> {
    let (start, mut seen) = (opening.position(), HashSet::new());
    let children = |from: Position| {
        let (allowed, mut moves) = (opening.placeable(&from), by_policy(&from));
        moves.retain(|played| allowed.contains(played));
        moves.into_iter().map(move |played| from.play(played).expect("the move is legal"))
    };
    let mut ends = vec![start.clone()];
    for _ in 0..count {
        ends = ends.into_iter().flat_map(children).collect();
    }
    if count > 1 {
        ends.shuffle(&mut dice(start, seed));
    }
    let distinct = ends.into_iter().filter(move |end| seen.insert(end.canonical_key()));
    distinct.map(|end| end.history()[start.history().len()..].to_vec())
}

fn level_opening(empty: &Position, count: usize, random: &mut ChaCha8Rng) -> Position {
    let lean = |opening: &Position| match evaluate(opening).value {
        Value::Estimate(cp) if opening.stone_count() == count => cp.abs(),
        _ => i32::MAX,
    };
    // On a small board the screen would let the same few through every time.
    let draws = if empty.game().area() > PATCH * PATCH { OPENINGS_SCREENED } else { 1 };
    let openings = (0..draws).map(|_| random_opening(empty.game(), count, PATCH, random));
    openings.min_by_key(lean).expect("some were drawn")
}

/// A lopsided position needs one side's best move and a poor one of the other. So each rank is drawn log-uniformly.
fn likely_moves(position: &Position, count: usize, random: &mut ChaCha8Rng) -> Position {
    let mut end = position.clone();
    for _ in 0..count {
        let moves = by_policy(&end);
        let rank = libm::pow((moves.len() + 1) as f64, random.random()) as usize - 1;
        let Some(&played) = moves.get(rank) else { break };
        end.push(played).expect("the move is legal");
    }
    end
}

fn by_policy(position: &Position) -> Vec<Move> {
    if position.outcome().is_some() {
        return Vec::new();
    }
    with_board!(position, |board| {
        let ranked = first_order(&board, board.legal_moves().into_iter().collect());
        ranked.iter().map(|root| board.move_at(root.line[0])).collect()
    })
}
