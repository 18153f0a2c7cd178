//! The exact solver.

use std::sync::atomic::{AtomicUsize, Ordering};

use inarow::{Query, Score, Signals, SolverOptions, Unsolved};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::interrupt::interruptibly;
use crate::labels::{Batch, add_row};
use crate::position::Position;
use crate::values::{PlainMove, duration, parse_game, refusal, result_of};

/// Weak, best move, all moves, nodes and seconds.
type PlainQuery = (bool, bool, bool, Option<u64>, Option<f64>);

/// Value, mate and Pons's score.
type Worth = (Option<i16>, Option<i32>, Option<i32>);

/// The position's worth, the best move, and each move's worth.
type PlainSolution = (Worth, Option<PlainMove>, Vec<(PlainMove, Worth)>);

fn query((weak, best_move, all_moves, nodes, seconds): PlainQuery) -> PyResult<Query> {
    let mut query = Query::default();
    (query.weak, query.best_move, query.all_moves) = (weak, best_move, all_moves);
    (query.nodes, query.movetime) = (nodes, duration(seconds)?);
    Ok(query)
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Solver(inarow::Solver);

#[pymethods]
impl Solver {
    #[new]
    fn new(game: &str, hash_mb: usize, threads: usize, book: bool) -> PyResult<Self> {
        let options = SolverOptions::default().with_hash_mb(hash_mb).with_threads(threads).with_book(book);
        Ok(Self(inarow::Solver::with_options(parse_game(game)?, &options)))
    }

    /// `None` if a limit was reached.
    fn solve(
        &self,
        py: Python<'_>,
        position: &Position,
        asked: PlainQuery,
    ) -> PyResult<Option<PlainSolution>> {
        // Most positions take less time than a thread does to start. Small boards need little of the caller's stack.
        const QUICK_NODES: u64 = 5000;
        const SMALL_AREA: usize = 128;
        let (position, query) = (&position.0, query(asked)?);
        let mut answer = Err(Unsolved::Limit);
        if position.game().area() <= SMALL_AREA {
            answer =
                self.0.solve(position, &query.with_nodes(QUICK_NODES.min(query.nodes.unwrap_or(u64::MAX))));
        }
        if answer == Err(Unsolved::Limit) {
            answer = interruptibly(py, |signals| self.0.solve_with(position, &query, signals), || Ok(()))?;
        }
        let solution = match answer {
            Ok(solution) => solution,
            Err(Unsolved::Limit) => return Ok(None),
            Err(error) => return Err(refusal(error)),
        };
        let worth = |score: Score| {
            (result_of(score), score.mate().filter(|_| score.exact), score.pons(position.empty_count()))
        };
        let plain = |played| PlainMove::new(position.game(), played);
        let moves = solution.moves.iter().map(|&(played, score)| (plain(played), worth(score))).collect();
        Ok(Some((worth(solution.score), solution.best.map(plain), moves)))
    }

    /// A row of 16-bit numbers for each position. `on_progress` gets the number answered.
    fn label<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        asked: PlainQuery,
        on_progress: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (query, answered) = (query(asked)?, AtomicUsize::new(0));
        let work = |signals: &Signals| {
            let count = |count| answered.store(count, Ordering::Relaxed);
            let answers = self.0.solve_batch_with(&batch.positions, &query, signals, count);
            let mut table = Vec::new();
            for (position, answer) in batch.positions.iter().zip(answers) {
                add_row(&mut table, position, answer.as_ref().ok(), query.all_moves);
            }
            table
        };
        let table =
            interruptibly(py, work, || on_progress.call1((answered.load(Ordering::Relaxed),)).map(drop))?;
        Ok(PyBytes::new(py, bytemuck::cast_slice(&table)))
    }
}
