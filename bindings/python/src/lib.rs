//! The native part of the Python package. The classes that users see are in `python/inarow`.

mod engine;
mod games;
mod interrupt;
mod jobs;
mod labels;
mod opening;
mod position;
mod problems;
mod proofs;
mod solver;
mod values;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        engine::Engine,
        games::{GameReader, annotate, review, save_game},
        jobs::{JobTree, Worker},
        labels::Batch,
        opening::Opening,
        position::Position,
        problems::{find_problems, format_problems},
        proofs::{Proof, prove},
        solver::{CheckedQuery, Solver},
        values::CheckedLimits,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const UNKNOWN: i16 = crate::labels::UNKNOWN;

    #[pyfunction]
    fn run_command_line(py: Python<'_>, python: PathBuf, script: String, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| inarow::run_hosted_command_line(python, vec![script], arguments));
        // An `ExitCode` does not give its number away.
        (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(u8::MAX)
    }
}
