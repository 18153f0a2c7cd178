//! What a search believes, or has proven, about a position.

use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use crate::game::{Outcome, Position, excerpt};

/// The worth of a position to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Value {
    /// A guess in hundredths of no particular unit; more is better.
    Estimate(i32),
    /// A forced win in at most this many plies (moves of either side).
    Win(u32),
    /// A forced loss in at most this many plies.
    Loss(u32),
    /// A proven draw.
    Draw,
}

impl Value {
    /// The same result, if it comes so many plies later.
    #[must_use]
    pub fn later(self, plies: u32) -> Self {
        match self {
            Self::Win(distance) => Self::Win(distance + plies),
            Self::Loss(distance) => Self::Loss(distance + plies),
            value => value,
        }
    }

    /// A number that is larger for a better value. An estimate is its own number.
    pub(crate) fn rank(self) -> i64 {
        const DECIDED: i64 = 1 << 40;
        match self {
            Self::Estimate(cp) => cp.into(),
            Self::Draw => 0,
            Self::Win(plies) => DECIDED - i64::from(plies),
            Self::Loss(plies) => i64::from(plies) - DECIDED,
        }
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Estimate(cp) => Self::Estimate(-cp),
            Self::Win(plies) => Self::Loss(plies),
            Self::Loss(plies) => Self::Win(plies),
            Self::Draw => Self::Draw,
        }
    }
}

/// What a solver has proven so far: the true value is no worse than `lower`, and no better than `upper`. Displays as
/// `from mate -24 to draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ValueRange {
    /// The side to move gets at least this.
    pub lower: Value,
    /// It gets at most this.
    pub upper: Value,
}

impl fmt::Display for ValueRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |value| match value {
            Value::Draw => "draw".into(),
            _ => Score { value, exact: false }.to_string(),
        };
        write!(f, "from {} to {}", word(self.lower), word(self.upper))
    }
}

/// A [`Value`] and whether it is the last word. Displays as `cp -12`, `mate 3` or `mate 21 exact`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Score {
    /// The worth of the position to the side to move.
    pub value: Value,
    /// Whether `value` is the game's true value, distance included.
    pub exact: bool,
}

impl Score {
    /// The score of `position`, if its game is over.
    pub fn at_the_end(position: &Position) -> Option<Self> {
        let value = match position.outcome()? {
            Outcome::Win(winner) if winner == position.to_move() => Value::Win(0),
            Outcome::Win(_) => Value::Loss(0),
            Outcome::Draw => Value::Draw,
        };
        Some(Self { value, exact: true })
    }

    /// The distance to a forced end in moves of the winner, negative for a loss.
    pub fn mate(self) -> Option<i32> {
        match self.value {
            Value::Win(plies) => Some(plies.div_ceil(2) as i32),
            Value::Loss(plies) => Some(-(plies.div_ceil(2) as i32)),
            Value::Estimate(_) | Value::Draw => None,
        }
    }

    /// Pascal Pons's score of an exact value, in a position with `empty_cells`: a draw is 0, and a win counts
    /// the stones that the winner has left, plus one.
    pub fn pons(self, empty_cells: usize) -> Option<i32> {
        let worth = |plies: u32| (empty_cells as i32 + 2 - plies as i32) / 2;
        match self.value {
            Value::Win(plies) if self.exact => Some(worth(plies)),
            Value::Loss(plies) if self.exact => Some(-worth(plies)),
            Value::Draw => Some(0),
            _ => None,
        }
    }
}

/// Reads what it displays, in any letter case.
impl FromStr for Score {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase();
        let mut words: Vec<&str> = lower.split_whitespace().collect();
        let exact = words.pop_if(|word| *word == "exact").is_some();
        let value = match (&words[..], words.last().and_then(|word| word.parse::<i32>().ok())) {
            (["cp", _], Some(0)) if exact => Value::Draw,
            (["cp", _], Some(cp)) => Value::Estimate(cp),
            (["mate", _], Some(moves @ 1..)) => Value::Win(2 * moves as u32 - 1),
            (["mate", _], Some(moves)) => Value::Loss(moves.saturating_neg() as u32 * 2),
            _ => {
                return Err(format!(
                    "bad score '{}'; expected 'mate N' or 'cp N', then perhaps 'exact'",
                    excerpt(text)
                ));
            }
        };
        Ok(Self { value, exact })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.value, self.mate()) {
            (_, Some(moves)) => write!(f, "mate {moves}")?,
            (Value::Estimate(cp), _) => write!(f, "cp {cp}")?,
            _ => f.write_str("cp 0")?,
        }
        if self.exact { f.write_str(" exact") } else { Ok(()) }
    }
}
