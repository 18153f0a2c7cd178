//! Scores inside a search, as one number: an estimate, or a win or loss by its distance from the root.

use super::Value;
use crate::board::{ESTIMATE_LIMIT, MAX_CELLS, Verdict};

pub(super) type Points = i32;

const WIN: Points = 31_000;
pub(super) const INFINITE: Points = WIN + 1;
/// Everything from here up is a proven win.
pub(super) const WON: Points = WIN - 2 * MAX_CELLS as Points;

/// A win against the likely defences only. It is above every estimate, but no proof.
pub(super) const LIKELY_WON: Points = 2 * ESTIMATE_LIMIT;

/// A win by the move that makes the game `plies` longer than at the root.
pub(super) const fn win_at(plies: u32) -> Points {
    WIN - plies as Points
}

pub(super) const fn is_decisive(points: Points) -> bool {
    points.abs() >= WON
}

pub(super) const fn of_verdict(verdict: Verdict, ply: u32) -> Points {
    match verdict {
        Verdict::Win { plies, .. } => win_at(ply + plies),
        Verdict::Loss { plies } => -win_at(ply + plies),
        Verdict::Draw => 0,
    }
}

/// The same score, counted from a position `plies` further from the root.
pub(super) const fn rebased(points: Points, plies: i32) -> Points {
    if is_decisive(points) { points + points.signum() * plies } else { points }
}

pub(super) const fn to_value(points: Points) -> Value {
    match points {
        WON.. => Value::Win((WIN - points) as u32),
        _ if is_decisive(points) => Value::Loss((WIN + points) as u32),
        _ => Value::Estimate(points),
    }
}
