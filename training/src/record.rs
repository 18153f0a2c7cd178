//! A game of self-play, which is one line of JSON, and what its positions teach.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use inarow_core::game::{Move, Position};

/// The score of a proven win.
pub(super) const WON: i32 = 30_000;

#[derive(Serialize, Deserialize)]
pub(super) struct SelfPlayRecord {
    pub game: String,
    pub steps: Vec<SelfPlayStep>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SelfPlayStep {
    pub played: String,
    /// The move was taken back. A search meets more bad moves than good ones, so these are learnt too.
    pub is_aside: bool,
    /// The search's score and move in the position reached, unless no search was needed or made.
    pub label: Option<(i32, String)>,
}

/// A position, and what to learn from it.
pub(super) struct Lesson {
    pub position: Position,
    pub played: Move,
    pub is_aside: bool,
    /// The mover's expected result, from 0 to 1.
    pub target: Option<f64>,
    /// The score of the position's own search, or 0.
    pub score: i32,
    pub best: Option<Move>,
}

pub(super) fn for_each_game(
    paths: &[impl AsRef<Path>],
    mut visit: impl FnMut(&[Lesson]) -> Result<()>,
) -> Result<()> {
    for path in paths.iter().map(AsRef::as_ref) {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        // A last line without its end is still being written.
        for (index, line) in text.split_inclusive('\n').filter(|line| line.ends_with('\n')).enumerate() {
            let lessons = serde_json::from_str::<SelfPlayRecord>(line)
                .map_err(Into::into)
                .and_then(|record| record.lessons());
            visit(&lessons.with_context(|| format!("{}, line {}", path.display(), index + 1))?)?;
        }
    }
    Ok(())
}

impl SelfPlayRecord {
    fn lessons(&self) -> Result<Vec<Lesson>> {
        const CP_PER_LOGIT: f64 = 200.0;
        /// The share of a target that comes from the rest of the game, as in TD(λ).
        const HINDSIGHT: f64 = 0.8;
        let (mut current, mut lessons) = (Position::new(self.game.parse()?), Vec::new());
        for SelfPlayStep { played, is_aside, label } in &self.steps {
            let played = current.parse_move(played)?;
            let position = current.play(played)?;
            let target =
                label.as_ref().map(|(score, _)| 1.0 / (1.0 + libm::exp(-f64::from(*score) / CP_PER_LOGIT)));
            // Where every move loses, the best teaches nothing.
            let best = label.as_ref().filter(|(score, _)| *score > -WON);
            let best = best.map(|(_, best)| position.parse_move(best)).transpose()?;
            if !is_aside {
                current = position.clone();
            }
            let score = label.as_ref().map_or(0, |&(score, _)| score);
            lessons.push(Lesson { position, played, is_aside: *is_aside, target, score, best });
        }
        let mut later: Option<f64> = None;
        for lesson in lessons.iter_mut().rev().filter(|lesson| !lesson.is_aside) {
            later = later.map(|next| 1.0 - next);
            if let Some(own) = &mut lesson.target {
                let is_proven = (*own - 0.5).abs() > 0.499_999;
                *own += later.filter(|_| !is_proven).map_or(0.0, |later| HINDSIGHT * (later - *own));
                later = Some(*own);
            }
        }
        Ok(lessons)
    }
}
