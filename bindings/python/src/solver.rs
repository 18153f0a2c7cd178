//! The exact solver.

use std::sync::atomic::{AtomicUsize, Ordering};

use inarow::{Query, Score, Signals, Solution, Unsolved};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::interrupt::interruptibly;
use crate::labels::Batch;
use crate::position::Position;
use crate::values::{CheckedLimits, Object, instance, plain_move, refusal, result_of, shared_options};

/// What one call asks for.
#[pyclass(frozen, name = "Query", module = "inarow._native")]
pub struct CheckedQuery(pub Query);

#[pymethods]
impl CheckedQuery {
    #[new]
    fn new(weak: bool, best_move: bool, all_moves: bool, limits: &CheckedLimits) -> Self {
        let mut query = Query::default();
        (query.weak, query.best_move, query.all_moves) = (weak, best_move, all_moves);
        (query.nodes, query.movetime) = (limits.0.nodes, limits.0.movetime);
        Self(query)
    }
}

/// Without a `solution`, every field is `None`.
pub fn python_solution(
    py: Python<'_>,
    position: &inarow::Position,
    solution: Option<&Solution>,
    all_moves: bool,
) -> Object {
    let build = |score: Option<Score>, best: Option<_>, moves: Option<Bound<'_, PyDict>>| {
        instance!(py => Solution {
            value: score.and_then(result_of),
            mate: score.filter(|score| score.exact).and_then(Score::mate),
            pons: score.and_then(|score| score.pons(position.empty_count())),
            best: best.map(plain_move),
            moves: moves,
        })
    };
    let (Some(solution), moves) = (solution, PyDict::new(py)) else { return build(None, None, None) };
    for &(played, score) in &solution.moves {
        moves.set_item(plain_move(played), build(Some(score), None, None)?)?;
    }
    build(Some(solution.score), solution.best, all_moves.then_some(moves))
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Solver(inarow::Solver);

#[pymethods]
impl Solver {
    /// The options are the attributes of `owner`.
    #[new]
    fn new(owner: &Bound<'_, PyAny>) -> PyResult<Self> {
        shared_options(owner).map(|(game, options)| Self(inarow::Solver::with_options(game, &options)))
    }

    fn solve(&self, py: Python<'_>, position: &Position, query: &CheckedQuery) -> Object {
        // Most positions take less time than a thread does to start.
        const QUICK_NODES: u64 = 5000;
        let (position, query) = (&position.0, query.0);
        let mut answer =
            self.0.solve(position, &query.with_nodes(QUICK_NODES.min(query.nodes.unwrap_or(u64::MAX))));
        if answer == Err(Unsolved::Limit) {
            answer = interruptibly(py, |signals| self.0.solve_with(position, &query, signals), || Ok(()))?;
        }
        let solution = if answer == Err(Unsolved::Limit) { None } else { Some(answer.map_err(refusal)?) };
        python_solution(py, position, solution.as_ref(), query.all_moves)
    }

    /// The batch's table, in 16-bit numbers. `progress` gets the number of boards done and the number in all.
    fn label<'py>(
        &self,
        batch: &Batch,
        query: &CheckedQuery,
        moves: usize,
        progress: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let (py, answered) = (progress.py(), AtomicUsize::new(0));
        let work = |signals: &Signals| {
            let count = |count| answered.store(count, Ordering::Relaxed);
            batch.table(self.0.solve_batch_with(&batch.positions, &query.0, signals, count), moves)
        };
        let show = |solved: usize| progress.call1((solved + batch.errors.len(), batch.count())).map(drop);
        let table = interruptibly(py, work, || show(answered.load(Ordering::Relaxed)))?;
        show(batch.positions.len())?;
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&table)))
    }
}
