//! One hard position as jobs, for `inarow.cluster`.

use std::path::PathBuf;

use inarow::{Job, JobResult, Orders, SolverOptions};
use inarow_arena::OutputFile;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::Position;
use crate::solver::{CheckedQuery, python_solution};
use crate::values::{Object, parse, refusal, sizes};

/// A job and its result as tuples, which pickle.
type PlainJob = (Position, i32, u64);
type PlainResult = (Option<bool>, Vec<usize>, u64);
type PlainOrders = (Vec<u64>, Vec<(u64, PlainJob)>);

#[pyclass(module = "inarow._native")]
pub struct JobTree {
    tree: inarow::JobTree,
    position: inarow::Position,
    all_moves: bool,
    file: Option<OutputFile>,
    /// Once there are no more orders.
    solution: Option<inarow::Solution>,
}

fn os_error(error: impl std::fmt::Display) -> PyErr {
    PyOSError::new_err(format!("{error:#}"))
}

#[pymethods]
impl JobTree {
    #[new]
    fn new(position: &Position, query: &CheckedQuery, checkpoint: Option<PathBuf>) -> PyResult<Self> {
        let mut tree = inarow::JobTree::new(position.0.clone(), query.0);
        let file = checkpoint.as_deref().map(OutputFile::claim_checkpoint).transpose().map_err(os_error)?;
        if let Some(path) = checkpoint.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
            let refused = |cause| refusal(format!("cannot resume from {}: {cause}", path.display()));
            tree.resume(&std::fs::read(&path)?).map_err(refused)?;
        }
        Ok(Self { tree, position: position.0.clone(), all_moves: query.0.all_moves, file, solution: None })
    }

    #[setter]
    fn set_least_nodes(&mut self, nodes: u64) {
        self.tree.least_nodes = nodes;
    }

    /// The jobs to cancel and to start, or `None` once the position is solved.
    fn orders(&mut self, workers: usize) -> Option<PlainOrders> {
        let plain = |(number, job): (u64, Job)| (number, (Position(job.position), job.target, job.nodes));
        match self.tree.orders(workers) {
            Orders::Work { cancel, start } => return Some((cancel, start.into_iter().map(plain).collect())),
            Orders::Done(solution) => self.solution = Some(solution),
        }
        None
    }

    fn report(&mut self, number: u64, result: PlainResult) {
        self.tree.report(number, &JobResult { answer: result.0, refuted: result.1, nodes: result.2 });
    }

    fn solution(&self, py: Python<'_>) -> Object {
        python_solution(py, &self.position, self.solution.as_ref(), self.all_moves)
    }

    fn progress(&self) -> String {
        let effort = self.tree.effort();
        format!("{} nodes{}", effort.nodes, effort.standing())
    }

    fn save(&self) -> PyResult<()> {
        self.file.iter().try_for_each(|file| file.write(self.tree.checkpoint())).map_err(os_error)
    }

    /// Lets another run have the checkpoint.
    fn close(&mut self) {
        self.file = None;
    }
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Worker(inarow::Solver);

#[pymethods]
impl Worker {
    /// Without `hash_mb` the table grows with the jobs.
    #[new]
    fn new(game: &str, hash_mb: Option<i128>) -> PyResult<Self> {
        let options = match hash_mb {
            Some(hash_mb) => SolverOptions::default().with_hash_mb(sizes(hash_mb, 1)?.0),
            None => SolverOptions::default().with_growth(true),
        };
        Ok(Self(inarow::Solver::with_options(parse(game)?, &options)))
    }

    fn run(&self, py: Python<'_>, position: &Position, target: i32, nodes: u64) -> PyResult<PlainResult> {
        let job = Job { position: position.0.clone(), target, nodes };
        let result = interruptibly(py, |signals| job.run(&self.0, signals), || Ok(()))?;
        Ok((result.answer, result.refuted, result.nodes))
    }
}
