//! No file makes the readers of tables and games panic, and a game that is read can be written and read again.

#![no_main]

use inarow_core::game::Game;
use inarow_core::notation::{GameReader, Lines, Notation, TableReader, TableSpec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for &notation in Notation::ALL {
        let spec = TableSpec { game: Game::default(), notation: Some(notation), column: None };
        TableReader::new(Lines::new(bytes), spec).map_while(Result::ok).for_each(|row| drop(row.text()));
    }
    for hint in [None, Some(Game::RENJU)] {
        for game in GameReader::new(bytes, hint, None).into_iter().flatten().flatten() {
            let again =
                GameReader::new(game.to_sgf().as_bytes(), None, None).unwrap().next().unwrap().unwrap();
            assert_eq!((again.main_line(), again.moves().len()), (game.main_line(), game.moves().len()));
        }
    }
});
