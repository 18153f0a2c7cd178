//! The engine's part of training: it plays the games, and gives the fits in Python their samples. `python -m training`
//! runs it; see docs/training.md.

mod arrays;
mod layer;
mod losses;
mod network;
mod openings;
mod record;
mod samples;
mod self_play;
mod slopes;
#[cfg(test)]
mod tests;
mod threats;

use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use inarow_core::board::line_shapes;
use inarow_core::game::{Game, Rule};
use inarow_core::solve::{SampleKind, ordering_samples, score_samples, train_cost_network};
use inarow_network::NetworkFile;

use arrays::Arrays;
use self_play::SelfPlay;
use threats::ThreatPlan;

#[derive(Parser)]
enum Command {
    /// Play games against ourselves. The same command goes on where it was stopped
    Games(SelfPlay),
    /// Print level openings for matches
    Openings {
        #[arg(long)]
        game: Game,
        #[arg(long, default_value_t = 200)]
        count: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Print the features of the positions of such games
    LinearSamples { games: Vec<PathBuf> },
    /// Print the boards of such games
    NetworkSamples { games: Vec<PathBuf> },
    /// Print the nodes of the threat solver's searches, from positions of such games
    ThreatSamples(ThreatPlan),
    /// Print what each move costs the Connect Four solver, in proofs of random positions that take so many nodes
    OrderingSamples {
        game: Game,
        nodes: u64,
        seed: u64,
        #[arg(long)]
        deep: bool,
    },
    /// Print the positions of so many random games of Connect Four, with their scores
    ScoreSamples { games: u32, seed: u64 },
    /// Train the Connect Four solver's proof cost network by self-play, on two threads. The file is written as it improves
    ProofCost {
        out: PathBuf,
        /// Of about 8,000 positions each
        #[arg(long, default_value_t = 4500)]
        rounds: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Print the row that each line picks
    Rows,
    /// Print what a stone makes on each line
    Shapes { game: Game },
    /// Answer each network and batch on standard input with their losses and slopes
    Slopes,
    /// Print a network's weights, or without a file zeros in their shapes
    Unpack { file: Option<PathBuf> },
    /// Print how large each may be
    Limits,
    /// Turn such weights, on standard input, into a network's file
    Pack {
        /// A rule's name, or `threats` for a guide
        #[arg(value_parser = rule_name)]
        rule: String,
        file: PathBuf,
    },
}

fn rule_name(word: &str) -> Result<String> {
    Ok(if word == "threats" { word.into() } else { word.parse::<Rule>()?.to_string() })
}

fn main() -> Result<()> {
    let mut arrays = Arrays::default();
    match Command::parse() {
        Command::Games(plan) => return self_play::play_games(&plan),
        Command::ProofCost { out, rounds, seed } => {
            return Ok(train_cost_network(seed, rounds, |done, file| {
                println!("round {done} of {rounds}");
                std::fs::write(&out, file)
            })?);
        }
        Command::Slopes => return slopes::serve(),
        Command::Openings { game, count, seed } => {
            println!("# Level openings for {game}, from `python -m training openings`.");
            for opening in openings::level_openings(game, seed).take(count) {
                println!(
                    "{}",
                    opening.history().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
                );
            }
            return Ok(());
        }
        Command::Pack { rule, file } => {
            let mut bytes = Vec::new();
            io::stdin().read_to_end(&mut bytes)?;
            return Ok(std::fs::write(file, network::pack(&bytes, rule)?.to_bytes())?);
        }
        Command::LinearSamples { games } => arrays = samples::linear_samples(&games)?,
        Command::NetworkSamples { games } => arrays = samples::network_samples(&games)?,
        Command::ThreatSamples(plan) => arrays = threats::threat_samples(&plan)?,
        Command::OrderingSamples { game, nodes, seed, deep } => {
            let kind = if deep { SampleKind::Deep } else { SampleKind::Shallow };
            ordering_samples(game, kind, seed, nodes, |class, lanes| {
                arrays.push("class", &[], &[class as i32]);
                arrays.push("lanes", &[lanes.len(), lanes[0].len()], lanes.as_flattened());
            })?
        }
        Command::ScoreSamples { games, seed } => score_samples(seed, games, |planes, score| {
            arrays.push("planes", &[planes.len(), 8], planes.map(u64::to_le_bytes).as_flattened());
            arrays.push("score", &[], &[score]);
        })?,
        Command::Limits => arrays = network::limits(),
        Command::Rows => arrays = network::row_table(),
        Command::Shapes { game } => arrays.push("shapes", &[1 << 20], &line_shapes(game)),
        Command::Unpack { file: Some(file) } => arrays = network::unpack(&NetworkFile::read(&file)?),
        Command::Unpack { file: None } => arrays = network::unpack(&NetworkFile::zeroed(String::new())),
    }
    Ok(io::stdout().write_all(&arrays.to_bytes()?)?)
}
