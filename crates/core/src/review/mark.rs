//! What a move cost.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::framework::{Chances, Score, Value};
use crate::game::Position;

/// A move that gives away this share of a point is a mistake.
const MISTAKE_COST: f64 = 0.15;

/// What a review says of a move. Displays and serializes in snake case, as `threw_win`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// The move was given, and is not judged.
    Opening,
    /// A proven win became a proven draw or loss.
    ThrewWin,
    /// A proven draw became a proven loss.
    ThrewDraw,
    /// A forbidden move of Renju.
    Forbidden,
    /// The move loses by force. No loss was found after the better one, but there may be one.
    Loses,
    /// There was a forced win. None was found after the move, but there may be one.
    MissedWin,
    /// The winning chances fell steeply.
    Mistake,
    /// The game was lost, and another move held out longer.
    HastensLoss,
}

impl Mark {
    /// Whether the move is proven to have changed the result.
    pub fn is_proof(self) -> bool {
        matches!(self, Self::ThrewWin | Self::ThrewDraw)
    }

    /// As [`Mark::of`] for a move in `position`, where a fall in the winning chances is a mistake too.
    pub fn in_position(position: &Position, available: Score, achieved: Value) -> Option<Self> {
        let [before, after] =
            [available.value, achieved].map(|value| Chances::of(value, position).expected());
        Self::of(available, achieved).or((before - after >= MISTAKE_COST).then_some(Self::Mistake))
    }

    /// The mark, if it rests on a proof, of a move that `achieved` one value where the best move had the `available`
    /// score. Both are for the mover, and count from before the move.
    pub fn of(available: Score, achieved: Value) -> Option<Self> {
        /// Every search finds a loss within so many plies. So if it reports a longer one, there is none this short.
        const IN_PLAIN_SIGHT: u32 = 4;
        match (available.value, achieved) {
            (Value::Loss(longest), Value::Loss(plies)) => {
                let is_sure = available.exact
                    || plies + 2 <= IN_PLAIN_SIGHT
                    || plies <= IN_PLAIN_SIGHT && longest > 2 * IN_PLAIN_SIGHT;
                (plies < longest && is_sure).then_some(Self::HastensLoss)
            }
            (Value::Loss(_), _) | (_, Value::Win(_)) => None,
            (Value::Win(_), Value::Estimate(_)) => Some(Self::MissedWin),
            (Value::Win(_), _) => Some(Self::ThrewWin),
            (Value::Draw, Value::Loss(_)) => Some(Self::ThrewDraw),
            (Value::Estimate(_), Value::Loss(_)) => Some(Self::Loses),
            _ => None,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
