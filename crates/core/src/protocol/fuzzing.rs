//! What the targets in `fuzz/` call. Compiled only for them.

use super::conversation::{Conversation, State};
use crate::game::Game;
use crate::notation::{GameReader, Lines, Notation, TableReader, TableSpec};
use crate::platform::Instant;

/// Runs `input` as a session in each dialect, stopping every search as it begins.
pub fn session(input: &[u8]) {
    // These would take the fuzzer's time or memory.
    let is_costly =
        |text: &str| ["bench", "hash", "thread"].iter().any(|word| text.to_lowercase().contains(word));
    for is_brain in [false, true] {
        let mut conversation = Conversation::new(None, is_brain);
        let lines = Lines::new(input).map_while(Result::ok).filter(|line| !is_costly(&line.text));
        lines.for_each(|line| conversation.hear(line, Instant::now()));
        conversation.end_input();
        conversation.stop_all();
        loop {
            match conversation.step() {
                State::Ended => break,
                State::Searching => conversation.finish(),
                State::Ready | State::Busy => {}
            }
        }
        assert!(!conversation.take_replies().contains(|letter: char| letter.is_control() && letter != '\n'));
    }
}

/// Reads `line` in each notation of the data tools.
pub fn notations(game: Game, line: &str) {
    for notation in Notation::ALL {
        if let Err(error) = notation.read_line(game, line).position {
            assert!(!error.contains(char::is_control));
        }
    }
}

/// Reads `bytes` as a table in each notation, and as a file of games. A game must survive being written as SGF.
pub fn files(bytes: &[u8]) {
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
}
