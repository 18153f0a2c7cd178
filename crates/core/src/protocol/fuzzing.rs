//! What the targets in `fuzz/` call. Compiled only for them.

use super::dialect::{Dialect, Input, Replies};
use super::gomocup::Gomocup;
use super::uci::Uci;
use crate::game::Game;
use crate::notation::{GameReader, Lines, Notation, TableReader, TableSpec};
use crate::platform::Instant;

/// Runs `input` as a session in each dialect, stopping every search as it begins.
pub fn session(input: &[u8]) {
    converse(Uci::new(Game::default()), input);
    converse(Gomocup::new(None), input);
}

fn converse(mut dialect: impl Dialect, input: &[u8]) {
    let mut replies = Replies::default();
    for line in Lines::new(input).map_while(Result::ok) {
        // These are read, but running them would take the fuzzer's time or memory.
        let is_costly =
            ["bench", "hash", "thread"].iter().any(|word| line.text.to_lowercase().contains(word));
        for input in dialect.read(line).into_iter().filter(|_| !is_costly) {
            let Input::Command(command) = input else { continue };
            if let Some(running) = dialect.run(command, Instant::now(), &mut replies) {
                running.watch.signals.stop();
                running.watch.events.iter().for_each(|event| dialect.report(event, &mut replies));
                dialect.finish(&mut replies);
            }
        }
    }
    assert!(!replies.take().contains(|letter: char| letter.is_control() && letter != '\n'));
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
