//! Openings under a tournament's rule.

use pyo3::prelude::*;

use crate::position::Position;
use crate::values::{PlainMove, parse, plain_moves, refusal, side_name};

/// A game's opening under a rule such as `"soosyrv-8"`, which any steps may follow. It never changes.
///
/// A step is spelt `"h8 h9 i9"`, `"swap"`, `"g7 declare 2"`, `"offer g8 i8"` or `"choose i8"`, and commas split several.
#[pyclass(frozen, eq, module = "inarow")]
#[derive(PartialEq)]
pub struct Opening(pub inarow::Opening);

#[pymethods]
impl Opening {
    #[new]
    #[pyo3(signature = (rule, game="renju"))]
    fn new(rule: &str, game: &str) -> PyResult<Self> {
        inarow::Opening::read(parse(game)?, rule).map(Self).map_err(refusal)
    }

    /// The opening after more steps. One against the rule raises `ValueError`, which says what is allowed.
    fn play(&self, steps: &str) -> PyResult<Self> {
        let mut next = self.0.clone();
        next.play(steps).map(|()| Self(next)).map_err(refusal)
    }

    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    #[getter]
    fn steps(&self) -> Vec<String> {
        self.0.actions().iter().map(ToString::to_string).collect()
    }

    #[getter]
    fn position(&self) -> Position {
        Position(self.0.position().clone())
    }

    /// The colour whose holder has the turn.
    #[getter]
    fn actor(&self) -> &'static str {
        side_name(self.0.actor())
    }

    /// The colour that is now held by the player who began.
    #[getter]
    fn opener(&self) -> &'static str {
        side_name(self.0.opener())
    }

    /// What the rule allows now, in words.
    #[getter]
    fn expected(&self) -> String {
        self.0.expected()
    }

    #[getter]
    fn declared(&self) -> Option<usize> {
        self.0.declared()
    }

    #[getter]
    fn offers(&self) -> Vec<PlainMove> {
        plain_moves(self.0.offers())
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Opening('{}', '{}')", self.0, self.0.position().game())
    }

    fn __getnewargs__(&self) -> (String, String) {
        (self.0.to_string(), self.0.position().game().to_string())
    }
}
