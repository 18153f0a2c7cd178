//! The runner of batches: items go to several threads, and their answers come back in order and in bounded memory.

mod desk;
mod queue;
mod runner;

pub use desk::{Desk, Judge};
pub use runner::Batch;
