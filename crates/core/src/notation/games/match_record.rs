//! A line of the record that `inarow match` writes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::recorded::{RecordedGame, player_name};
use crate::game::{Outcome, Player, Position};
use crate::notation::error::{NotationError, refuse};
use crate::notation::move_list::play_words;

pub const RECORD_VERSION: u32 = 2;

/// Why a game ended. From `Forbidden` on, they are the loser's fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Line,
    NoMoves,
    OnlyForbidden,
    MaxPlies,
    Adjudicated,
    Forbidden,
    Illegal,
    Time,
    Hang,
    Crash,
    Flood,
    Refused,
}

impl Reason {
    pub fn is_forfeit(self) -> bool {
        self >= Self::Forbidden
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Line => "a line",
            Self::NoMoves => "no move left",
            Self::OnlyForbidden => "only forbidden points left",
            Self::MaxPlies => "the limit of plies",
            Self::Adjudicated => "adjudication",
            Self::Forbidden => "a forbidden move",
            Self::Illegal => "an illegal move",
            Self::Time => "a loss on time",
            Self::Hang => "a hang",
            Self::Crash => "a crash",
            Self::Flood => "a flood of output",
            Self::Refused => "a refusal",
        })
    }
}

/// Refuses a line of a record that a later release wrote.
pub fn check_version(line: &str) -> Result<(), NotationError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_str(line)?;
    if version > RECORD_VERSION {
        refuse!("its format is version {version}, and this program reads up to {RECORD_VERSION}");
    }
    Ok(())
}

/// The fields that tell the story of a game.
#[derive(Deserialize)]
struct MatchGame {
    game: String,
    start: String,
    moves: Vec<String>,
    #[serde(default)]
    opening_plies: usize,
    x: String,
    o: String,
    result: String,
    reason: Reason,
}

pub(super) fn match_game(json: &str) -> Result<RecordedGame, NotationError> {
    let read = check_version(json).and_then(|()| Ok(serde_json::from_str(json)?));
    let MatchGame { game, start, moves, opening_plies, x, o, result, reason } =
        read.map_err(|error| error.at("not a game of a match record"))?;
    let position = play_words(Position::from_fen(game.parse()?, &start)?, moves.iter().map(String::as_str))?;
    let outcomes = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];
    Ok(RecordedGame {
        names: [player_name(&x), player_name(&o)],
        result: outcomes.into_iter().find(|outcome| outcome.to_string() == result),
        forfeit: reason.is_forfeit().then(|| reason.to_string()),
        opening_plies,
        ..RecordedGame::new(&position)
    })
}

/// A match that is running, or was killed, may have written half of its last game.
pub fn is_cut_short(text: &str) -> bool {
    text.starts_with('{')
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err_and(|error| error.is_eof())
}
