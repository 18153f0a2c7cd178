//! Matches, suites and their statistics. Drives engines as child processes.

pub(crate) mod driver;
pub(crate) mod files;
pub(crate) mod limit;
pub(crate) mod matches;
mod setup;
pub(crate) mod suite;
