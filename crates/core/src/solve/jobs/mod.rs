//! One hard position on many machines, by job-level search: a driver keeps the top of the tree, and workers solve its
//! leaves. Whoever uses this carries the jobs to the workers and their results back.

mod job;
#[cfg(test)]
mod tests;
mod top;
mod tree;

pub use job::{Job, JobResult};
pub use tree::{JobTree, Orders};
