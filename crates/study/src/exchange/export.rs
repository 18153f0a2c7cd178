//! A game in each notation that can hold it.

use serde::Serialize;

use inarow_core::game::Position;
use inarow_core::notation::{Notation, RecordedGame};

#[derive(Serialize)]
pub(crate) struct Export {
    notation: &'static str,
    text: String,
}

/// The protocol's command that leads to `position`.
pub fn position_command(position: &Position) -> String {
    let moves: String = position.history().iter().map(|played| format!(" {played}")).collect();
    match (set_up(position), moves.is_empty()) {
        (None, true) => "position startpos".into(),
        (None, false) => format!("position moves{moves}"),
        (Some(fen), true) => format!("position fen {fen}"),
        (Some(fen), false) => format!("position fen {fen} moves{moves}"),
    }
}

pub(crate) fn exports(position: &Position) -> Vec<Export> {
    let game = position.game();
    let recorded = RecordedGame::new(position);
    let written = |notation: Notation| notation.write(position).ok();
    let texts = [
        ("protocol", Some(format!("newgame {game}\n{}", position_command(position)))),
        ("pons", written(Notation::Pons)),
        ("digits", written(Notation::Digits)),
        ("pos", written(Notation::Pos)),
        ("psq", recorded.to_psq().ok()),
        ("sgf", Some(recorded.to_sgf())),
        ("fen", Some(position.fen())),
    ];
    texts.into_iter().filter_map(|(notation, text)| Some(Export { notation, text: text? })).collect()
}

/// The FEN from which the history began, unless that is the empty board with X to move.
pub(crate) fn set_up(position: &Position) -> Option<String> {
    position.is_set_up().then(|| position.start().fen())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exchange::import::read_games;
    use inarow_core::game::testing::random_games;

    #[test]
    fn every_export_reads_back() {
        for game in ["connect4", "connect4 10x4", "tictactoe", "renju 7x7", "gomoku 8x6 rule exact"] {
            for position in random_games(game, 3) {
                for Export { notation, text } in exports(&position) {
                    let stated = notation.parse::<Notation>().ok().filter(|known| known.is_digits());
                    let games = read_games(text.as_bytes(), position.game(), stated).unwrap().games;
                    let read = &games[0].recorded.main_line();
                    assert_eq!((games.len(), read.game(), read.fen()), (1, position.game(), position.fen()));
                    assert!(notation == "fen" || read.history() == position.history(), "{text}");
                }
            }
        }
    }
}
