//! What a search tells its caller.

use std::time::Duration;

use super::score::{Score, ValueRange};
use super::threat_kind::ThreatOutcome;
use crate::game::Move;

/// A first move with its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// The score for the side to move at the root.
    pub score: Score,
    /// Legal moves from the root; never empty.
    pub moves: Vec<Move>,
}

/// The work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Effort {
    /// The nodes visited by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// How full the table is, in thousandths.
    pub hashfull: u32,
    /// In the progress of a solve: what is proven of the best move that is not yet ranked.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub bounds: Option<ValueRange>,
    /// In the progress of a [`Solver`](crate::solve::Solver): about how much of the question that will narrow those bounds
    /// is settled, in thousandths.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub settled: Option<u32>,
    /// In the progress of a solver that is asked for the value of every move: how many it has, and of how many.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub moves_solved: Option<(usize, usize)>,
}

impl Effort {
    /// What a solver has proven and how much it has settled, for the end of a line of progress.
    pub fn standing(&self) -> String {
        let bounds = self.bounds.map(|bounds| format!("; the score is {bounds}"));
        let settled =
            self.settled.map(|it| format!("; the next bound is about {}.{}% settled", it / 10, it % 10));
        let moves = self.moves_solved.map(|(solved, all)| format!("; {solved} of {all} moves solved"));
        [bounds, moves, settled].into_iter().flatten().collect()
    }
}

/// The best lines known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Report {
    /// The depth completed, in plies; 0 if the search was ended before depth 1 was.
    pub depth: u32,
    /// The length of the longest line looked at.
    pub seldepth: u32,
    /// The work done so far.
    pub effort: Effort,
    /// The best line first. Empty only in a finished game.
    pub lines: Vec<Line>,
    /// What is known of a win by threats, if the limits asked for one.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub threats: Option<ThreatOutcome>,
}

impl Report {
    /// The move to play, unless the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }
}

/// News from a running search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Event {
    /// A depth is complete, or something was proven.
    Report(Report),
    /// Nothing is new for about a second.
    Progress(Effort),
}
