//! Conversions between the core's values and Python's, and the checks of arguments.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use inarow::threats::ThreatKind;
use inarow::{Chances, Game, Limits, Move, Outcome, Player, Score, SolverOptions, Value};
use inarow_core::solve::{MAX_HASH_MB, MAX_THREADS, read_book};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub type Object = PyResult<Py<PyAny>>;

/// Makes an instance of one of the package's classes from named fields.
macro_rules! instance {
    ($py:ident => $class:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), $value)?;)*
        static CLASS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        CLASS.import($py, "inarow", stringify!($class))?.call((), Some(&fields)).map(Bound::unbind)
    }};
}
pub(crate) use instance;

/// A column with gravity, else a cell.
#[derive(IntoPyObject)]
pub enum PlainMove {
    Column(usize),
    Cell(String),
}

pub fn plain_move(played: Move) -> PlainMove {
    let word = played.to_string();
    word.parse().map_or(PlainMove::Cell(word), PlainMove::Column)
}

pub fn plain_moves(moves: &[Move]) -> Vec<PlainMove> {
    moves.iter().copied().map(plain_move).collect()
}

/// The place of a move in an array: its column with gravity, else its cell, row by row from the top left.
pub fn move_index(game: Game, played: Move) -> usize {
    let rows_above = if game.has_gravity() { 0 } else { game.height() - 1 - played.cell().row() };
    rows_above * game.width() + played.cell().column()
}

pub fn python_chances(py: Python<'_>, chances: Chances) -> Object {
    let [win, draw, loss] = [chances.win, chances.draw, chances.loss].map(|share| f64::from(share) / 1000.0);
    instance!(py => Chances { win: win, draw: draw, loss: loss })
}

pub fn python_score(py: Python<'_>, score: Score) -> Object {
    let cp = match score.value {
        Value::Estimate(cp) => Some(cp),
        value => (value == Value::Draw).then_some(0),
    };
    let (text, value) = (score.to_string(), result_of(score));
    instance!(py => Score { text: text, value: value, mate: score.mate(), cp: cp, exact: score.exact })
}

/// 1, 0 or -1, if it is proven.
pub fn result_of(score: Score) -> Option<i32> {
    match score.value {
        Value::Win(_) => Some(1),
        Value::Draw => Some(0),
        Value::Loss(_) => Some(-1),
        Value::Estimate(_) => None,
    }
}

pub fn side_name(side: Player) -> &'static str {
    if side == Player::X { "x" } else { "o" }
}

pub fn outcome_name(outcome: Outcome) -> &'static str {
    if let Outcome::Win(winner) = outcome { side_name(winner) } else { "draw" }
}

pub fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Reads the name of a game or a notation.
pub fn parse<T: std::str::FromStr<Err: Display>>(name: &str) -> PyResult<T> {
    name.parse().map_err(refusal)
}

/// The side that the argument `name` gives, if any.
pub fn side(name: &str, word: Option<&str>) -> PyResult<Option<Player>> {
    let named = |word| [Player::X, Player::O].into_iter().find(|&side| side_name(side) == word);
    word.map(|word| named(word).ok_or_else(|| refusal(format!("{name} is '{word}'; expected 'x' or 'o'"))))
        .transpose()
}

/// The kind of win that `word` names.
pub fn threat_kind(word: &str) -> PyResult<ThreatKind> {
    let named = [ThreatKind::Vcf, ThreatKind::Vct].into_iter().find(|kind| kind.to_string() == word);
    named.ok_or_else(|| refusal(format!("kind is '{word}'; expected 'vcf' or 'vct'")))
}

/// The number that the argument `name` gives, if it is in its range.
pub fn within<T: TryFrom<i128> + PartialOrd + Display>(
    name: &str,
    number: i128,
    range: RangeInclusive<T>,
) -> PyResult<T> {
    let checked = T::try_from(number).ok().filter(|number| range.contains(number));
    checked
        .ok_or_else(|| refusal(format!("{name} is {number}; expected {} to {}", range.start(), range.end())))
}

/// Reads the file that the argument `name` gives, if any.
pub fn read_file<T, E: Display>(
    name: &str,
    path: Option<&Path>,
    read: impl Fn(&Path) -> Result<T, E>,
) -> PyResult<Option<T>> {
    let read =
        |path: &Path| read(path).map_err(|error| refusal(format!("{name} '{}': {error}", path.display())));
    path.map(read).transpose()
}

/// The limits of one call.
#[pyclass(frozen, name = "Limits", module = "inarow._native")]
pub struct CheckedLimits(pub Limits);

#[pymethods]
impl CheckedLimits {
    #[new]
    pub fn new(depth: Option<i128>, nodes: Option<i128>, seconds: Option<f64>) -> PyResult<Self> {
        let time = |seconds| {
            let bad =
                |_| refusal(format!("seconds is {seconds}; expected a finite number that is not negative"));
            Duration::try_from_secs_f64(seconds).map_err(bad)
        };
        let depth = depth.map(|depth| within("depth", depth, 1..=1000)).transpose()?;
        let nodes = nodes.map(|nodes| within("nodes", nodes, 1..=u64::MAX)).transpose()?;
        Ok(Self(Limits { depth, nodes, movetime: seconds.map(time).transpose()?, ..Limits::default() }))
    }

    fn with_passes(&self, may_pass: bool) -> Self {
        Self(Limits { may_pass, ..self.0.clone() })
    }
}

/// The megabytes of a table and the number of threads.
pub fn sizes(hash_mb: i128, threads: i128) -> PyResult<(usize, usize)> {
    Ok((within("hash_mb", hash_mb, 1..=MAX_HASH_MB)?, within("threads", threads, 1..=MAX_THREADS)?))
}

/// The game and the options that Python's `Solver` and `Engine` both have as attributes.
pub fn shared_options(owner: &Bound<'_, PyAny>) -> PyResult<(Game, SolverOptions)> {
    let game: Game = parse(owner.getattr("game")?.extract()?)?;
    let (hash_mb, threads) =
        sizes(owner.getattr("hash_mb")?.extract()?, owner.getattr("threads")?.extract()?)?;
    let path: Option<PathBuf> = owner.getattr("book_file")?.extract()?;
    let book_file =
        read_file("book_file", path.as_deref(), |path| read_book(path, Some(game)))?.map(Arc::new);
    Ok((
        game,
        SolverOptions {
            hash_mb,
            threads,
            grows: false,
            book: owner.getattr("book")?.is_truthy()?,
            book_file,
        },
    ))
}
