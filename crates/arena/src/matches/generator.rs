//! Random openings, chosen for balance by our own engine.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::draws::DrawProver;
use crate::driver::{EngineOption, EngineProcess, EngineSpec, Halt, Request};
use crate::limit::Limit;
use inarow_core::game::{Game, Position, random_opening};

/// An opening is the most level of this many. Ranking them needs no knowledge of the score's scale.
const CANDIDATES: usize = 10;
/// The most random positions drawn in search of those candidates. Small games run out of new ones.
const DRAWS: usize = 10 * CANDIDATES;
/// The most random positions tried in search of a new draw.
const TRIES_FOR_A_DRAW: usize = 1000;
/// A count of nodes gives the same verdict on any machine.
const JUDGING: Limit = Limit::Nodes(2000);
/// The least side of the square in which freely placed stones lie.
const PATCH: usize = 5;

pub(super) struct Generator {
    game: Game,
    seed: u64,
    plies: usize,
    /// By their canonical keys.
    used: HashSet<u128>,
    judge: Option<EngineProcess>,
    /// With it, an opening is a proven draw and needs no judge.
    prover: Option<DrawProver>,
}

impl Generator {
    pub fn new(game: Game, seed: u64, plies: Option<usize>, prover: Option<DrawProver>) -> Self {
        let usual =
            if game.has_gravity() { (game.area() / 7).clamp(1, 8) } else { (game.area() / 8).clamp(2, 3) };
        Self { game, seed, plies: plies.unwrap_or(usual), used: HashSet::new(), judge: None, prover }
    }

    pub fn describe(&self) -> String {
        let kind = if self.prover.is_some() { "generated draws" } else { "generated" };
        format!("{kind}, {} plies, seed {}", self.plies, self.seed)
    }

    /// Keeps later openings from repeating this one.
    pub fn mark_used(&mut self, opening: &Position) {
        self.used.insert(opening.canonical_key());
    }

    /// Depends only on the seed, the round and the openings used before.
    pub fn generate(&mut self, round: u64, halt: &Halt) -> Result<Position> {
        let opening = self.choose(round, halt)?;
        self.mark_used(&opening);
        Ok(opening)
    }

    /// As `generate`, but the opening may come again.
    pub fn choose(&mut self, round: u64, halt: &Halt) -> Result<Position> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(round);
        loop {
            let found = match &self.prover {
                Some(prover) => self.first_draw(prover, &mut random, halt)?,
                None => self.most_level(&mut random, halt)?,
            };
            match found {
                Some(opening) => return Ok(opening),
                None if self.used.is_empty() => bail!(
                    "--drawn-openings: found no draw in {} after {} plies; try another --opening-plies",
                    self.game,
                    self.plies
                ),
                None => self.used.clear(),
            }
        }
    }

    fn first_draw(
        &self,
        prover: &DrawProver,
        random: &mut ChaCha8Rng,
        halt: &Halt,
    ) -> Result<Option<Position>> {
        let mut tried = HashSet::new();
        for _ in 0..TRIES_FOR_A_DRAW {
            let position = self.random_position(random);
            let key = position.canonical_key();
            if !self.used.contains(&key) && tried.insert(key) && prover.is_draw(&position, &halt.signals)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn most_level(&mut self, random: &mut ChaCha8Rng, halt: &Halt) -> Result<Option<Position>> {
        let mut candidates = self.candidates(random);
        if candidates.len() < 2 {
            return Ok(candidates.pop());
        }
        let leans = candidates.iter().map(|candidate| self.lean(candidate, halt)).collect::<Result<Vec<_>>>();
        let leans = leans.context("cannot judge an opening")?;
        Ok(candidates.into_iter().zip(leans).min_by_key(|&(_, lean)| lean).map(|(candidate, _)| candidate))
    }

    fn candidates(&self, random: &mut ChaCha8Rng) -> Vec<Position> {
        let mut drawn = HashSet::new();
        let is_new = |position: &Position| {
            let key = position.canonical_key();
            !self.used.contains(&key) && drawn.insert(key)
        };
        (0..DRAWS).map(|_| self.random_position(random)).filter(is_new).take(CANDIDATES).collect()
    }

    fn random_position(&self, random: &mut ChaCha8Rng) -> Position {
        random_opening(self.game, self.plies, PATCH.max((3 * self.plies).isqrt()), random)
    }

    /// How far from level a position is: any estimate comes before a forced win, and a slow win before a fast.
    fn lean(&mut self, position: &Position, halt: &Halt) -> Result<u32> {
        let judge = match &mut self.judge {
            Some(judge) => judge,
            none => {
                let mut spec = EngineSpec::own(Duration::from_secs(60))?;
                spec.set(EngineOption::parse("Hash=1")?);
                none.insert(EngineProcess::start(spec, halt)?)
            }
        };
        judge.new_game(self.game)?;
        Ok(match judge.search(position, Request::new(JUDGING))?.score {
            Some(claim) if claim.is_mate => u32::MAX - claim.amount.unsigned_abs(),
            Some(claim) => claim.amount.unsigned_abs(),
            None => u32::MAX,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_random_position_is_never_a_finished_game() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for game in ["connect4 1x2 k 2", "tictactoe 2x2 k 2", "tictactoe", "connect4", "renju 6x6"] {
            let generator = Generator::new(game.parse().unwrap(), 0, Some(40), None);
            assert!((0..20).all(|_| generator.random_position(&mut random).outcome().is_none()), "{game}");
        }
    }
}
