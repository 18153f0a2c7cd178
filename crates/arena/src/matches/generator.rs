//! Random openings, chosen for balance by our own engine or proven to be draws by its solver.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use inarow_core::common::{Limits, Signals, Value};
use inarow_core::engine::Session;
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
        let (game, plies, mut random) = (self.game, self.plies, ChaCha8Rng::seed_from_u64(self.seed));
        random.set_stream(round);
        let mut tried = HashSet::new();
        let positions =
            (0..TRIES).map(|_| random_opening(game, plies, PATCH.max((3 * plies).isqrt()), &mut random));
        let mut fresh = positions
            .filter(|it| !self.used.contains(&it.canonical_key()) && tried.insert(it.canonical_key()));
        let found = match &self.solver {
            Some(solver) => {
                fresh.find_map(|it| is_draw(solver, &it, signals).map(|is| is.then_some(it)).transpose())
            }
            None => fresh
                .take(CANDIDATES)
                .min_by_key(|candidate| lean(&mut self.judge, candidate, signals))
                .map(Ok),
        };
        found.unwrap_or_else(|| {
            let has_run_out = !std::mem::take(&mut self.used).is_empty();
            ensure!(
                has_run_out,
                "--drawn-openings: found no draw in {game} after {plies} plies; try other plies"
            );
            self.generate(round, signals)
        })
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
            bail!("--drawn-openings: {game} is too hard to solve after {plies} plies; use more")
        }
        solved => Ok(solved?.score.value == Value::Draw),
    }
}
