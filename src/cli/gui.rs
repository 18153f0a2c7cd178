//! `inarow gui`

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;

use crate::web::serve_page;
use inarow_core::game::Game;
use inarow_study::Options;

/// Play and analyse in a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  inarow gui\n  inarow gui --game renju --port 0 --no-open")]
pub struct GuiArgs {
    /// The port on 127.0.0.1; 0 picks a free one. Saved games and links belong to their port
    #[arg(long, default_value_t = 7464)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The game that a new tab starts with [default: the last one played]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
    /// The level that a new tab starts with, from 1 to 10 [default: the last one played, or 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10))]
    level: Option<u8>,
    /// Make the engine's choices the same in every game [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The longest that the engine thinks about a move or a hint
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=60_000))]
    movetime: u32,
}

pub fn run(GuiArgs { port, no_open, game, level, seed, movetime }: GuiArgs) -> anyhow::Result<ExitCode> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is already in use. If another `inarow gui` is running, open http://127.0.0.1:{port}/; \
             otherwise choose a port with --port, or --port 0 for any free one"
        ),
        _ => anyhow!("cannot listen on port {port}: {error}; choose another with --port"),
    })?;
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    if !no_open {
        let advice = match open::that_detached(&address) {
            Ok(()) => "Opening the board in your browser.",
            Err(_) => "No browser could be started; open that address in one.",
        };
        writeln!(io::stderr(), "{advice} Press Ctrl-C to stop.")?;
    }
    let movetime = Duration::from_millis(movetime.into());
    serve_page(listener, Options { game, level, seed, movetime, is_address_temporary: port == 0 })?;
    Ok(ExitCode::SUCCESS)
}
