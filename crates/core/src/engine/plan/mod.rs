//! What one search may use, decided in one place from the question and its limits.
//!
//! A limit only ends a search sooner, so one that is out of reach must change nothing. But a search to a depth has no
//! knowledge from beyond that depth, which rules out the book and the solvers. So the plan is made for the limit that
//! will be reached first, and the limits are compared by the nodes that they stand for.

#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::board::is_large;
use crate::framework::{Limits, TimeLimits};
use crate::game::Position;
use crate::search::time_limits;

/// Days of search. A depth that needs more is out of reach, even with no other limit.
const ENDLESS_NODES: f64 = 1e12;
/// However short the time, it counts as so many nodes. So a small depth stays weak when its clock runs low.
const FEWEST_NODES_OF_A_TIME: f64 = 20_000.0;

/// The limits of one search, and what follows from them.
pub(crate) struct Plan {
    pub limits: Limits,
    pub time: TimeLimits,
    /// Whether the book, the exact solver and the threat solver join iterative deepening.
    pub uses_solvers: bool,
    /// Whether a game's clock ends the search, so that time saved now serves later moves.
    pub is_on_clock: bool,
}

impl Plan {
    /// `overhead` is kept back from the time for the caller.
    pub fn new(position: &Position, limits: &Limits, overhead: Duration) -> Self {
        // Measured on openings of Gomoku and of Connect Four. The search of a large board is narrower, and slower.
        let (first_nodes, growth, nodes_per_second) =
            if is_large(position.game()) { (25.0, 1.7, 1e6) } else { (40.0, 2.0, 3e6) };
        let time = time_limits(limits, overhead, position.empty_count());
        let by_time =
            (time.soft.as_secs_f64() * nodes_per_second).clamp(FEWEST_NODES_OF_A_TIME, ENDLESS_NODES);
        let by_nodes = limits.nodes.map_or(f64::INFINITY, |nodes| nodes as f64);
        let by_depth =
            limits.depth.map_or(f64::INFINITY, |depth| first_nodes * libm::pow(growth, depth.into()));
        Self {
            limits: limits.clone(),
            time,
            uses_solvers: by_depth > by_time.min(by_nodes),
            is_on_clock: time.is_share && by_time <= by_nodes.min(by_depth),
        }
    }

    /// The same plan for iterative deepening alone, as the levels and the balancing of openings want.
    pub fn without_solvers(self) -> Self {
        Self { uses_solvers: false, ..self }
    }
}
