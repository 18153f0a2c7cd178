//! `inarow bench`

use std::io::{self, Write};
use std::process::ExitCode;

use inarow_core::engine::bench;
use inarow_core::protocol::bench_line;

/// Search fixed positions and print the node count, which changes only when the search does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow bench")]
pub struct BenchArgs {}

pub fn run(_: BenchArgs) -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "{}", bench_line(bench()))?;
    Ok(ExitCode::SUCCESS)
}
