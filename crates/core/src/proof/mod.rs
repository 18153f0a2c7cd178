//! Proofs that anyone can check: the whole strategy behind a win or a draw.
//!
//! [`prove`] makes a [`Proof`], and [`Proof::from_json`] checks one by the plain rules alone.
//!
//! ```
//! use inarow::proof::{Proof, ProveOptions, prove};
//! use inarow::{Game, Outcome, Position};
//!
//! let json = prove(&Position::new(Game::TICTACTOE), &ProveOptions::default())?.to_json();
//! assert_eq!(Proof::from_json(&json)?.result(), Outcome::Draw);
//! assert!(Proof::from_json(&json.replace("tictactoe", "tictactoe k 2")).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checked;
mod document;
mod error;
mod from_solver;
mod from_threats;
mod job;
mod plain_board;
mod prove;
mod variations;
mod verify;

pub use checked::Proof;
pub use error::ProofError;
pub use job::{ProofProgress, ProveOptions};
pub use prove::{prove, prove_with};
