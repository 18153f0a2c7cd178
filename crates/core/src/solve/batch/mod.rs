//! The runner of batches: items go to several threads, and their answers come back in order and in bounded memory.

mod queue;
mod runner;
mod team;

pub use runner::Batch;
pub use team::{BatchThread, Evaluator};
