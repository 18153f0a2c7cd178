//! Proving: exact solvers for Connect Four, m,n,k games and all others, and the [`Solver`] that picks among them.

mod batch;
mod bounds;
mod connect4;
mod general;
mod growth;
mod hash;
mod jobs;
mod mnk;
mod prover;
mod query;
mod ranking;
mod solver;
#[cfg(test)]
mod tests;

pub use batch::{Batch, BatchThread, Evaluator};
#[cfg(test)]
pub(crate) use bounds::Bounds;
pub(crate) use bounds::win_in;
pub use connect4::{
    Book, BookBuilder, BookFileError, BookPart, BookPlan, Draft, SampleKind, ordering_samples, read_book,
    score_samples, train_cost_network,
};
#[cfg(test)]
pub(crate) use general::GeneralSolver;
pub(crate) use hash::{AnyProver, HashTables, Purpose};
pub use hash::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};
pub use jobs::{Job, JobResult, JobTree, Orders};
#[cfg(test)]
pub(crate) use mnk::MnkSolver;
pub(crate) use prover::Prover;
#[cfg(test)]
pub(crate) use prover::ask_about;
pub use query::{Query, Solution};
pub(crate) use ranking::Ranking;
pub use solver::{Solver, SolverOptions, Unsolved};
