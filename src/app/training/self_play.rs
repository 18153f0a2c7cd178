//! Playing against ourselves from random, level openings.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::record::{SelfPlayRecord, SelfPlayStep, WON};
use crate::board::with_board;
use crate::common::{Limits, Value};
use crate::engine::Session;
use crate::eval::MoveList;
use crate::game::{Game, Move, Position, random_opening};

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
    let mut session = Session::default();
    session.set_hash(4);
    for number in text.lines().count() as u64..plan.games {
        let mut random = ChaCha8Rng::seed_from_u64(plan.seed);
        random.set_stream(number);
        session.clear();
        let record = SelfPlayer { plan, session: &mut session, random }.play()?;
        file.write_all((serde_json::to_string(&record)? + "\n").as_bytes())?;
    }
    Ok(())
}

struct SelfPlayer<'a> {
    plan: &'a SelfPlay,
    session: &'a mut Session,
    random: ChaCha8Rng,
}

impl SelfPlayer<'_> {
    fn play(&mut self) -> Result<SelfPlayRecord> {
        let opening = self.level_opening();
        let mut position = Position::new(self.plan.game);
        let mut steps = Vec::new();
        let mut next = opening[0];
        while let Some(reached) = position.play(next).ok().filter(|reached| reached.outcome().is_none()) {
            position = reached;
            let mut step = SelfPlayStep { played: next.to_string(), is_aside: false, label: None };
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
        Ok(SelfPlayRecord { game: self.plan.game.to_string(), steps })
    }

    fn aside(&mut self, position: &Position, moves: &[Move], best: Move) -> Result<Option<SelfPlayStep>> {
        let rank = libm::pow(ASIDE_WIDTH, self.random.random_range(0.0..1.0)) as usize - 1;
        let Some(&played) = moves.iter().filter(|&&played| played != best).nth(rank) else { return Ok(None) };
        let reached = position.play(played)?;
        if reached.outcome().is_some() || options(&reached).is_empty() {
            return Ok(None);
        }
        let (value, reply) = self.search(&reached, self.plan.nodes / 2);
        Ok(Some(SelfPlayStep {
            played: played.to_string(),
            is_aside: true,
            label: Some((score(value), reply.to_string())),
        }))
    }

    fn search(&mut self, position: &Position, nodes: u64) -> (Value, Move) {
        let report = self.session.search(position, &Limits::nodes(nodes));
        (report.lines[0].score.value, report.lines[0].moves[0])
    }

    fn level_opening(&mut self) -> Vec<Move> {
        // A game with no level position must not be searched for ever.
        const TRIES: usize = 200;
        for _ in 0..TRIES {
            let position = self.random_opening();
            let looks_level = with_board!(&position, |board| board.evaluate()).abs() < 2 * LEVEL;
            if looks_level && score(self.search(&position, self.plan.nodes / 3).0).abs() < LEVEL {
                return position.history().to_vec();
            }
        }
        self.random_opening().history().to_vec()
    }

    /// A few stones in a patch anywhere on the board. The first player wins from the centre, but not near an edge.
    fn random_opening(&mut self) -> Position {
        let (plies, patch) = (self.random.random_range(2..=8), self.random.random_range(4..=11));
        random_opening(self.plan.game, plies, patch, &mut self.random)
    }
}

/// The moves worth trying, those that look best first. None if the threats leave nothing to judge.
fn options(position: &Position) -> Vec<Move> {
    with_board!(position, |board| {
        let mut choices = MoveList::new();
        if board.verdict().is_none() && !board.faces_four() {
            board.generate(&mut choices);
        }
        choices.sort_by_key(|choice| Reverse(choice.policy));
        choices.iter().map(|choice| board.to_move(choice.square)).collect()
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
