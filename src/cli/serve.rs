//! `inarow` with no subcommand: the engine over pipes.

mod order;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Sender, bounded};
use order::Batch;

use crate::game::Game;
use crate::protocol::{Gomocup, Uci};
use crate::text::Lines;

#[derive(clap::Args)]
pub struct Args {
    /// The game to start in: NAME [WxH] [k K] [rule R] [default: connect4]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (sender, batches) = bounded(1);
    // Never joined: it may be waiting for input when the session ends.
    thread::Builder::new().name("input".into()).spawn(move || read_input(&sender))?;

    let is_blank = |text: &str| text.trim().is_empty() || text.trim_start().starts_with('#');
    let Some(first) = batches.iter().find(|batch| batch.lines.iter().any(|line| !is_blank(&line.text)))
    else {
        return Ok(ExitCode::SUCCESS);
    };
    let opening = first.lines.iter().find(|line| !is_blank(&line.text));
    let output = io::stdout().lock();
    if is_named_as_a_brain() || opening.is_some_and(|line| Gomocup::opens_with(&line.text)) {
        order::serve(Gomocup::new(args.game), first, &batches, output)?;
    } else {
        order::serve(Uci::new(args.game.unwrap_or_default()), first, &batches, output)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Piskvork talks through pipes only to a program whose name says that it can.
fn is_named_as_a_brain() -> bool {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path)
        .file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("pbrain-"))
}

/// Passes on the lines that have arrived together. Input that cannot be read has ended.
fn read_input(batches: &Sender<Batch>) {
    let mut input = Lines::new(io::stdin());
    let mut lines = Vec::new();
    while let Some(Ok(mut line)) = input.next() {
        // Only its first words matter, and marking its bad bytes may have tripled its size.
        if line.flaw.is_some() {
            line.text = line.text.chars().take(256).collect();
        }
        lines.push(line);
        if !input.has_buffered_line() {
            let batch = Batch { lines: std::mem::take(&mut lines), arrived: Instant::now() };
            if batches.send(batch).is_err() {
                return;
            }
        }
    }
}
