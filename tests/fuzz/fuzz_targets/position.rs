//! No text makes a reader of positions panic, and a FEN that is accepted reads back the same.

#![no_main]

use inarow_core::game::Position;
use inarow_core::notation::Notation;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for game in ["connect4", "connect4 3x2 k 2", "tictactoe", "renju 12x2"] {
        let game = game.parse().unwrap();
        if let Ok(position) = Position::from_fen(game, text) {
            assert_eq!(Position::from_fen(game, &position.fen()), Ok(position));
        }
        for error in Notation::ALL.iter().filter_map(|notation| notation.read(game, text).err()) {
            assert!(!error.to_string().contains(char::is_control));
        }
    }
});
