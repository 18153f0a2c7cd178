//! `inarow training`, which exists only with the Cargo feature of that name.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::search;

/// Write training data to standard output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow training ordering --seed 1 --roots 1000 > ordering.bin")]
pub struct Args {
    #[command(subcommand)]
    data: Data,
}

#[derive(clap::Subcommand)]
enum Data {
    /// What each move costs the Connect Four solver, for scripts/fit_ordering.py
    Ordering {
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The number of random positions to solve
        #[arg(long)]
        roots: u32,
    },
    /// Positions of Gomoku self-play, for scripts/fit_patterns.py
    Patterns {
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[arg(long)]
        games: u32,
        /// The nodes of each move's search
        #[arg(long, default_value_t = 3000)]
        nodes: u64,
    },
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut out = BufWriter::new(io::stdout());
    match args.data {
        Data::Ordering { seed, roots } => search::write_ordering_samples(seed, roots, &mut out)?,
        Data::Patterns { seed, games, nodes } => search::write_pattern_samples(seed, games, nodes, &mut out)?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
