//! A recorded game as JSON, which is how the page sends, receives and keeps one.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::recorded::{RecordedGame, RecordedMove};
use crate::game::{Outcome, Player, Position, Result, excerpt, refuse};

const RESULTS: [(&str, Outcome); 3] =
    [("x", Outcome::Win(Player::X)), ("o", Outcome::Win(Player::O)), ("draw", Outcome::Draw)];

#[derive(Deserialize, Serialize)]
struct JsonMove {
    cell: String,
    parent: Option<usize>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
}

/// The fields of a [`RecordedGame`], not yet checked.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct JsonGame {
    game: String,
    /// A FEN, unless the game began on the empty board.
    start: Option<String>,
    moves: Vec<JsonMove>,
    names: [Option<String>; 2],
    date: Option<String>,
    comment: String,
    opening: usize,
    result: Option<String>,
    forfeit: Option<String>,
    saved: Option<String>,
}

impl JsonGame {
    fn checked(self) -> Result<RecordedGame> {
        let Self { game, start, moves, names, date, comment, opening, result: word, forfeit, saved } = self;
        let game = game.parse()?;
        let start = start.map_or(Ok(Position::new(game)), |fen| Position::from_fen(game, &fen))?;
        let result =
            RESULTS.into_iter().find(|(name, _)| Some(*name) == word.as_deref()).map(|(_, result)| result);
        if let (Some(word), None) = (word, result) {
            refuse!("bad result '{}'; expected x, o or draw", excerpt(&word));
        }
        let moves = moves.into_iter().map(|each| (each.cell, each.parent, each.comment));
        let recorded = RecordedGame::with_variations(&start, moves)?;
        Ok(RecordedGame { names, result, forfeit, date, comment, saved, opening_plies: opening, ..recorded })
    }
}

impl<'de> Deserialize<'de> for RecordedGame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        JsonGame::deserialize(deserializer)?.checked().map_err(D::Error::custom)
    }
}

impl Serialize for RecordedGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let outcome = self.outcome();
        let Self { start, moves, names, forfeit, date, comment, saved, opening_plies: opening, .. } =
            self.clone();
        let json_move = |RecordedMove { played, parent, comment }| JsonMove {
            cell: played.cell().to_string(),
            parent,
            comment,
        };
        let moves = moves.into_iter().map(json_move).collect();
        let result =
            RESULTS.into_iter().find(|(_, result)| Some(*result) == outcome).map(|(name, _)| name.into());
        let (game, start) = (start.game().to_string(), start.is_set_up().then(|| start.fen()));
        JsonGame { game, start, moves, names, date, comment, opening, result, forfeit, saved }
            .serialize(serializer)
    }
}
