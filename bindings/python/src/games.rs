//! Files of games, and their review.

use std::fs::File;
use std::path::PathBuf;

use inarow::{Notation, Reviewer};
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::{Position, outcome_name, side_name};
use crate::values::{PlainLimits, PlainMove, PlainScore, limits, parse_game, plain_score, refusal};

/// The main line, the names, result, date, opening plies and warnings.
type PlainGame = (Position, [Option<String>; 2], Option<&'static str>, Option<String>, usize, Vec<String>);

/// The ply, player, move, best move, scores before and after, and mark.
type PlainReview = (usize, &'static str, PlainMove, PlainMove, PlainScore, PlainScore, Option<String>);

#[pyclass(unsendable, module = "inarow._native")]
pub struct GameReader(inarow::GameReader<'static>);

#[pymethods]
impl GameReader {
    #[new]
    fn new(path: PathBuf, game: Option<&str>, notation: Option<&str>) -> PyResult<Self> {
        let game = game.map(parse_game).transpose()?;
        let notation = notation.map(str::parse::<Notation>).transpose().map_err(refusal)?;
        let shown = path.display();
        let file = File::open(&path)
            .map_err(|error| std::io::Error::new(error.kind(), format!("{shown}: {error}")))?;
        inarow::GameReader::new(file, game, notation)
            .map(Self)
            .map_err(|error| refusal(format!("{shown}: {error}")))
    }

    /// `None` at the end. A broken game raises, and the next call goes on after it.
    fn read(&mut self) -> PyResult<Option<PlainGame>> {
        Ok(self.0.next().transpose().map_err(refusal)?.map(|game| {
            let (line, result) = (Position(game.main_line()), game.outcome().map(outcome_name));
            (line, game.names, result, game.date, game.opening_plies, game.warnings)
        }))
    }
}

#[pyfunction]
pub fn review(
    py: Python<'_>,
    position: &Position,
    opening_plies: usize,
    asked: PlainLimits,
) -> PyResult<Vec<PlainReview>> {
    let (position, limits) = (&position.0, limits(asked)?);
    let work = |signals: &_| Reviewer::new(limits).review_with(position, opening_plies, signals);
    let plain = |played| PlainMove::new(position.game(), played);
    let reviews = interruptibly(py, work, || Ok(()))?.into_iter().flatten().map(|review| {
        let (before, after) = (plain_score(review.before), plain_score(review.after));
        let mark = review.mark.map(|mark| mark.to_string());
        (review.ply, side_name(review.player), plain(review.played), plain(review.best), before, after, mark)
    });
    Ok(reviews.collect())
}
