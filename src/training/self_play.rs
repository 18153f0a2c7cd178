//! Playing against ourselves from random, level openings.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::record::{Record, Step, WON};
use crate::board::{Choices, with_board};
use crate::game::{Game, Move, Position};
use crate::search::{Limits, Searcher, Settings, Signals, Value};

/// A game this long is as good as drawn.
const MOST_STONES: usize = 110;
/// The rest of a game that is won within so many plies teaches nothing.
const FOREGONE: u32 = 9;
const ASIDE_CHANCE: f64 = 0.35;
/// An aside is one of so many moves that look best, the first more often.
const ASIDE_WIDTH: f64 = 24.0;
const LEVEL: i32 = 160;

pub(crate) struct SelfPlay {
    pub game: Game,
    pub seed: u64,
    pub games: u64,
    /// For each move.
    pub nodes: u64,
}

/// Adds to `path` the games that it lacks. Each depends only on the plan and its own number.
pub(crate) fn play_games(plan: &SelfPlay, path: &Path) -> Result<()> {
    let opened = File::options().read(true).append(true).create(true).open(path);
    let mut file = opened.with_context(|| format!("cannot open {}", path.display()))?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    let start = format!(r#"{{"game":"{}""#, plan.game);
    ensure!(
        text.starts_with(&start) || start.starts_with(&text),
        "{} is not a record of {}",
        path.display(),
        plan.game
    );
    text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
    file.set_len(text.len() as u64)?;
    let mut searcher = Searcher::default();
    searcher.set_hash(4);
    for number in text.lines().count() as u64..plan.games {
        let mut random = ChaCha8Rng::seed_from_u64(plan.seed);
        random.set_stream(number);
        searcher.clear();
        let record = Player { plan, searcher: &mut searcher, random }.play()?;
        file.write_all((serde_json::to_string(&record)? + "\n").as_bytes())?;
    }
    Ok(())
}

struct Player<'a> {
    plan: &'a SelfPlay,
    searcher: &'a mut Searcher,
    random: ChaCha8Rng,
}

impl Player<'_> {
    fn play(&mut self) -> Result<Record> {
        let opening = self.level_opening();
        let mut position = Position::new(self.plan.game);
        let mut steps = Vec::new();
        let mut next = opening[0];
        while let Some(reached) = position.play(next).ok().filter(|reached| reached.outcome().is_none()) {
            position = reached;
            let mut step = Step { played: next.to_string(), is_aside: false, label: None };
            if let Some(&scripted) = opening.get(position.stone_count()) {
                steps.push(step);
                next = scripted;
                continue;
            }
            let options = options(&position);
            let (value, best) = self.search(&position, if options.is_empty() { 1 } else { self.plan.nodes });
            step.label = (!options.is_empty()).then(|| (score(value), best.to_string()));
            steps.push(step);
            if matches!(value, Value::Win(..=FOREGONE) | Value::Loss(..=FOREGONE))
                || position.stone_count() >= MOST_STONES
            {
                break;
            }
            if self.random.random_bool(ASIDE_CHANCE) {
                steps.extend(self.aside(&position, &options, best)?);
            }
            next = best;
        }
        Ok(Record { game: self.plan.game.to_string(), steps })
    }

    fn aside(&mut self, position: &Position, moves: &[Move], best: Move) -> Result<Option<Step>> {
        let rank = libm::pow(ASIDE_WIDTH, self.random.random_range(0.0..1.0)) as usize - 1;
        let Some(&played) = moves.iter().filter(|&&played| played != best).nth(rank) else { return Ok(None) };
        let reached = position.play(played)?;
        if reached.outcome().is_some() || options(&reached).is_empty() {
            return Ok(None);
        }
        let (value, reply) = self.search(&reached, self.plan.nodes / 2);
        Ok(Some(Step {
            played: played.to_string(),
            is_aside: true,
            label: Some((score(value), reply.to_string())),
        }))
    }

    fn search(&mut self, position: &Position, nodes: u64) -> (Value, Move) {
        let (limits, settings) = (Limits::nodes(nodes), Settings::default());
        let report = self.searcher.search(
            position,
            &limits,
            &settings,
            &Signals::default(),
            Instant::now(),
            &mut drop,
        );
        (report.lines[0].score.value, report.lines[0].moves[0])
    }

    fn level_opening(&mut self) -> Vec<Move> {
        // A game with no level position must not be searched for ever.
        const TRIES: usize = 200;
        for _ in 0..TRIES {
            let (position, moves) = self.random_opening();
            let looks_level = with_board!(&position, |board| board.evaluate()).abs() < 2 * LEVEL;
            if looks_level && score(self.search(&position, self.plan.nodes / 3).0).abs() < LEVEL {
                return moves;
            }
        }
        self.random_opening().1
    }

    /// A few stones in a patch anywhere on the board. The first player wins from the centre, but not near an edge.
    fn random_opening(&mut self) -> (Position, Vec<Move>) {
        let (game, random) = (self.plan.game, &mut self.random);
        let patch = random.random_range(4..=11);
        let [columns, rows] = [game.width(), game.height()].map(|side| {
            let first = random.random_range(0..=side.saturating_sub(patch));
            first..first + patch
        });
        let (mut position, mut moves) = (Position::new(game), Vec::new());
        for _ in 0..random.random_range(2..=8) {
            let mut legal = position.legal_moves();
            legal.retain(|played| {
                game.has_gravity()
                    || columns.contains(&played.cell().column()) && rows.contains(&played.cell().row())
            });
            let Some(&played) = legal.choose(random) else { break };
            let Some(next) = position.play(played).ok().filter(|next| next.outcome().is_none()) else {
                break;
            };
            position = next;
            moves.push(played);
        }
        (position, moves)
    }
}

/// The moves worth trying, those that look best first. None if the threats leave nothing to judge.
fn options(position: &Position) -> Vec<Move> {
    with_board!(position, |board| {
        let mut choices = Choices::new();
        if board.verdict().is_none() && !board.in_check() {
            board.choices(&mut choices);
        }
        choices.sort_by_key(|choice| Reverse(choice.promise));
        choices.iter().map(|choice| board.to_move(choice.spot)).collect()
    })
}

fn score(value: Value) -> i32 {
    match value {
        Value::Estimate(cp) => cp,
        Value::Win(_) => WON,
        Value::Loss(_) => -WON,
        Value::Draw => 0,
    }
}
