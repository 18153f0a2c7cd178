//! A line of the record that `inarow match` writes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::recorded::{RecordedGame, player_name, read_word};
use crate::game::{Opening, Outcome, Player, Position, Result, refuse};

pub const RECORD_VERSION: u32 = 2;

/// Why a game ended. From `Forbidden` on, they are the loser's fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Line,
    NoMoves,
    OnlyForbidden,
    Passes,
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
            Self::Passes => "two passes",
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
pub fn check_version(line: &str) -> Result<()> {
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

/// The fields of a line that tell the game itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatchGame {
    pub game: String,
    pub x: String,
    pub o: String,
    /// As [`Outcome`] displays.
    pub result: String,
    pub reason: Reason,
    /// The FEN before the moves.
    pub start: String,
    pub moves: Vec<String>,
    #[serde(default)]
    pub opening_plies: usize,
    /// As an [`Opening`] displays, if the game had an opening rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<String>,
}

impl MatchGame {
    pub(super) fn read(line: &str) -> Result<RecordedGame> {
        let read = check_version(line).and_then(|()| Ok(serde_json::from_str::<Self>(line)?));
        read.map_err(|error| error.at("not a game of a match record"))?.recorded()
    }

    /// The opening, once every step has been checked.
    pub fn opening(&self) -> Result<Option<Opening>> {
        self.opening.as_ref().map(|text| Opening::read(self.game.parse()?, text)).transpose()
    }

    /// The game, once every move has been checked.
    pub fn recorded(&self) -> Result<RecordedGame> {
        let start = Position::from_fen(self.game.parse()?, &self.start)?;
        let outcomes = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];
        let mut recorded = RecordedGame {
            names: [player_name(&self.x), player_name(&self.o)],
            result: outcomes.into_iter().find(|outcome| outcome.to_string() == self.result),
            forfeit: self.reason.is_forfeit().then(|| self.reason.to_string()),
            opening_plies: self.opening_plies,
            ..RecordedGame::from_moves(start, self.moves.iter().map(String::as_str), read_word)?
        };
        // An engine that failed before its first step leaves only the rule.
        let opening = self.opening()?.filter(|opening| !opening.actions().is_empty());
        opening.map_or(Ok(()), |opening| recorded.set_opening(opening))?;
        Ok(recorded)
    }
}

/// A match that is running, or was killed, may have written half of its last game.
pub fn is_cut_short(text: &str) -> bool {
    text.starts_with('{')
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err_and(|error| error.is_eof())
}
