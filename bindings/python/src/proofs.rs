//! Proofs that anyone can check.

use inarow::proof::{ProofError, ProveOptions, prove_with};
use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::interrupt::interruptibly;
use crate::position::Position;
use crate::values::{CheckedLimits, outcome_name, refusal, side, sizes};

/// The whole strategy behind a result.
///
/// `Proof(text)` reads the JSON of `inarow prove`, and checks it by the plain rules alone. A proof that does not
/// hold raises `ValueError`.
#[pyclass(frozen, module = "inarow")]
pub struct Proof(inarow::proof::Proof);

#[pymethods]
impl Proof {
    #[new]
    fn new(py: Python<'_>, json: &str) -> PyResult<Self> {
        py.detach(|| inarow::proof::Proof::from_json(json)).map(Self).map_err(refusal)
    }

    /// What it is about.
    #[getter]
    fn position(&self) -> Position {
        Position(self.0.position().clone())
    }

    /// The result with best play: `"x"`, `"o"` or `"draw"`.
    #[getter]
    fn result(&self) -> &'static str {
        outcome_name(self.0.result())
    }

    /// The form that `Proof` and `inarow verify` read.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// A tree of variations, for Renju programs.
    fn to_sgf(&self) -> String {
        self.0.to_sgf()
    }

    fn __str__(&self) -> String {
        self.0.to_text()
    }

    fn __repr__(&self) -> String {
        format!("<Proof: {}>", self.0.summary())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.to_json(),))
    }
}

/// Finds a proof as `inarow prove` does. Raises `TimeoutError` after `seconds`, and `ValueError` if none can be had.
///
/// On a large board, the side `positional` may also win by moves that threaten nothing.
#[pyfunction(signature = (position, *, seconds=None, hash_mb=64, threads=1, positional=None))]
pub fn prove(
    py: Python<'_>,
    position: &Position,
    seconds: Option<f64>,
    hash_mb: i128,
    threads: i128,
    positional: Option<&str>,
) -> PyResult<Proof> {
    let mut options = ProveOptions::default();
    (options.hash_mb, options.threads) = sizes(hash_mb, threads)?;
    options.movetime = CheckedLimits::new(None, None, seconds)?.0.movetime;
    options.positional = side("positional", positional)?;
    let work = |signals: &_| prove_with(&position.0, &options, signals, None, |_| ());
    match interruptibly(py, work, || Ok(()))? {
        Err(error @ ProofError::Unfinished) => Err(PyTimeoutError::new_err(error.to_string())),
        found => found.map(Proof).map_err(refusal),
    }
}
