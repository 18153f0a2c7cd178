//! The proven faults of a review, as cases for `inarow suite`.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::reviewed::{GamePlace, ProvenFault, ReviewedGame};
use inarow_arena::{check_writable, move_field, replace_file};
use inarow_core::game::Game;

const HEADING: &str = "# Proven faults, written by inarow review.";

pub(super) struct FaultSuite {
    path: PathBuf,
    cases: Vec<String>,
    /// A position gets one case, however often it was misplayed.
    seen: HashSet<(Game, u128)>,
}

impl FaultSuite {
    pub fn new(path: &Path) -> Result<Self> {
        // `--suite *.psq` would otherwise destroy the first game.
        let mut start = Vec::new();
        if let Ok(file) = File::open(path) {
            file.take(HEADING.len() as u64).read_to_end(&mut start)?;
        }
        ensure!(
            start.is_empty() || start == HEADING.as_bytes(),
            "--suite would overwrite {}, which no review wrote",
            path.display()
        );
        check_writable(path)?;
        Ok(Self { path: path.into(), cases: Vec::new(), seen: HashSet::new() })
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
        replace_file(&self.path, format!("{HEADING}\nversion 1\n{}", self.cases.concat()).as_bytes())?;
        Ok(format!("{}: {} cases", self.path.display(), self.cases.len()))
    }
}
