//! Scores inside the search, as one number: a static evaluation, or a mate by its distance from the root.

use crate::bitboard::MAX_CELLS;
use crate::board::Verdict;
use crate::eval::EVAL_LIMIT;
use crate::framework::Value;

pub(super) type RawScore = i32;

const WIN: RawScore = 31_000;
pub(super) const INFINITE: RawScore = WIN + 1;
/// Everything from here up is a proven win.
pub(super) const WON: RawScore = WIN - 2 * MAX_CELLS as RawScore;

/// A win against all the defences that were not pruned. It is above every evaluation, but is no proof.
pub(super) const LIKELY_WON: RawScore = 2 * EVAL_LIMIT;

/// A win by the move that makes the game `plies` longer than at the root.
pub(crate) const fn win_at(plies: u32) -> RawScore {
    WIN - plies as RawScore
}

pub(super) const fn is_decisive(score: RawScore) -> bool {
    score.abs() >= WON
}

pub(super) const fn of_verdict(verdict: Verdict, ply: u32) -> RawScore {
    match verdict {
        Verdict::Win { plies, .. } => win_at(ply + plies),
        Verdict::Loss { plies } => -win_at(ply + plies),
        Verdict::Draw => 0,
    }
}

/// The same score, with a mate counted from a position `plies` further from the root. The transposition table
/// stores mates by their distance from the node, since the same node is reached at different plies.
pub(super) const fn rebased(score: RawScore, plies: i32) -> RawScore {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}

pub(super) const fn to_value(score: RawScore) -> Value {
    match score {
        WON.. => Value::Win((WIN - score) as u32),
        _ if is_decisive(score) => Value::Loss((WIN + score) as u32),
        _ => Value::Estimate(score),
    }
}
