//! The scales of evaluations and policies, and the list in which a policy rates moves.

use arrayvec::ArrayVec;

use crate::bitboard::{MAX_CELLS, Square};

/// No static evaluation is further from zero. One of 200 means odds of about e to 1.
pub const EVAL_LIMIT: i32 = 10_000;

/// A static evaluation, and how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appraisal {
    pub estimate: i32,
    pub margins: Margins,
}

/// How far a short search may end below an estimate, or above it. About one in ten ends beyond each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Margins {
    pub fall: i32,
    pub rise: i32,
}

impl Margins {
    /// Only a network knows its margins.
    pub const UNKNOWN: Self = Self { fall: 0, rise: 0 };
    /// The search takes a wider one for this.
    pub const WIDEST: i32 = 1020;
}

impl From<i32> for Appraisal {
    fn from(estimate: i32) -> Self {
        Self { estimate, margins: Margins::UNKNOWN }
    }
}

/// A move and its policy: the higher, the earlier it is tried.
#[derive(Clone, Copy, Debug)]
pub struct ScoredMove {
    pub square: Square,
    pub policy: i16,
}

impl ScoredMove {
    /// A move with this much more policy is e times as likely to be the best.
    pub const E_FOLD: i32 = 32;
    /// No policy is further from zero.
    pub const LIMIT: i32 = 10_000;
}

pub type MoveList = ArrayVec<ScoredMove, MAX_CELLS>;

/// Removes and returns the move with the highest policy. This is a step of selection sort, which beats a full sort
/// because most nodes need only a move or two.
pub(crate) fn take_best(moves: &mut MoveList) -> Option<ScoredMove> {
    moves.swap_pop(best_index(moves))
}

/// Where the highest policy is, the first of equals.
#[inline(always)]
pub(crate) fn best_index(moves: &[ScoredMove]) -> usize {
    let rank =
        |(index, scored): (usize, &ScoredMove)| i32::from(scored.policy) << 16 | (0xffff - index as i32);
    moves.iter().enumerate().map(rank).max().map_or(0, |best| (0xffff - (best & 0xffff)) as usize)
}
