//! A game with its variations, names and comments, as the page sends and receives it.

use serde::{Deserialize, Serialize};

use super::error::RequestError;
use super::view::{Record, read_side, result_name};
use inarow_core::game::Outcome;
use inarow_core::notation::RecordedGame;

#[derive(Deserialize, Serialize)]
struct TreeMove {
    cell: String,
    /// The index of the move before it; `None` for a first move.
    parent: Option<usize>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct GameTree {
    game: String,
    start: Option<String>,
    /// Depth first: the main line, and then each variation.
    moves: Vec<TreeMove>,
    names: [Option<String>; 2],
    date: Option<String>,
    comment: String,
    /// How many moves of the main line were given.
    opening: usize,
    /// `x`, `o` or `draw`: on the board, or as the file states it.
    result: Option<String>,
    /// How it ended, if by forfeit.
    forfeit: Option<String>,
}

impl GameTree {
    pub fn new(recorded: &RecordedGame) -> Self {
        let Record { game, start, .. } = Record::new(recorded.start());
        let moves = recorded.moves().iter().map(|each| TreeMove {
            cell: each.played.cell().to_string(),
            parent: each.parent,
            comment: each.comment.clone(),
        });
        Self {
            game,
            start,
            moves: moves.collect(),
            names: recorded.names.clone(),
            date: recorded.date.clone(),
            comment: recorded.comment.clone(),
            opening: recorded.opening_plies,
            result: recorded.outcome().map(result_name),
            forfeit: recorded.forfeit.clone(),
        }
    }

    /// The game, once every move has been checked.
    pub fn recorded(self) -> Result<RecordedGame, RequestError> {
        let start = Record { game: self.game, start: self.start, moves: Vec::new() }.position()?;
        let moves = self.moves.into_iter().map(|each| (each.cell, each.parent, each.comment));
        let mut recorded = RecordedGame::with_variations(&start, moves)?;
        recorded.result = match self.result.as_deref() {
            None => None,
            Some("draw") => Some(Outcome::Draw),
            Some(side) => Some(Outcome::Win(read_side(side)?)),
        };
        (recorded.names, recorded.date, recorded.comment) = (self.names, self.date, self.comment);
        (recorded.opening_plies, recorded.forfeit) = (self.opening, self.forfeit);
        Ok(recorded)
    }
}
