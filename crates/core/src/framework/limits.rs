//! What a caller asks of one search.

use std::time::Duration;

use super::setters::setters;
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
    /// Whether both sides may pass, as in Renju's tournaments. Other games ignore it.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "std::ops::Not::not"))]
    pub may_pass: bool,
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

    setters! {
        /// Seeks only a win by such threats.
        with_threats(kind: ThreatKind) => threats: Some(kind);
        /// Ends after this many plies too.
        with_depth(plies: u32) => depth: Some(plies);
        /// Ends after this many nodes too.
        with_nodes(nodes: u64) => nodes: Some(nodes);
        /// Ends within this time too.
        with_movetime(time: Duration) => movetime: Some(time);
        /// Takes a share of this clock.
        with_clock(clock: Clock) => clock: Some(clock);
        /// Ends once a win in this many moves is found or ruled out.
        with_mate(moves: u32) => mate: Some(moves);
        /// Whether to search until the value is exact.
        with_solve(solve: bool) => solve: solve;
        /// Whether to hold the answer back until the search is stopped.
        with_infinite(infinite: bool) => infinite: infinite;
        /// Whether to wait for a ponder hit before the clock starts.
        with_ponder(ponder: bool) => ponder: ponder;
        /// Considers only these first moves.
        with_search_moves(moves: impl IntoIterator<Item = Move>) => search_moves: moves.into_iter().collect();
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
