//! What a position must be like to be kept.

use std::ops::RangeInclusive;

use crate::framework::{ThreatKind, Value};

/// The result with best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Verdict {
    /// The side to move wins.
    Win,
    /// Neither side wins.
    Draw,
    /// The side to move loses.
    Loss,
}

impl Verdict {
    /// `None` for an estimate.
    pub fn of(value: Value) -> Option<Self> {
        match value {
            Value::Win(_) => Some(Self::Win),
            Value::Draw => Some(Self::Draw),
            Value::Loss(_) => Some(Self::Loss),
            Value::Estimate(_) => None,
        }
    }

    /// `win`, `draw` or `loss`.
    pub fn name(self) -> &'static str {
        ["win", "draw", "loss"][self as usize]
    }
}

impl std::str::FromStr for Verdict {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let known =
            [Self::Win, Self::Draw, Self::Loss].into_iter().find(|it| it.name().eq_ignore_ascii_case(word));
        known
            .ok_or_else(|| format!("bad result '{}'; expected win, draw or loss", crate::game::excerpt(word)))
    }
}

/// How much to find out about a position that is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// No more than the criteria need.
    Position,
    /// Its score and a best move, if they can be proven.
    #[default]
    Score,
    /// Also every right move, and the line of a win. A position whose result cannot be proven is left out.
    Solution,
}

/// What a position must be like. One of which that cannot be proven within `nodes` is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Criteria {
    /// The number of its stones.
    pub plies: Option<RangeInclusive<usize>>,
    /// Its result.
    pub result: Option<Verdict>,
    /// The length of its shortest win, in the winner's moves; with `result` a loss, of the opponent's.
    pub mate: Option<RangeInclusive<u32>>,
    /// It is won by such threats. `mate` and `unique` then count only wins of this kind.
    pub threats: Option<ThreatKind>,
    /// Exactly one of several moves keeps its win or draw.
    pub unique: bool,
    /// The limit of each search. By default Connect Four and the smallest boards have none.
    pub nodes: Option<u64>,
    /// How much to find out about it.
    pub detail: Detail,
}

impl Criteria {
    /// The results that a position may have.
    pub fn results(&self) -> Vec<Verdict> {
        let is_possible = |&verdict: &Verdict| match verdict {
            _ if self.result.is_some_and(|wanted| wanted != verdict) => false,
            Verdict::Win => true,
            Verdict::Draw => self.mate.is_none() && self.threats.is_none(),
            Verdict::Loss => {
                !self.unique && self.threats.is_none() && (self.mate.is_none() || self.result.is_some())
            }
        };
        [Verdict::Win, Verdict::Draw, Verdict::Loss].into_iter().filter(is_possible).collect()
    }
}
