//! The proven faults of a review, as cases for `inarow suite`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::reviewed::{GamePlace, ProvenFault, ReviewedGame};
use inarow_arena::{OutputFile, move_field};
use inarow_core::game::Game;

const HEADING: &str = "# Proven faults, written by inarow review.";

pub(super) struct FaultSuite {
    out: OutputFile,
    cases: Vec<String>,
    /// A position gets one case, however often it was misplayed.
    seen: HashSet<(Game, u128)>,
}

impl FaultSuite {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let out =
            OutputFile::claim(path, "a suite that review wrote", |head| head.starts_with(HEADING), inputs)?;
        Ok(Self { out, cases: Vec::new(), seen: HashSet::new() })
    }

    pub fn add(&mut self, place: &GamePlace, game: &ReviewedGame) {
        for ProvenFault { position, played, right_moves } in &game.faults {
            if !self.seen.insert((position.game(), position.key())) {
                continue;
            }
            let start = if position.is_set_up() {
                format!("; fen {}", position.start().fen())
            } else {
                String::new()
            };
            let moves = if position.history().is_empty() {
                String::new()
            } else {
                format!("; {}", move_field("moves", position.history()))
            };
            // Where the right moves cannot all be known, only the wrong one is ruled out.
            let answer = right_moves
                .as_ref()
                .map_or(move_field("am", &[*played]) + "; movetime 1000", |right| move_field("bm", right));
            let id = format!("{place}, move {}", position.history().len() + 1)
                .replace(|letter: char| ";#\"".contains(letter) || letter.is_control(), "_");
            self.cases.push(format!("{}{start}{moves}; {answer}; id {id}\n", position.game()));
        }
    }

    /// Returns a line that says what was written.
    pub fn save(self) -> Result<String> {
        self.out.write(format!("{HEADING}\nversion 1\n{}", self.cases.concat()))?;
        Ok(format!("{}: {} cases", self.out.path.display(), self.cases.len()))
    }
}
