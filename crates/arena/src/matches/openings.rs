//! Where the games of a match start.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use inarow_core::engine::Session;
use inarow_core::framework::Signals;
use inarow_core::game::{Game, Opening, OpeningRule, Position};
use inarow_core::notation::{Lines, TableReader, TableRow, TableSpec, list_words, read_opening};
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
        let mut generator = Generator { game, seed, plies, used: Default::default(), solver, judge };
        let Some(path) = &plan.openings else {
            // If there are none, that shows before the record is touched.
            check_opening(rule, &generator.generate(0, signals)?)?;
            let kind = if plan.drawn_openings { "generated draws" } else { "generated" };
            let description = format!("{kind}, {plies} plies, seed {seed}");
            return Ok(Self { description, lines: Vec::new(), generator });
        };
        let (mut lines, mut checksum, name) = (Vec::new(), crc32fast::Hasher::new(), path.display());
        let mut take = |row: &TableRow| {
            let text = row.text()?.split('#').next().unwrap_or_default();
            let opening = read_opening(game, text)?;
            check_opening(rule, &opening)?;
            if generator.solver.as_ref().map_or(Ok(true), |solver| is_draw(solver, &opening, signals))? {
                checksum.update(opening.fen().as_bytes());
                lines.push(text.to_string());
            }
            anyhow::Ok(())
        };
        let file = Lines::new(File::open(path).with_context(|| format!("cannot read {name}"))?);
        let rows = TableReader::new(file, TableSpec { game, notation: None, column: plan.column.clone() });
        for row in rows.skip_while(|row| row.as_ref().is_ok_and(|row| is_heading(&row.line.text))) {
            let row = row.with_context(|| format!("cannot read {name}"))?;
            take(&row).with_context(|| format!("{name}:{}: bad opening for {game}", row.line.number))?;
        }
        let kind = if plan.drawn_openings { "drawn " } else { "" };
        ensure!(!lines.is_empty(), "{name} holds no {kind}opening");
        let mut description = format!("file of {}, checksum {:08x}", lines.len(), checksum.finalize());
        if let Some(seed) = plan.seed {
            lines.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
            description += &format!(", seed {seed}");
        }
        Ok(Self { description, lines, generator })
    }

    pub fn deal(&mut self, round: u64, signals: &Signals) -> Result<Position> {
        match round.checked_rem(self.lines.len() as u64) {
            Some(index) => Ok(read_opening(self.generator.game, &self.lines[index as usize])?),
            None => self.generator.generate(round, signals),
        }
    }
}

/// Refuses a start from which no game can be played, or not under this opening rule.
pub(crate) fn check_opening(rule: Option<OpeningRule>, start: &Position) -> Result<()> {
    ensure!(start.outcome().is_none(), "the game is already over");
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
