//! An engine and exact solver for games of k in a row: Connect Four and tic-tac-toe on any board, Gomoku and
//! Renju.
//!
//! A [`Game`] names the rules, and a [`Position`] is a checked board with its history, read and written in any
//! [`Notation`]. A [`Solver`] finds exact values. A [`Session`] searches within some [`Limits`] on the caller's thread,
//! and an [`Engine`] on a thread of its own.
//!
//! The default feature `cli` is the `inarow` program; a library's user turns it off. The feature `serde` makes the
//! plain types serializable.
//!
//! ```
//! use inarow::{Engine, Game, Limits, Position};
//!
//! let game: Game = "tictactoe 4x3".parse()?;
//! let mut engine = Engine::new(game);
//! let report = engine.search(Limits::solve());
//! assert_eq!(report.lines[0].score.to_string(), "mate 4 exact");
//!
//! // The line is best play to the end.
//! let mut position = Position::new(game);
//! for &played in &report.lines[0].moves {
//!     position.push(played)?;
//! }
//! assert_eq!(position.outcome(), Some(inarow::Outcome::Win(inarow::Player::X)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Some of the core, such as the book builder, is reached only from the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod app;
mod bitboard;
mod board;
mod common;
mod engine;
mod eval;
mod game;
mod notation;
mod platform;
pub mod proof;
mod protocol;
mod review;
mod search;
mod solve;
#[doc(hidden)]
pub mod study;
pub mod threats;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::{run_command_line, run_hosted_command_line};
pub use common::{Clock, Effort, Event, Limits, Line, Report, Score, Signals, Value, ValueRange};
pub use engine::{Engine, Search, Session, Settings, evaluate};
pub use game::{Cell, FenError, Game, GameError, Move, MoveError, Outcome, Player, Position, Rule};
pub use notation::{GameReader, Notation, NotationError, RecordedGame, RecordedMove};
#[cfg(fuzzing)]
pub use protocol::fuzzing;
pub use protocol::serve;
pub use review::{Mark, MoveReview, Reviewer};
pub use search::{Algorithm, perft};
pub use solve::{Query, Solution, Solver, SolverOptions, Unsolved};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
