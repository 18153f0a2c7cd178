//! What a caller asks of one search.

use std::time::Duration;

use super::threat_kind::ThreatKind;
use crate::game::Move;

/// When a search ends: at the first limit that is reached, or with none after one second. A limit that is out of reach
/// changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Limits {
    /// The last depth to search, in plies. If it will be reached before the other limits, the search is iterative
    /// deepening alone, with no book and no solver.
    pub depth: Option<u32>,
    /// The most nodes to visit.
    pub nodes: Option<u64>,
    /// The time within which the move must have arrived.
    pub movetime: Option<Duration>,
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// End once a win in this many moves is found or ruled out.
    pub mate: Option<u32>,
    /// Search until the value is exact.
    pub solve: bool,
    /// Seek only a win by such threats, until one is found or ruled out. `depth` and `mate` then bound its length.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub threats: Option<ThreatKind>,
    /// Hold the answer back until the search is stopped.
    pub infinite: bool,
    /// As `infinite`, until a ponder hit starts the clock.
    pub ponder: bool,
    /// The only first moves to consider. Illegal ones are ignored; none left means all.
    pub search_moves: Vec<Move>,
    /// Whether `movetime` is only the most that may be used, so that an obvious move is played early.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_ceiling: bool,
}

impl Limits {
    /// Iterative deepening to this many plies.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// The best move to be had within this many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// The best move to be had within this time.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// The exact value, however long it takes.
    pub fn solve() -> Self {
        Self { solve: true, ..Self::default() }
    }

    /// A win by such threats, or the proof that there is none, however long it takes.
    pub fn threats(kind: ThreatKind) -> Self {
        Self::default().with_threats(kind)
    }

    /// Seeks only a win by such threats.
    #[must_use]
    pub fn with_threats(self, kind: ThreatKind) -> Self {
        Self { threats: Some(kind), ..self }
    }

    /// Ends after this many plies too.
    #[must_use]
    pub fn with_depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends after this many nodes too.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends within this time too.
    #[must_use]
    pub fn with_movetime(self, time: Duration) -> Self {
        Self { movetime: Some(time), ..self }
    }

    /// Takes a share of this clock.
    #[must_use]
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Ends once a win in this many moves is found or ruled out.
    #[must_use]
    pub fn with_mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Whether to search until the value is exact.
    #[must_use]
    pub fn with_solve(self, solve: bool) -> Self {
        Self { solve, ..self }
    }

    /// Whether to hold the answer back until the search is stopped.
    #[must_use]
    pub fn with_infinite(self, infinite: bool) -> Self {
        Self { infinite, ..self }
    }

    /// Whether to wait for a ponder hit before the clock starts.
    #[must_use]
    pub fn with_ponder(self, ponder: bool) -> Self {
        Self { ponder, ..self }
    }

    /// Considers only these first moves.
    #[must_use]
    pub fn with_search_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { search_moves: moves.into_iter().collect(), ..self }
    }
}

/// One side's game clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Clock {
    /// The time on the clock now.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until the clock is refilled, if it ever is.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that is never refilled.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}
