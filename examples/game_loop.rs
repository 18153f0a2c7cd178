//! Plays a game of the engine against itself, on this thread.
//!
//! `cargo run --release --example game_loop -- renju`

use std::time::Duration;

use inarow::{Game, Limits, Position, Session};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game: Game = std::env::args().nth(1).as_deref().unwrap_or("gomoku").parse()?;
    let limits = Limits::depth(10).with_movetime(Duration::from_millis(100));
    let (mut session, mut position) = (Session::default(), Position::new(game));
    // A finished game gets no lines.
    while let Some(line) = session.search(&position, &limits).lines.first() {
        println!("{} plays {} ({})", position.to_move(), line.moves[0], line.score);
        position.push(line.moves[0])?;
    }
    println!("{position}\n{}", position.outcome().ok_or("the game has not ended")?);
    Ok(())
}
