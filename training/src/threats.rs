//! Samples for the networks that guide the threat solver.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use inarow_core::eval::Network;
use inarow_core::framework::ThreatKind;
use inarow_core::game::Position;
use inarow_core::threats::ThreatSampler;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::arrays::Arrays;
use crate::record::{Lesson, WON, for_each_game};
use crate::samples::push_sample;

/// A problem starts from a position with fewer stones than one of these.
const MOST_STONES: [usize; 3] = [36, 36, 70];

#[derive(clap::Args)]
pub struct ThreatPlan {
    games: Vec<PathBuf>,
    /// Only this side attacks, as each has its own network in Renju
    #[arg(long, value_parser = ["x", "o"])]
    attacker: Option<String>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many positions to make problems of
    #[arg(long)]
    problems: usize,
    /// The most that a search may take
    #[arg(long, default_value_t = 50_000)]
    nodes: u64,
    /// A network to search with, in place of the built-in one
    #[arg(long)]
    guide: Option<PathBuf>,
}

pub fn threat_samples(plan: &ThreatPlan) -> Result<Arrays> {
    let network = plan.guide.as_ref().map(Network::read).transpose()?;
    let (mut sampler, mut arrays) = (ThreatSampler::new(network.as_ref(), plan.nodes)?, Arrays::default());
    let mut random = ChaCha8Rng::seed_from_u64(plan.seed);
    let starts = starts(plan, &mut random)?;
    for _ in 0..plan.problems {
        let (number, position) =
            starts.choose(&mut random).context("the games have no position for the attacker")?;
        let game = position.game();
        sampler.sample(position.clone(), &mut random, |sample| {
            push_sample(&mut arrays, game, &sample, 0, *number)
        });
    }
    Ok(arrays)
}

/// One undecided position of each game, with the game's number.
fn starts(plan: &ThreatPlan, random: &mut ChaCha8Rng) -> Result<Vec<(i32, Position)>> {
    let (mut starts, mut number) = (Vec::new(), 0);
    for_each_game(&plan.games, |lessons| {
        if let Some(game) = lessons.first().map(|lesson| lesson.position.game()) {
            ensure!(
                Network::suits(game) && ThreatKind::Vct.check(game).is_ok(),
                "{game} has no network for threats"
            );
        }
        let most_stones = MOST_STONES[random.random_range(0..MOST_STONES.len())];
        let suits = |&Lesson { position, target, score, .. }: &&Lesson| {
            target.is_some()
                && score.abs() < WON
                && position.stone_count() < most_stones
                && plan
                    .attacker
                    .as_ref()
                    .is_none_or(|attacker| attacker.starts_with(position.to_move().letter()))
        };
        starts.extend(
            lessons.iter().filter(suits).choose(random).map(|lesson| (number, lesson.position.clone())),
        );
        number += 1;
        Ok(())
    })?;
    Ok(starts)
}
