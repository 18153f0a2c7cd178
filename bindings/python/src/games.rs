//! Files of games, and their review.

use std::fs::File;
use std::path::PathBuf;

use inarow::{MoveReview, Reviewer};
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::Position;
use crate::values::{
    CheckedLimits, Object, instance, outcome_name, parse, plain_move, python_score, refusal, side_name,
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
        let Some(game) = self.0.next().transpose().map_err(refusal)? else {
            return Ok(py.None());
        };
        warnings.call_method1("extend", (&game.warnings,))?;
        instance!(py => RecordedGame {
            position: Position(game.main_line()),
            x: &game.names[0],
            o: &game.names[1],
            result: game.outcome().map(outcome_name),
            date: &game.date,
            opening_plies: game.opening_plies,
        })
    }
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
            mark: review.mark.map(|mark| mark.to_string()),
            reason: review.reason.to_string(),
            best_reason: review.best_reason.to_string(),
        })
    };
    interruptibly(py, work, || Ok(()))?.into_iter().flatten().map(python_review).collect()
}
