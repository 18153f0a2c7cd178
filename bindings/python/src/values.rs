//! Conversions between the core's values and Python's.

use std::fmt::Display;
use std::time::Duration;

use inarow::{Game, Limits, Move, Score, Value};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A column with gravity, else a cell.
#[derive(IntoPyObject)]
pub enum PlainMove {
    Column(usize),
    Cell(String),
}

impl PlainMove {
    pub fn new(game: Game, played: Move) -> Self {
        if game.has_gravity() { Self::Column(played.cell().column()) } else { Self::Cell(played.to_string()) }
    }
}

/// The place of a move in an array: its column with gravity, else its cell, row by row from the top left.
pub fn move_index(game: Game, played: Move) -> usize {
    let rows_above = if game.has_gravity() { 0 } else { game.height() - 1 - played.cell().row() };
    rows_above * game.width() + played.cell().column()
}

pub fn move_count(game: Game) -> usize {
    if game.has_gravity() { game.width() } else { game.area() }
}

/// The fields of Python's `Score`: text, value, mate, cp and exact.
pub type PlainScore = (String, Option<i16>, Option<i32>, Option<i32>, bool);

pub fn plain_score(score: Score) -> PlainScore {
    let cp = match score.value {
        Value::Estimate(cp) => Some(cp),
        Value::Draw => Some(0),
        Value::Win(_) | Value::Loss(_) => None,
    };
    (score.to_string(), result_of(score), score.mate(), cp, score.exact)
}

/// 1, 0 or -1, if it is proven.
pub fn result_of(score: Score) -> Option<i16> {
    match score.value {
        Value::Win(_) => Some(1),
        Value::Draw => Some(0),
        Value::Loss(_) => Some(-1),
        Value::Estimate(_) => None,
    }
}

pub fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn parse_game(name: &str) -> PyResult<Game> {
    name.parse().map_err(refusal)
}

/// `None` stays `None`.
pub fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let convert = |seconds| {
        Duration::try_from_secs_f64(seconds).map_err(|_| {
            refusal(format!("seconds is {seconds}; expected a finite number that is not negative"))
        })
    };
    seconds.map(convert).transpose()
}

/// Depth, nodes and seconds.
pub type PlainLimits = (Option<u32>, Option<u64>, Option<f64>);

pub fn limits((depth, nodes, seconds): PlainLimits) -> PyResult<Limits> {
    let mut limits = Limits::default();
    (limits.depth, limits.nodes, limits.movetime) = (depth, nodes, duration(seconds)?);
    Ok(limits)
}
