//! A recorded game as JSON, which is how the page sends, receives and keeps one.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::recorded::{Markup, RecordedGame, RecordedMove};
use crate::game::{Cell, Opening, Outcome, Player, Position, Result, excerpt, refuse};

const RESULTS: [(&str, Outcome); 3] =
    [("x", Outcome::Win(Player::X)), ("o", Outcome::Win(Player::O)), ("draw", Outcome::Draw)];

#[derive(Deserialize, Serialize)]
struct JsonMove {
    cell: String,
    parent: Option<usize>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(flatten)]
    markup: Markup,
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
    #[serde(flatten)]
    markup: Markup,
    /// As an [`Opening`] displays.
    #[serde(rename = "openingSteps", skip_serializing_if = "Option::is_none")]
    steps: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offers: Vec<Cell>,
}

impl JsonGame {
    fn checked(self) -> Result<RecordedGame> {
        let Self {
            game,
            start,
            moves,
            names,
            date,
            comment,
            opening,
            result: word,
            forfeit,
            saved,
            markup,
            steps,
            offers,
        } = self;
        let game = game.parse()?;
        let start = start.map_or(Ok(Position::new(game)), |fen| Position::from_fen(game, &fen))?;
        let result =
            RESULTS.into_iter().find(|(name, _)| Some(*name) == word.as_deref()).map(|(_, result)| result);
        if let (Some(word), None) = (word, result) {
            refuse!("bad result '{}'; expected x, o or draw", excerpt(&word));
        }
        let (moves, markups): (Vec<_>, Vec<_>) =
            moves.into_iter().map(|each| ((each.cell, each.parent, each.comment), each.markup)).unzip();
        let tree = RecordedGame::with_variations(&start, moves)?;
        let mut recorded = RecordedGame {
            names,
            result,
            forfeit,
            date,
            comment,
            saved,
            markup,
            opening_plies: opening,
            ..tree
        };
        recorded.moves.iter_mut().zip(markups).for_each(|(each, markup)| each.markup = markup);
        for markup in recorded.moves.iter().map(|each| &each.markup).chain([&recorded.markup]) {
            if let Some((cell, _)) =
                markup.labels.iter().find(|(cell, _)| game.cell(cell.column(), cell.row()).is_none())
            {
                refuse!("the label on {cell} is off the board");
            }
        }
        steps.map_or(Ok(()), |steps| recorded.set_opening(Opening::read(game, &steps)?))?;
        recorded.set_offers(offers);
        Ok(recorded)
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
        let Self {
            start, moves, names, forfeit, date, comment, saved, markup, opening_plies: opening, ..
        } = self.clone();
        let json_move = |RecordedMove { played, parent, comment, markup }| JsonMove {
            cell: played.cell().to_string(),
            parent,
            comment,
            markup,
        };
        let moves = moves.into_iter().map(json_move).collect();
        let result =
            RESULTS.into_iter().find(|(_, result)| Some(*result) == outcome).map(|(name, _)| name.into());
        let (game, start) = (start.game().to_string(), start.is_set_up().then(|| start.fen()));
        let steps = self.opening.as_ref().map(Opening::to_string);
        let offers = self.offers.iter().map(|offer| offer.cell()).collect();
        JsonGame {
            game,
            start,
            moves,
            names,
            date,
            comment,
            opening,
            result,
            forfeit,
            saved,
            markup,
            steps,
            offers,
        }
        .serialize(serializer)
    }
}
