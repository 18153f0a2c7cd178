//! `inarow bench`

use std::io::{self, Write};
use std::process::ExitCode;

use crate::search;

/// Search fixed positions and print the node count, which changes only when the search does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow bench")]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    let effort = search::bench();
    let speed = effort.nodes as f64 / effort.elapsed.as_secs_f64();
    writeln!(
        io::stdout(),
        "bench nodes {} time {} nps {speed:.0}",
        effort.nodes,
        effort.elapsed.as_millis()
    )?;
    Ok(ExitCode::SUCCESS)
}
