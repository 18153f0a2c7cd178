//! A game in each notation that can hold it.

use serde::Serialize;

use super::{psq, set_up};
use crate::game::Position;

#[derive(Serialize)]
pub(in crate::ui) struct Export {
    notation: &'static str,
    text: String,
}

/// The protocol's command that leads to `position`.
pub(in crate::ui) fn position_command(position: &Position) -> String {
    let moves: String = position.history().iter().map(|played| format!(" {played}")).collect();
    match (set_up(position), moves.is_empty()) {
        (None, true) => "position startpos".into(),
        (None, false) => format!("position moves{moves}"),
        (Some(fen), true) => format!("position fen {fen}"),
        (Some(fen), false) => format!("position fen {fen} moves{moves}"),
    }
}

pub(in crate::ui) fn exports(position: &Position) -> Vec<Export> {
    let game = position.game();
    let cells = || position.history().iter().map(|played| played.cell());
    let or_dash = |text: String| if text.is_empty() { "-".into() } else { text };
    let digits = |first: usize| or_dash(cells().map(|cell| (cell.column() + first).to_string()).collect());
    let is_from_empty = set_up(position).is_none();
    let has_digits = |first: usize| is_from_empty && game.has_gravity() && game.width() + first <= 10;
    let texts = [
        ("protocol", Some(format!("newgame {game}\n{}", position_command(position)))),
        ("pons", has_digits(1).then(|| digits(1))),
        ("digits", has_digits(0).then(|| digits(0))),
        ("pos", is_from_empty.then(|| or_dash(cells().map(|cell| cell.to_string()).collect()))),
        ("psq", (is_from_empty && psq::can_hold(game)).then(|| psq::write(position))),
        ("fen", Some(position.fen())),
    ];
    texts.into_iter().filter_map(|(notation, text)| Some(Export { notation, text: text? })).collect()
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::game::testing::random_games;
    use crate::notation::Notation;
    use crate::ui::exchange::read_games;

    #[test]
    fn every_export_reads_back() {
        for game in ["connect4", "connect4 10x4", "tictactoe", "renju 7x7", "gomoku 8x6 rule exact"] {
            for position in random_games(game, 3) {
                for Export { notation, text } in exports(&position) {
                    let stated = Notation::from_str(notation, false).ok().filter(|known| known.is_digits());
                    let games = read_games(text.as_bytes(), position.game(), stated).unwrap().games;
                    let read = &games[0].position;
                    assert_eq!((games.len(), read.game(), read.fen()), (1, position.game(), position.fen()));
                    assert!(notation == "fen" || read.history() == position.history(), "{text}");
                }
            }
        }
    }
}
