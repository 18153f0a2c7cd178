//! `inarow play`

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;

use crate::terminal::{Seat, Setup, play_in_terminal};
use inarow_core::game::{Game, Position};
use inarow_core::notation::{Lines, read_pasted};
use inarow_study::words::DEFAULT_LEVEL;

/// Play in the terminal, against the engine or another person
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  inarow play\n  inarow play --game gomoku --x engine --level 8\n  \
                        inarow play --game 'tictactoe 11x11 k 4' --o human")]
pub struct PlayArgs {
    /// The game, such as 'tictactoe' or 'connect4 9x6 k 5'
    #[arg(long, value_name = "SPEC", default_value_t)]
    game: Game,
    /// Who plays X, which moves first
    #[arg(long, value_name = "WHO", ignore_case = true, default_value = "human")]
    x: Seat,
    /// Who plays O [default: whoever does not play X]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    o: Option<Seat>,
    /// The engine's strength, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LEVEL)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// Repeat the engine's choices of an earlier game [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The longest that the engine thinks about a move or a hint
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u32,
    /// Go on from this position, such as the 'position' line of an earlier game
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
}

pub fn run(PlayArgs { game, x, o, level, seed, movetime, position }: PlayArgs) -> anyhow::Result<ExitCode> {
    /// Short enough to type again.
    const SEEDS: u64 = 1_000_000;
    let position = match position {
        Some(text) => read_pasted(game, &text).context("bad --position")?,
        None => Position::new(game),
    };
    let setup = Setup {
        position,
        x,
        o: o.unwrap_or(if x == Seat::Human { Seat::Engine } else { Seat::Human }),
        level,
        seed: seed.unwrap_or_else(|| rand::random_range(1..SEEDS)),
        movetime: Duration::from_millis(movetime.into()),
        echo: !io::stdin().is_terminal(),
    };
    play_in_terminal(setup, Lines::new(io::stdin()), anstream::stdout().lock())?;
    Ok(ExitCode::SUCCESS)
}
