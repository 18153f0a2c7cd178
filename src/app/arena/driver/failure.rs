//! Why an engine gave no answer.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a game ended. All but the first two are the loser's fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Line,
    NoMoves,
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
        !matches!(self, Self::Line | Self::NoMoves)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Line => "a line",
            Self::NoMoves => "no move left",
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

/// What kept a call to an engine from its answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// The engine is to blame.
    #[error("{0}: {1}")]
    Fault(Reason, String),
    /// We stopped waiting.
    #[error("interrupted")]
    Halted,
    /// The program could not be run at all, which says nothing about its play.
    #[error("cannot run '{0}': {1}")]
    Unstartable(String, std::io::Error),
}

impl Failure {
    pub(super) fn refused(detail: impl AsRef<str>) -> Self {
        Self::Fault(Reason::Refused, printable(detail.as_ref()))
    }
}

/// An engine's own words, made fit for one line of a report.
pub(super) fn printable(text: &str) -> String {
    const LONGEST: usize = 300;
    let words =
        text.split(|letter: char| letter.is_control() || letter == ' ').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect()
}
