//! Where the games of a match start.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use inarow_core::common::Signals;
use inarow_core::engine::Session;
use inarow_core::game::{Game, Opening, OpeningRule, Position};
use inarow_core::notation::{Lines, TableReader, TableSpec, list_words, read_opening};
use inarow_core::solve::Solver;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::generator::{Generator, is_draw};

#[derive(clap::Args)]
pub(super) struct OpeningPlan {
    /// Openings, one a line: moves, a pos string, a FEN or offsets from the centre [default: generated]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// The column of that file which holds the openings, by name or number [default: found by its name]
    #[arg(long, value_name = "NAME", requires = "openings")]
    column: Option<String>,
    /// The length of generated openings; 0 is the empty board [default: to suit the board]
    #[arg(long, value_name = "N", conflicts_with = "openings")]
    opening_plies: Option<u8>,
    /// Picks the generated openings, or shuffles those of the file
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use only openings that our solver proves to be draws
    #[arg(long, conflicts_with = "opening_rule")]
    drawn_openings: bool,
}

/// An opening for each round of games.
pub(super) struct Openings {
    /// Tells this series of openings from any other.
    pub description: String,
    /// The good lines of a file, which take far less room than positions. With none, openings are generated.
    pub lines: Vec<String>,
    pub generator: Generator,
}

impl Openings {
    pub fn new(plan: &OpeningPlan, game: Game, rule: Option<OpeningRule>, signals: &Signals) -> Result<Self> {
        let usual = match game.has_gravity() {
            _ if rule.is_some() => 0,
            true => (game.area() / 7).clamp(1, 8),
            false => (game.area() / 8).clamp(2, 3),
        };
        let (plies, seed) = (plan.opening_plies.map_or(usual, usize::from), plan.seed.unwrap_or(0));
        let (solver, mut judge) = (plan.drawn_openings.then(|| Solver::new(game)), Session::default());
        judge.set_hash(1);
        let mut openings = Self {
            description: format!(
                "generated{}, {plies} plies, seed {seed}",
                if plan.drawn_openings { " draws" } else { "" }
            ),
            lines: Vec::new(),
            generator: Generator { game, seed, plies, used: Default::default(), solver, judge },
        };
        match &plan.openings {
            Some(path) => openings.read(path, plan, rule, signals)?,
            // If there are none, that shows before the record is touched.
            None => check_opening(rule, &openings.deal(0, signals)?)?,
        }
        Ok(openings)
    }

    fn read(
        &mut self,
        path: &Path,
        plan: &OpeningPlan,
        rule: Option<OpeningRule>,
        signals: &Signals,
    ) -> Result<()> {
        let (game, name) = (self.generator.game, path.display());
        let (mut checksum, spec) =
            (crc32fast::Hasher::new(), TableSpec { game, notation: None, column: plan.column.clone() });
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let rows = TableReader::new(Lines::new(file), spec);
        for row in rows.skip_while(|row| row.as_ref().is_ok_and(|row| is_heading(&row.line.text))) {
            let row = row.with_context(|| format!("cannot read {name}"))?;
            let mut read = || {
                let text = row.text().map_err(anyhow::Error::msg)?.split('#').next().unwrap_or_default();
                let opening = read_opening(game, text)?;
                ensure!(opening.outcome().is_none(), "the game is already over");
                check_opening(rule, &opening)?;
                if self
                    .generator
                    .solver
                    .as_ref()
                    .map_or(Ok(true), |solver| is_draw(solver, &opening, signals))?
                {
                    checksum.update(opening.fen().as_bytes());
                    self.lines.push(text.into());
                }
                Ok(())
            };
            read().with_context(|| format!("{name}:{}: bad opening for {game}", row.line.number))?;
        }
        ensure!(
            !self.lines.is_empty(),
            "{name} holds no {}opening",
            if plan.drawn_openings { "drawn " } else { "" }
        );
        self.description = format!("file of {}, checksum {:08x}", self.lines.len(), checksum.finalize());
        if let Some(seed) = plan.seed {
            self.lines.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
            self.description += &format!(", seed {seed}");
        }
        Ok(())
    }

    pub fn deal(&mut self, round: u64, signals: &Signals) -> Result<Position> {
        match round.checked_rem(self.lines.len() as u64) {
            Some(index) => Ok(read_opening(self.generator.game, &self.lines[index as usize])?),
            None => self.generator.generate(round, signals),
        }
    }
}

/// Under an opening rule, refuses a start that is no turn of it, and a game that could end before the colours are chosen.
pub(crate) fn check_opening(rule: Option<OpeningRule>, start: &Position) -> Result<()> {
    let (Some(rule), game) = (rule, start.game()) else { return Ok(()) };
    Opening::new(rule, start)?;
    ensure!(game.k() > 3, "{rule} needs k 4 or more, since in {game} its stones could make a line");
    ensure!(!start.is_set_up(), "under {rule} an opening is a list of moves");
    Ok(())
}

/// A title that no header follows: it begins with a word that no position begins with.
fn is_heading(text: &str) -> bool {
    let is_word =
        |word: &str| word.len() > 2 && word.chars().all(|letter| letter.is_alphabetic() || letter == '_');
    list_words(text).next().is_some_and(is_word)
        && !text.contains(|letter: char| letter.is_ascii_digit() || letter == '/')
        && list_words(text).all(|word| word.len() > 1 && !word.eq_ignore_ascii_case("startpos"))
}
