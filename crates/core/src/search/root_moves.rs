//! The root's moves, and their first order.

use std::cmp::Reverse;

use super::raw_score::{self, INFINITE, RawScore};
use crate::bitboard::Square;
use crate::board::{Board, Omitted, Verdict};
use crate::eval::MoveList;

#[derive(Clone)]
pub(crate) struct RootMove {
    /// Starts with the move. Complete only for the best `multi_pv` moves.
    pub line: Vec<Square>,
    pub score: RawScore,
    /// Whether it is near the stones. The others are searched only if all of these lose.
    pub is_candidate: bool,
    /// How far its policy is below the best one.
    pub lag: i32,
    /// The most that it can score: [`INFINITE`] unless it is proven to lose.
    pub ceiling: RawScore,
    /// A random number from the seed, which breaks ties between equal scores.
    pub luck: usize,
    /// The nodes of its last search, and half as many of each one before.
    pub effort: u64,
}

/// `squares` by their policy, so that a search that is stopped at once still has a sensible move.
pub(crate) fn first_order<B: Board>(board: &B, squares: Vec<Square>) -> Vec<RootMove> {
    let mut moves = MoveList::new();
    let verdict = board.verdict();
    let omitted = if verdict.is_none() { Some(board.generate(&mut moves)) } else { None };
    let policy = |square| match verdict {
        Some(Verdict::Win { by, .. }) if by == square || board.wins(square) => Some(0),
        _ => moves.iter().find(|scored| scored.square == square).map(|scored| scored.policy),
    };
    let mut rated: Vec<(Option<i16>, Square)> =
        squares.into_iter().map(|square| (policy(square), square)).collect();
    let off_centre =
        |square| board.game().off_centre(board.cell(square)).iter().map(|far| far * far).sum::<usize>();
    rated.sort_by_key(|&(policy, square)| (Reverse(policy), off_centre(square)));
    let best_policy = rated.first().and_then(|&(policy, _)| policy);
    let estimate = board.evaluate();
    let root_move = |(policy, square): (Option<i16>, Square)| RootMove {
        line: vec![square],
        score: estimate,
        lag: best_policy.zip(policy).map_or(0, |(best, own)| i32::from(best) - i32::from(own)),
        is_candidate: policy.is_some() || omitted != Some(Omitted::Unproven),
        ceiling: match (policy, omitted) {
            (None, Some(Omitted::Lose { plies })) => -raw_score::win_at(plies),
            _ => INFINITE,
        },
        luck: 0,
        effort: 0,
    };
    rated.into_iter().map(root_move).collect()
}
