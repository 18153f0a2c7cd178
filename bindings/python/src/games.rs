//! Files of games, and their review.

use std::fs::File;
use std::path::PathBuf;

use inarow::{MoveReview, RecordedGame, Reviewer};
use inarow_arena::OutputFile;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::Position;
use crate::values::{
    CheckedLimits, Object, instance, outcome_name, parse, plain_move, python_chances, python_score, refusal,
    side_name,
};

#[pyclass(unsendable, module = "inarow._native")]
pub struct GameReader(inarow::GameReader<'static>);

#[pymethods]
impl GameReader {
    #[new]
    fn new(path: PathBuf, game: Option<&str>, notation: Option<&str>) -> PyResult<Self> {
        let (game, notation, shown) =
            (game.map(parse).transpose()?, notation.map(parse).transpose()?, path.display());
        let file = File::open(&path)
            .map_err(|error| std::io::Error::new(error.kind(), format!("{shown}: {error}")))?;
        inarow::GameReader::new(file, game, notation)
            .map(Self)
            .map_err(|error| refusal(format!("{shown}: {error}")))
    }

    /// The next game, or `None` at the end. It adds to `warnings`. After a broken game, which raises, it goes on.
    fn read(&mut self, py: Python<'_>, warnings: &Bound<'_, PyAny>) -> Object {
        let Some(game) = self.next(warnings)? else { return Ok(py.None()) };
        instance!(py => RecordedGame {
            position: Position(game.main_line()),
            x: &game.names[0],
            o: &game.names[1],
            result: game.outcome().map(outcome_name),
            date: &game.date,
            opening_plies: game.opening_plies,
        })
    }

    /// As `read`, with all that the game holds.
    fn read_json(&mut self, warnings: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        self.next(warnings)?.as_ref().map(serde_json::to_string).transpose().map_err(refusal)
    }
}

impl GameReader {
    fn next(&mut self, warnings: &Bound<'_, PyAny>) -> PyResult<Option<RecordedGame>> {
        let game = self.0.next().transpose().map_err(refusal)?;
        game.iter().try_for_each(|game| warnings.call_method1("extend", (&game.warnings,)).map(drop))?;
        Ok(game)
    }
}

#[pyfunction]
pub fn save_game(json: &str, path: PathBuf) -> PyResult<()> {
    let game: RecordedGame = serde_json::from_str(json).map_err(refusal)?;
    let (bytes, kind, mark) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("sgf") => (game.to_sgf().into_bytes(), "SGF", "(;"),
        Some("lib") => (game.to_lib().map_err(refusal)?, "a file of RenLib's", "RenLib"),
        _ => return Err(refusal(format!("'{}' names no format; expected .sgf or .lib", path.display()))),
    };
    let file = OutputFile::claim(&path, kind, |head| head.contains(mark), &[]);
    file.and_then(|file| file.write(bytes)).map_err(|error| PyOSError::new_err(format!("{error:#}")))
}

#[pyfunction]
pub fn annotate(py: Python<'_>, json: &str, limits: &CheckedLimits) -> PyResult<String> {
    let game: RecordedGame = serde_json::from_str(json).map_err(refusal)?;
    let work = |signals: &_| {
        let mut reviewer = Reviewer::new(limits.0.clone());
        let moves = reviewer.review_with(&game.main_line(), game.opening_plies, signals).unwrap_or_default();
        reviewer.annotate(&game, &moves, signals)
    };
    serde_json::to_string(&interruptibly(py, work, || Ok(()))?).map_err(refusal)
}

#[pyfunction]
pub fn review(
    py: Python<'_>,
    position: &Position,
    given: usize,
    limits: &CheckedLimits,
) -> PyResult<Vec<Py<PyAny>>> {
    let work = |signals: &_| Reviewer::new(limits.0.clone()).review_with(&position.0, given, signals);
    let python_review = |review: MoveReview| {
        instance!(py => MoveReview {
                    ply: review.ply,
                    player: side_name(review.player),
                    move: plain_move(review.played),
                    best: plain_move(review.best),
                    before: python_score(py, review.before)?,
                    after: python_score(py, review.after)?,
        chances_before: python_chances(py, review.chances_before)?,
        chances_after: python_chances(py, review.chances_after)?,
                    mark: review.mark.map(|mark| mark.to_string()),
                    reason: review.reason.to_string(),
                    best_reason: review.best_reason.to_string(),
                })
    };
    interruptibly(py, work, || Ok(()))?.into_iter().flatten().map(python_review).collect()
}
