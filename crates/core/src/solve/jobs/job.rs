//! A worker's part: one question, within a budget.

use std::time::Duration;

use crate::framework::{NodeCounter, Signals};
use crate::game::Position;
use crate::solve::prover::{Prover, ask_about};
use crate::solve::query::Query;
use crate::solve::solver::Solver;

/// A job that takes longer is split, so that a worker's death loses no more.
const LONGEST: Duration = Duration::from_secs(120);
/// Enough to find an answer again that the table holds.
const LOOK_UP_NODES: u64 = 100;

/// Is the score of an unfinished `position` at least `target`, on Pons's scale?
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub position: Position,
    pub target: i32,
    /// The nodes after which the worker gives up, so that the job is split.
    pub nodes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JobResult {
    /// `None` if the worker gave up.
    pub answer: Option<bool>,
    /// Then the moves that it has proven to miss the target, by their places among the legal moves.
    pub refuted: Vec<usize>,
    /// The nodes that it took.
    pub nodes: u64,
}

impl Job {
    /// Works on the caller's thread. A `solver` that is kept from job to job finds much in its table.
    pub fn run(&self, solver: &Solver, signals: &Signals) -> JobResult {
        let (Self { position, target, nodes }, mut result) = (self, JobResult::default());
        let query = Query::exact().with_nodes(*nodes).with_movetime(LONGEST);
        let ask = |prover: &dyn Prover, counter: &mut NodeCounter| {
            let answer = prover.ask(position, *target, counter);
            result.nodes = counter.nodes();
            Ok(answer?.bound >= *target)
        };
        result.answer = solver.prove(position, &query, signals, None, ask).ok();
        if result.answer.is_none() {
            for (place, played) in position.legal_moves().into_iter().enumerate() {
                let query = Query::exact().with_nodes(LOOK_UP_NODES);
                let ask = |prover: &dyn Prover, counter: &mut NodeCounter| {
                    ask_about(prover, position, played, *target, counter)
                };
                let answer = solver.prove(position, &query, signals, None, ask);
                result.refuted.extend(answer.is_ok_and(|answer| answer.by.is_none()).then_some(place));
            }
        }
        result
    }
}
