//! Exact scores, on Pascal Pons's scale, and the questions that narrow them down.
//!
//! A draw is 0. A win by the last or last but one stone that fits on the board is 1, by the two before them
//! 2, and so on; a loss is the negative. Such a score does not depend on the root, so tables can share it.

use crate::framework::{Score, Value, ValueRange};

/// The score of a win in `plies`, with `empty` cells now.
pub(crate) const fn win_in(plies: u32, empty: u32) -> i32 {
    (empty + 2).saturating_sub(plies) as i32 / 2
}

/// The most plies in which a win or loss of this score ends.
pub(super) const fn plies_of(score: i32, empty: u32) -> u32 {
    let plies = (empty + 2).saturating_sub(2 * score.unsigned_abs());
    // The mover wins on an odd ply and loses on an even one.
    if (plies % 2 == 1) == (score > 0) { plies } else { plies.saturating_sub(1) }
}

/// What is proven about a position: `lower <= score <= upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    /// All that an unfinished position with `empty` cells can score.
    pub const fn widest(empty: u32) -> Self {
        Self { lower: -win_in(2, empty), upper: win_in(1, empty) }
    }

    pub const fn exactly(score: i32) -> Self {
        Self { lower: score, upper: score }
    }

    pub const fn is_exact(self) -> bool {
        self.lower >= self.upper
    }

    /// Whether win, draw or loss is known.
    pub const fn is_decided(self) -> bool {
        self.lower.signum() == self.upper.signum()
    }

    /// If `weak`, all the scores with the same result as these, which are decided.
    pub fn widened_if(self, weak: bool, empty: u32) -> Self {
        match self.lower.signum() {
            1 if weak => Self { lower: 1, ..Self::widest(empty) },
            -1 if weak => Self { upper: -1, ..Self::widest(empty) },
            _ => self,
        }
    }

    /// The `target` of the next question, "is the score at least `target`?".
    ///
    /// Questions about quick wins are cheap, as they limit the depth, so this leans to them and not to the middle.
    pub fn next_target(self) -> i32 {
        let middle = self.lower + (self.upper - self.lower) / 2;
        1 + if middle <= 0 { middle.min(self.lower / 2) } else { middle.max(self.upper / 2) }
    }

    /// Asks about the wins of `least` and more, of both sides and the quickest first, until they are ruled out. A question
    /// that allows a win more time than it needs is dear, so each goes only two scores further.
    pub fn next_quick_target(self, least: i32) -> Option<i32> {
        let target = match self {
            Self { lower, upper } if upper >= least.max(-lower) => (upper - 1).max(least),
            Self { lower, .. } if -lower >= least => 1 - (-lower - 1).max(least),
            _ => return None,
        };
        Some(target.clamp(self.lower + 1, self.upper))
    }

    /// Asks outwards from a draw. A hard position is nearly level, and a question a little way from its score costs almost
    /// as much as one beside it.
    pub fn next_level_target(self) -> i32 {
        0.clamp(self.lower + 1, self.upper)
    }

    /// As [`Bounds::next_target`], when only win, draw or loss is wanted.
    pub fn next_weak_target(self) -> i32 {
        // Asking "is it a win at all?" first would make a short win expensive, as nothing would limit the depth.
        // So the questions about quick wins still come first.
        const CLOSE: i32 = 6;
        match self.next_target() {
            target if target.abs() > CLOSE => target,
            _ => i32::from(self.upper > 0),
        }
    }

    /// Iterative deepening for a prover: asks about the quickest win, of either side, that is not yet ruled out. On a
    /// wide board each question costs several times the one before, so bisection would overshoot.
    pub fn quickest_target(self, empty: u32) -> i32 {
        // On a small board a draw is likely, and is cheaper to prove with no deadline at all.
        const SMALL_BOARD: u32 = 64;
        const QUICK: u32 = 11;
        let is_ours = self.upper > 0 && (self.lower >= 0 || self.upper >= -self.lower);
        let plies = plies_of(if is_ours { self.upper } else { self.lower }, empty);
        match is_ours {
            _ if !self.is_decided() && plies > QUICK && empty <= SMALL_BOARD => i32::from(self.upper > 0),
            true => self.upper,
            false => self.lower + 1,
        }
    }

    /// Takes in the answer to the question for `target`.
    pub fn learn(&mut self, target: i32, bound: i32) {
        if bound >= target {
            self.lower = self.lower.max(bound);
        } else {
            self.upper = self.upper.min(bound);
        }
    }

    /// Both ends, with `empty` cells on the board.
    pub fn range(self, empty: u32) -> ValueRange {
        let value = |score| Self::exactly(score).score(empty).expect("an exact score has a result").value;
        ValueRange { lower: value(self.lower), upper: value(self.upper) }
    }

    /// The proven result, with `empty` cells on the board.
    pub fn score(self, empty: u32) -> Option<Score> {
        let value = match (self.lower, self.upper) {
            (1.., _) => Value::Win(plies_of(self.lower, empty)),
            (_, ..0) => Value::Loss(plies_of(self.upper, empty)),
            (0, 0) => Value::Draw,
            _ => return None,
        };
        Some(Score { value, exact: self.is_exact() })
    }
}
