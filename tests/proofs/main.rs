//! Proofs: making them, checking them, and refusing those that have been tampered with.

mod command;
mod making;
mod mutations;

use inarow::proof::{Proof, ProveOptions, prove};
use inarow::{Notation, Position};

/// From self-play: Black wins by threats in Renju.
const BY_THREATS: &str = "k5 j10 g10 h6 h9 j9 f9 j8 j7 f11 h11 i12";

fn position(game: &str, moves: &str) -> Position {
    Notation::Moves.read(game.parse().unwrap(), moves).unwrap()
}

fn proof_of(game: &str, moves: &str) -> Proof {
    prove(&position(game, moves), &ProveOptions::default())
        .unwrap_or_else(|error| panic!("{game}, {moves}: {error}"))
}
