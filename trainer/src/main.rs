//! Trains a network on the output of `inarow training network`. See docs/training.md.

mod adam;
mod board;
mod checkpoint;
mod file;
mod head;
mod model;
mod network;
#[path = "../../crates/core/src/eval/network/rows.rs"]
mod rows;
mod samples;
mod shape;
#[cfg(test)]
mod tests;
mod traits;
mod vector;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use clap::Parser;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use adam::Adam;
use model::Model;
use network::{LossWeights, Losses, Network};
use samples::Game;

const ADVICE: &str = "advice";
/// One game in so many is kept out, to judge by.
const HELD_OUT: usize = 40;
/// The rows are rounded, as the engine has them, once this share of the training is done.
const ROUNDING_FROM: f32 = 0.7;

/// Train a network for five in a row. The same command goes on after the last whole epoch
#[derive(Parser)]
struct Args {
    /// The output of `inarow training network`
    #[arg(required = true)]
    samples: Vec<PathBuf>,
    /// The network's file. The run's state is kept beside it, with the extension .state
    #[arg(long)]
    out: PathBuf,
    /// A network's file, to go on from its weights
    #[arg(long)]
    start: Option<PathBuf>,
    /// Give X and O weights of their own, as Renju needs
    #[arg(long)]
    by_colour: bool,
    #[arg(long, default_value_t = 4)]
    epochs: u32,
    /// The learning rate at its height
    #[arg(long, default_value_t = 0.005)]
    rate: f32,
    /// The games of each step
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    batch: u16,
    /// How much the policy's loss counts beside the value's
    #[arg(long, default_value_t = 0.06)]
    policy_weight: f32,
    /// The same for the margins' loss
    #[arg(long, default_value_t = 0.1)]
    margin_weight: f32,
    /// At the end, write the network's value of each position beside its file of samples, with the extension .advice
    #[arg(long, conflicts_with = "advice_share")]
    advise: bool,
    /// The share of each value's target that comes from those files, from 0 to 1
    #[arg(long)]
    advice_share: Option<f32>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    ensure!(args.advice_share.is_none_or(|share| (0.0..=1.0).contains(&share)), "a share is from 0 to 1");
    let files: Vec<_> = args
        .samples
        .iter()
        .map(|path| SampleFile::read(path, args.advice_share.is_some()))
        .collect::<Result<_>>()?;
    let (mut lessons, mut held_out) = (Vec::new(), Vec::new());
    for file in &files {
        for (number, game) in file.games()?.into_iter().enumerate() {
            if number % HELD_OUT == 0 { &mut held_out } else { &mut lessons }.push(game);
        }
    }
    ensure!(!lessons.is_empty(), "there are no games to learn from");

    let colours = if args.by_colour { 2 } else { 1 };
    let mut model = match &args.start {
        Some(path) => file::read(&read(path)?)
            .and_then(|start| Model::starting_from(start, colours))
            .context(path.display().to_string())?,
        None => Model::random(colours, &mut ChaCha8Rng::seed_from_u64(args.seed)),
    };
    let state = args.out.with_extension("state");
    let done = if state.exists() { checkpoint::load(&mut model, &state)? } else { 0 };
    let (mut adam, mut network) = (Adam::new(&model), Network::zeroed());
    for epoch in done..args.epochs {
        let mut shuffled = lessons.clone();
        shuffled.shuffle(&mut ChaCha8Rng::seed_from_u64(args.seed ^ u64::from(epoch + 1) << 32));
        let (learnt, mut judged) = (train(&args, epoch, &shuffled, &mut model, &mut adam), Losses::default());
        checkpoint::save(&mut model, epoch + 1, &state)?;
        model.build(true, &mut network);
        network.learn(&held_out, LossWeights::default(), &mut Network::zeroed(), &mut judged);
        println!("epoch {}: {}; held out: {}", epoch + 1, summary(&learnt), summary(&judged));
    }
    model.build(true, &mut network);
    write(&args.out, &file::write(&mut network)?)?;
    for file in files.iter().filter(|_| args.advise) {
        write(&file.path.with_extension(ADVICE), cast_slice(&network.advise(&file.games()?)))?;
    }
    Ok(())
}

struct SampleFile<'a> {
    path: &'a Path,
    words: Vec<u16>,
    advice: Option<Vec<u16>>,
}

impl<'a> SampleFile<'a> {
    fn read(path: &'a Path, has_advice: bool) -> Result<Self> {
        let words = |bytes: Vec<u8>| bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        let advice = has_advice.then(|| read(&path.with_extension(ADVICE)).map(words)).transpose()?;
        Ok(Self { path, words: words(read(path)?), advice })
    }

    fn games(&self) -> Result<Vec<Game<'_>>> {
        let name = || self.path.display().to_string();
        let mut games = samples::games(&self.words).with_context(name)?;
        if let Some(advice) = &self.advice {
            samples::attach(&mut games, advice).with_context(name)?;
        }
        Ok(games)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// One epoch. The learning rate rises quickly, and then falls evenly to nothing at the end of the last.
fn train(args: &Args, epoch: u32, games: &[Game], model: &mut Model, adam: &mut Adam) -> Losses {
    let (mut network, mut slopes, mut losses) = (Network::zeroed(), Network::zeroed(), Losses::default());
    let batches = games.chunks(args.batch.into());
    let steps = batches.len() as f32;
    for (step, batch) in batches.enumerate() {
        let done = (epoch as f32 + step as f32 / steps) / args.epochs as f32;
        model.build(done >= ROUNDING_FROM, &mut network);
        network.learn(
            batch,
            LossWeights {
                policy: args.policy_weight,
                margins: args.margin_weight,
                advice: args.advice_share.unwrap_or(0.0),
            },
            &mut slopes,
            &mut losses,
        );
        model.gather(&network, &mut slopes, &mut adam.slopes);
        adam.step(model, args.rate * (0.02 + 40.0 * done).min(1.0 - done));
    }
    losses
}

fn summary(&Losses { value, margins, values, policy, policies }: &Losses) -> String {
    let (value, margins, policy) = (value / values as f64, margins / values as f64, policy / policies as f64);
    format!("{values} positions, value {value:.5}, margins {margins:.4}, policy {policy:.4}")
}
