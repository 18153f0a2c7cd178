//! Where the games of a match start.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::draws::DrawProver;
use super::generator::Generator;
use crate::driver::Halt;
use inarow_core::common::Signals;
use inarow_core::game::{Game, Position};
use inarow_core::notation::{Flaw, Lines, TableReader, TableSpec, list_words, read_opening};

/// An opening for each round of games.
pub struct Openings(Source);

enum Source {
    /// Lines that are known to be good. They take far less room than positions.
    File {
        game: Game,
        lines: Vec<String>,
        description: String,
    },
    Generated(Box<Generator>),
}

/// What to take from a file of openings.
pub struct OpeningSelection {
    /// Shuffles them.
    pub seed: Option<u64>,
    pub column: Option<String>,
    /// Whether to leave out all but the proven draws.
    pub only_draws: bool,
    /// Whether each must be an offer of swap2, or the empty board.
    pub are_offers: bool,
}

impl Openings {
    pub fn generated(game: Game, seed: u64, plies: Option<usize>) -> Self {
        Self(Source::Generated(Box::new(Generator::new(game, seed, plies, None))))
    }

    /// Random openings that are proven draws.
    pub fn generated_draws(game: Game, seed: u64, plies: Option<usize>) -> Result<Self> {
        let mut generator = Generator::new(game, seed, plies, Some(DrawProver::new(game)));
        // If there are none, that shows before the record is touched.
        generator.choose(0, &Halt::new())?;
        Ok(Self(Source::Generated(Box::new(generator))))
    }

    /// The openings of a file, in its order unless there is a seed.
    pub fn from_file(path: &Path, game: Game, selection: OpeningSelection) -> Result<Self> {
        let OpeningSelection { seed, column, only_draws, are_offers } = selection;
        let prover = only_draws.then(|| DrawProver::new(game));
        let (mut lines, mut is_past_heading) = (Vec::new(), false);
        let mut checksum = crc32fast::Hasher::new();
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        for row in TableReader::new(Lines::new(file), TableSpec { game, notation: None, column }) {
            let row = row.with_context(|| format!("cannot read {}", path.display()))?;
            // Bytes that are not UTF-8 do no harm in a comment or a title.
            let text = if row.line.flaw == Some(Flaw::NotUtf8) && row.line.text.contains('#') {
                Ok(&row.line.text[..])
            } else {
                row.text()
            };
            let text = text.map(|text| text.split('#').next().unwrap_or_default());
            if !is_past_heading && is_heading(&row.line.text) {
                continue;
            }
            let read = || {
                let text = text.map_err(anyhow::Error::msg)?;
                let opening = read_opening(game, text)?;
                ensure!(opening.outcome().is_none(), "the game is already over");
                ensure!(
                    !are_offers || !opening.is_set_up() && matches!(opening.stone_count(), 0 | 3),
                    "under swap2 an opening stands for the offer, so it must be three moves"
                );
                let is_draw = |prover: &DrawProver| prover.is_draw(&opening, &Signals::default());
                let is_wanted = prover.as_ref().map_or(Ok(true), is_draw)?;
                Ok(is_wanted.then_some((opening, text)))
            };
            let wanted = read()
                .with_context(|| format!("{}:{}: bad opening for {game}", path.display(), row.line.number))?;
            is_past_heading = true;
            let Some((opening, text)) = wanted else { continue };
            checksum.update(opening.fen().as_bytes());
            lines.push(text.to_string());
        }
        ensure!(
            !lines.is_empty(),
            "{} holds no {}opening",
            path.display(),
            if only_draws { "drawn " } else { "" }
        );
        let mut description = format!("file of {}, checksum {:08x}", lines.len(), checksum.finalize());
        if let Some(seed) = seed {
            lines.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
            description += &format!(", seed {seed}");
        }
        Ok(Self(Source::File { game, lines, description }))
    }

    /// Tells this series of openings from any other.
    pub(super) fn describe(&self) -> String {
        match &self.0 {
            Source::File { description, .. } => description.clone(),
            Source::Generated(generator) => generator.describe(),
        }
    }

    /// Call this or `mark_used` for each round, in order.
    pub(super) fn deal(&mut self, round: u64, halt: &Halt) -> Result<Position> {
        match &mut self.0 {
            Source::File { game, lines, .. } => {
                Ok(read_opening(*game, &lines[(round % lines.len() as u64) as usize])?)
            }
            Source::Generated(generator) => generator.generate(round, halt),
        }
    }

    pub(super) fn mark_used(&mut self, opening: &Position) {
        if let Source::Generated(generator) = &mut self.0 {
            generator.mark_used(opening);
        }
    }
}

/// A title or a column's name, such as `opening`: it begins with a word that no position begins with.
fn is_heading(text: &str) -> bool {
    let is_word =
        |word: &str| word.len() > 2 && word.chars().all(|letter| letter.is_alphabetic() || letter == '_');
    let is_start = |word: &str| word.eq_ignore_ascii_case("startpos");
    list_words(text).next().is_some_and(is_word)
        && !list_words(text).any(is_start)
        && !text.contains(|letter: char| letter.is_ascii_digit() || letter == '/')
        && list_words(text).all(|word| word.len() > 1)
}
