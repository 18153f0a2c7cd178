//! `inarow-training`: makes the data that weights are fitted to.

mod record;
mod samples;
mod self_play;
#[cfg(test)]
mod tests;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::samples::{write_gravity_samples, write_network_samples, write_pattern_samples};
use crate::self_play::{SelfPlay, play_games};
use inarow_core::eval::read_network;
use inarow_core::game::Game;
use inarow_core::solve::{write_ordering_samples, write_score_samples};

/// Make training data
#[derive(clap::Parser)]
#[command(after_help = "Example:\n  inarow-training games --game gomoku --games 1000 --out games.jsonl")]
struct TrainingArgs {
    #[command(subcommand)]
    data: Data,
}

#[derive(clap::Subcommand)]
enum Data {
    /// Print what each move costs the Connect Four solver, for scripts/fit_ordering.py
    Ordering {
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The number of random positions to solve
        #[arg(long)]
        roots: u32,
    },
    /// Print positions of Connect Four with their scores, for scripts/train_forecast.py
    Scores {
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The number of random games to take them from
        #[arg(long)]
        games: u32,
    },
    /// Play games against ourselves. The same command goes on where it was stopped
    Games {
        #[arg(long)]
        game: Game,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[arg(long)]
        games: u64,
        /// The nodes after which a move's search starts no new depth
        #[arg(long, default_value_t = 500)]
        nodes: u64,
        /// A network to play with, in place of the built-in one
        #[arg(long)]
        eval_file: Option<PathBuf>,
        #[arg(long)]
        out: PathBuf,
    },
    /// Print the positions of such games, for scripts/fit_patterns.py
    Patterns { games: Vec<PathBuf> },
    /// Print the positions of such games, for scripts/fit_gravity.py
    Gravity { games: Vec<PathBuf> },
    /// Print the positions of such games, for inarow-trainer
    Network { games: Vec<PathBuf> },
}

fn main() -> anyhow::Result<ExitCode> {
    let args = <TrainingArgs as clap::Parser>::parse();
    let mut out = BufWriter::new(io::stdout());
    match args.data {
        Data::Ordering { seed, roots } => write_ordering_samples(seed, roots, &mut out)?,
        Data::Scores { seed, games } => write_score_samples(seed, games, &mut out)?,
        Data::Games { game, seed, games, nodes, eval_file, out } => {
            let network =
                eval_file.as_deref().map(read_network).transpose().context("cannot use the network")?;
            play_games(&SelfPlay { game, seed, games, nodes, network }, &out)?;
        }
        Data::Patterns { games } => write_pattern_samples(&games, &mut out)?,
        Data::Gravity { games } => write_gravity_samples(&games, &mut out)?,
        Data::Network { games } => write_network_samples(&games, &mut out)?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
