//! Proofs.

use inarow::proof::{Proof, ProofError, ProveOptions, prove_with};
use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::Position;
use crate::values::{CheckedLimits, outcome_name, refusal, side, sizes};

#[pyclass(frozen, name = "Proof", module = "inarow._native")]
pub struct CheckedProof(Proof);

#[pymethods]
impl CheckedProof {
    #[new]
    fn new(py: Python<'_>, json: &str) -> PyResult<Self> {
        py.detach(|| Proof::from_json(json)).map(Self).map_err(refusal)
    }

    #[staticmethod]
    fn find(
        py: Python<'_>,
        position: &Position,
        hash_mb: i128,
        threads: i128,
        limits: &CheckedLimits,
        positional: Option<&str>,
    ) -> PyResult<Self> {
        let mut options = ProveOptions::default();
        (options.hash_mb, options.threads) = sizes(hash_mb, threads)?;
        (options.movetime, options.positional) = (limits.0.movetime, side("positional", positional)?);
        match interruptibly(
            py,
            |signals| prove_with(&position.0, &options, signals, None, |_| ()),
            || Ok(()),
        )? {
            Err(error @ ProofError::Unfinished) => Err(PyTimeoutError::new_err(error.to_string())),
            found => found.map(Self).map_err(refusal),
        }
    }

    fn position(&self) -> Position {
        Position(self.0.position().clone())
    }

    fn result(&self) -> &'static str {
        outcome_name(self.0.result())
    }

    fn summary(&self) -> String {
        self.0.summary()
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn to_sgf(&self) -> String {
        self.0.to_sgf()
    }

    fn to_text(&self) -> String {
        self.0.to_text()
    }
}
