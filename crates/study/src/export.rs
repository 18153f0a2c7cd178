//! A game in each notation that can hold it.

use std::collections::BTreeMap;

use anyhow::Result;
use inarow_core::game::{Game, Position};
use inarow_core::notation::{Notation, RecordedGame};
use serde::Deserialize;

use crate::opening::OpeningRecord;

/// A game of the page's, which has its own form of the opening.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Exported {
    #[serde(flatten)]
    recorded: RecordedGame,
    opening_record: Option<OpeningRecord>,
}

pub(super) fn sgf(Exported { mut recorded, opening_record }: Exported) -> Result<String> {
    if let Some(record) = opening_record {
        recorded.set_opening(record.progress(&recorded.main_line())?.opening)?;
    }
    Ok(recorded.to_sgf())
}

/// The protocol's commands that lead to `position`.
pub fn commands(position: &Position) -> String {
    let moves: String = position.history().iter().map(|played| format!(" {played}")).collect();
    let setup = match (position.is_set_up(), moves.is_empty()) {
        (false, true) => "startpos".into(),
        (false, false) => format!("moves{moves}"),
        (true, true) => format!("fen {}", position.fen()),
        (true, false) => format!("fen {} moves{moves}", position.start().fen()),
    };
    format!("newgame {}\nposition {setup}", position.game())
}

/// The main line, by notation.
pub(super) fn notations(recorded: &RecordedGame) -> BTreeMap<&'static str, Option<String>> {
    let (position, game) = (recorded.main_line(), recorded.start().game());
    // These notations do not name their game, so a line above does, unless it is the one that anybody would assume.
    let named = |notation: Notation, assumed: &[Game]| {
        let text = notation.write(&position).ok()?;
        Some(if assumed.contains(&game) { text } else { format!("newgame {game}\n{text}") })
    };
    BTreeMap::from([
        ("protocol", Some(commands(&position))),
        ("pons", named(Notation::Pons, &[Game::CONNECT4])),
        ("digits", named(Notation::Digits, &[Game::CONNECT4])),
        ("pos", named(Notation::Pos, &[Game::GOMOKU])),
        ("fen", named(Notation::Fen, &[Game::CONNECT4, Game::TICTACTOE, Game::GOMOKU])),
        ("psq", recorded.to_psq().ok()),
    ])
}
