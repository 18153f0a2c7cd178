//! The protocols that we can drive, and the ways in which their engines spell moves.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, ensure};
use inarow_core::game::{Cell, Game, Move, MoveError, OpeningRule, Position};

use super::failure::Failure;
use super::process::Process;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    Inarow,
    Uci,
    Ugi,
    Gomocup,
}

impl Protocol {
    /// Greets a spare process in every protocol at once, so that the one that plays hears only its own.
    pub(crate) fn detect(process: &mut Process, patience: Duration) -> Result<Self, Failure> {
        process.send("uci\nugi\nisready\nABOUT\r");
        let (mut has_variants, mut speaks_ugi) = (false, false);
        let awaited = "answer to uci, ugi, isready or ABOUT (if it is slow, state its protocol)";
        process.await_line(awaited, patience, |line| {
            has_variants |= line.split_whitespace().take(3).eq(["option", "name", "UCI_Variant"]);
            speaks_ugi |= line == "ugiok";
            Ok(match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                ["id", "name", "inarow", ..] => Some(Self::Inarow),
                ["uciok"] if has_variants => Some(Self::Uci),
                // Cute Chess plays these games only through `UCI_Variant`, so UCI without it must mean us.
                ["readyok"] => Some(if speaks_ugi { Self::Ugi } else { Self::Inarow }),
                ["unknown" | "message", ..] => Some(Self::Gomocup),
                _ => line.starts_with("name=").then_some(Self::Gomocup),
            })
        })
    }

    /// Refuses a game that the protocol cannot express.
    pub(crate) fn check(self, game: Game, rule: Option<OpeningRule>) -> Result<()> {
        ensure!(
            self != Self::Gomocup || !game.has_gravity() && game.k() == 5,
            "Gomocup has only five in a row without gravity, not {game}"
        );
        if let Some(rule) = rule {
            let knows_rule = self == Self::Inarow || self == Self::Gomocup && rule == OpeningRule::Swap2;
            ensure!(knows_rule, "the protocol {self} has no command for {rule}");
        }
        Ok(())
    }

    /// The command that ends an engine.
    pub(crate) fn farewell(self) -> &'static str {
        if self == Self::Gomocup { "END" } else { "quit" }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How an engine spells moves, which UGI leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Spelling {
    /// A column from 0 with gravity, else a cell
    Inarow,
    /// A column from 1 with gravity, else a cell
    Pons,
    /// The cell on which the stone ends up: d1
    Cells,
    /// As Cute Chess: P@d1
    Drops,
    /// As Gomocup: 3,0
    #[value(skip)]
    Points,
}

impl Spelling {
    pub(super) fn write(self, position: &Position, played: Move) -> String {
        match self {
            _ if played.is_pass() => played.to_string(),
            Self::Pons if position.game().has_gravity() => (played.cell().column() + 1).to_string(),
            Self::Inarow | Self::Pons => played.to_string(),
            Self::Cells => played.cell().to_string(),
            Self::Drops => format!("P@{}", played.cell()),
            Self::Points => point(played.cell()),
        }
    }

    pub(super) fn read(self, position: &Position, word: &str) -> Result<Move, MoveError> {
        let cell = |(column, row): (&str, &str)| Cell::new(column.parse().ok()?, row.parse().ok()?);
        match (self, word.parse::<i32>(), word.split_once(',').and_then(cell)) {
            (Self::Pons, Ok(column), _) => position.parse_move(&column.saturating_sub(1).to_string()),
            (Self::Points, _, Some(cell)) => position.place_on(cell),
            _ => position.parse_move(word),
        }
    }
}

pub(super) fn point(cell: Cell) -> String {
    format!("{},{}", cell.column(), cell.row())
}
