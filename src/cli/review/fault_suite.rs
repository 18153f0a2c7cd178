//! The proven faults of a review, as cases for `inarow suite`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use inarow_arena::{OutputFile, move_field};
use inarow_core::framework::Signals;
use inarow_core::game::{Game, Position};
use inarow_core::positions::suite_case;
use inarow_core::review::{Mark, Reviewer};

use super::reviewed::{GamePlace, ReviewedGame};

const HEADING: &str = "# Proven faults, written by inarow review.";

/// For each proven fault of `player`, or of both: the position before it, and the field of a case that says what to play there.
pub(super) fn faults(
    game: &ReviewedGame,
    player: Option<&str>,
    reviewer: &mut Reviewer,
    signals: &Signals,
) -> Vec<(Position, String)> {
    let (mut position, mut faults) = (game.recorded.start().clone(), Vec::new());
    for review in &game.moves {
        if review.mark.is_some_and(Mark::is_proof) && game.is_played_by(review.player, player) {
            // Where the right moves cannot all be known, only the wrong one is ruled out.
            let wrong = move_field("am", &[review.played]) + "; movetime 1000";
            let right = reviewer.right_moves(&position, signals).map(|right| move_field("bm", &right));
            faults.push((position.clone(), right.unwrap_or(wrong)));
        }
        position.push(review.played).expect("the move was played in the game");
    }
    faults
}

pub(super) struct FaultSuite {
    out: OutputFile,
    cases: String,
    /// A position gets one case, however often it was misplayed.
    seen: HashSet<(Game, u128)>,
}

impl FaultSuite {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let out =
            OutputFile::claim(path, "a suite that review wrote", |head| head.starts_with(HEADING), inputs)?;
        Ok(Self { out, cases: String::new(), seen: HashSet::new() })
    }

    pub fn add(&mut self, place: &GamePlace, faults: &[(Position, String)]) {
        for (position, answer) in faults.iter().filter(|(at, _)| self.seen.insert((at.game(), at.key()))) {
            self.cases +=
                &suite_case(position, answer, &format!("{place}, move {}", position.history().len() + 1));
        }
    }

    /// Returns a line that says what was written.
    pub fn save(self) -> Result<String> {
        self.out.write(format!("{HEADING}\nversion 1\n{}", self.cases))?;
        Ok(format!("{}: {} cases", self.out.path.display(), self.seen.len()))
    }
}
