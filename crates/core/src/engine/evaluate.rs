//! The score of a position with no search.

use super::settings::Settings;
use crate::board::with_board;
use crate::eval::leaf_value;
use crate::framework::{Score, Value};
use crate::game::Position;
use crate::search::Algorithm;

/// The static evaluation of `position` for the side to move, or the result if its game is over.
///
/// An estimate of 200 means odds of about e to 1. Estimates change from release to release.
pub fn evaluate(position: &Position) -> Score {
    evaluate_as(position, &Settings::default())
}

/// As [`evaluate`], by the evaluation that a search with `settings` uses.
pub(crate) fn evaluate_as(position: &Position, settings: &Settings) -> Score {
    Score::at_the_end(position).unwrap_or_else(|| {
        let estimate = match settings.algorithm {
            Algorithm::Tuned => {
                with_board!(position, |board| board.with_network(settings.eval_file.as_ref()).evaluate())
            }
            Algorithm::Minimax | Algorithm::AlphaBeta => leaf_value(position),
        };
        Score { value: Value::Estimate(estimate), exact: false }
    })
}
