//! Where the games of a match start.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::generator::Generator;
use crate::app::arena::driver::Halt;
use crate::game::{Game, Position};
use crate::notation::{Flaw, Lines, TableReader, TableSpec, list_words, read_opening};

/// An opening for each pair of games.
pub(crate) struct Openings(Source);

enum Source {
    /// Lines that are known to be good. They take far less room than positions.
    File {
        game: Game,
        lines: Vec<String>,
        description: String,
    },
    Generated(Box<Generator>),
}

impl Openings {
    pub fn generated(game: Game, seed: u64, plies: Option<usize>) -> Self {
        Self(Source::Generated(Box::new(Generator::new(game, seed, plies))))
    }

    /// The openings of a file, in its order or shuffled by `seed`.
    pub fn from_file(path: &Path, game: Game, seed: Option<u64>, column: Option<String>) -> Result<Self> {
        let mut lines = Vec::new();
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
            if lines.is_empty() && is_heading(&row.line.text) {
                continue;
            }
            let read = || {
                let text = text.map_err(anyhow::Error::msg)?;
                let opening = read_opening(game, text)?;
                ensure!(opening.outcome().is_none(), "the game is already over");
                Ok((opening, text))
            };
            let (opening, text) = read()
                .with_context(|| format!("{}:{}: bad opening for {game}", path.display(), row.line.number))?;
            checksum.update(opening.fen().as_bytes());
            lines.push(text.to_string());
        }
        ensure!(!lines.is_empty(), "{} holds no opening", path.display());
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

    /// Call this or `mark_used` for each pair, in order.
    pub(super) fn deal(&mut self, pair: u64, halt: &Halt) -> Result<Position> {
        match &mut self.0 {
            Source::File { game, lines, .. } => {
                Ok(read_opening(*game, &lines[(pair % lines.len() as u64) as usize])?)
            }
            Source::Generated(generator) => generator.generate(pair, halt),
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
