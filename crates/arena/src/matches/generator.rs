//! Random openings, chosen for balance by our own engine or proven to be draws by its solver.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use inarow_core::engine::Session;
use inarow_core::framework::{Limits, Signals, Value};
use inarow_core::game::{Game, Position, random_opening};
use inarow_core::solve::{Query, Solver, Unsolved};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// An opening is the most level of this many. Ranking them needs no knowledge of the score's scale.
const CANDIDATES: usize = 10;
/// The most random positions tried for an opening. Small games run out of new ones.
const TRIES: usize = 1000;
/// A count of nodes gives the same verdict on any machine.
const JUDGING_NODES: u64 = 2000;
/// The least side of the square in which freely placed stones lie.
const PATCH: usize = 5;

pub(super) struct Generator {
    pub game: Game,
    pub seed: u64,
    pub plies: usize,
    /// The canonical keys of the openings that are not to come again.
    pub used: HashSet<u128>,
    /// With it, every opening is a proven draw.
    pub solver: Option<Solver>,
    pub judge: Session,
}

impl Generator {
    /// Depends only on the seed, the round and the openings used before.
    pub fn generate(&mut self, round: u64, signals: &Signals) -> Result<Position> {
        let (game, plies, patch) = (self.game, self.plies, PATCH.max((3 * self.plies).isqrt()));
        let (mut random, mut tried) = (ChaCha8Rng::seed_from_u64(self.seed), HashSet::new());
        random.set_stream(round);
        let mut candidates = Vec::new();
        for opening in (0..TRIES).map(|_| random_opening(game, plies, patch, &mut random)) {
            let key = opening.canonical_key();
            match &self.solver {
                _ if self.used.contains(&key) || !tried.insert(key) => {}
                Some(solver) if is_draw(solver, &opening, signals)? => return Ok(opening),
                Some(_) => {}
                None if candidates.len() == CANDIDATES => break,
                None => candidates.push(opening),
            }
        }
        if let Some(opening) = candidates.into_iter().min_by_key(|it| lean(&mut self.judge, it, signals)) {
            return Ok(opening);
        }
        ensure!(!self.used.is_empty(), "--drawn-openings: found no draw in {game} after {plies} plies");
        self.used.clear();
        self.generate(round, signals)
    }
}

/// How far from level a position is: any estimate comes before a forced win, and a slow win before a fast.
fn lean(judge: &mut Session, position: &Position, signals: &Signals) -> u32 {
    judge.clear();
    match judge.search_with(position, &Limits::nodes(JUDGING_NODES), signals, drop).lines[0].score.value {
        Value::Estimate(cp) => cp.unsigned_abs(),
        Value::Win(plies) | Value::Loss(plies) => u32::MAX - plies,
        Value::Draw => 0,
    }
}

/// An opening that is too hard is an error. Passing over it would make the series depend on the solver's speed.
pub(super) fn is_draw(solver: &Solver, opening: &Position, signals: &Signals) -> Result<bool> {
    let (game, plies) = (opening.game(), opening.stone_count());
    // Either takes some seconds. A node without gravity costs far more.
    let query = Query::weak().with_nodes(if game.has_gravity() { 200_000_000 } else { 5_000_000 });
    match solver.solve_with(opening, &query, signals) {
        Err(Unsolved::Limit) => {
            bail!("--drawn-openings: {game} is too hard to solve after {plies} plies")
        }
        solved => Ok(solved?.score.value == Value::Draw),
    }
}
