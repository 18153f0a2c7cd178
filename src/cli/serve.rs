//! `inarow` with no subcommand: the engine over pipes.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use inarow_core::game::Game;
use inarow_core::protocol::serve_as;

#[derive(clap::Args)]
pub struct ServeArgs {
    /// The game to start in: NAME [WxH] [k K] [rule R] [default: connect4]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
}

pub fn run(args: ServeArgs) -> anyhow::Result<ExitCode> {
    serve_as(io::stdin(), io::stdout().lock(), args.game, is_named_as_a_brain())?;
    Ok(ExitCode::SUCCESS)
}

/// Piskvork talks through pipes only to a program whose name says that it can.
fn is_named_as_a_brain() -> bool {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path)
        .file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("pbrain-"))
}
