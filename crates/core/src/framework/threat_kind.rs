//! What can be asked of the threat solver, and what it can answer.

use std::fmt;

use crate::game::Game;

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum ThreatKind {
    /// Victory by continuous fours.
    Vcf,
    /// Victory by continuous threats: after each move the attacker would have a VCF if the defender passed.
    Vct,
}

impl ThreatKind {
    /// Whether the threat solver serves `game`: freestyle, exact and Renju, without gravity.
    pub fn check(self, game: Game) -> Result<(), UnservedGame> {
        if game.has_gravity() || game.has_shut_in_lines() {
            Err(UnservedGame { kind: self, game })
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for ThreatKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vcf => "vcf",
            Self::Vct => "vct",
        })
    }
}

/// How a search for a win by threats stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum ThreatOutcome {
    /// The report's first line is such a win, to its end.
    Win,
    /// There is no such win, of any length.
    RuledOut,
    /// A limit came first.
    Unknown,
    /// The solver does not serve the game. [`ThreatKind::check`] says why.
    Unserved,
}

/// The threat solver was asked about a game that it does not serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnservedGame {
    kind: ThreatKind,
    game: Game,
}

impl fmt::Display for UnservedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, game } = self;
        if game.has_gravity() {
            write!(f, "{kind} does not serve {game}, which has gravity; expected gomoku, renju or tictactoe")
        } else {
            write!(f, "{kind} does not serve the rule {}; expected freestyle, exact or renju", game.rule())
        }
    }
}

impl std::error::Error for UnservedGame {}
