//! An engine and exact solver for games of k in a row: Connect Four and tic-tac-toe on any board, Gomoku and
//! Renju.
//!
//! A [`Game`] names the rules, a [`Position`] is a checked board with its history, and an [`Engine`] searches it
//! within some [`Limits`].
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

mod arena;
mod board;
mod cli;
mod engine;
mod game;
mod notation;
mod protocol;
mod search;
mod simd;
mod text;
#[cfg(any(test, feature = "training"))]
mod training;
mod ui;

#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::{Engine, Search};
pub use game::{Cell, FenError, Game, GameError, Move, MoveError, Outcome, Player, Position, Rule};
#[cfg(fuzzing)]
pub use protocol::fuzzing;
pub use search::{Algorithm, Clock, Effort, Event, Limits, Line, Report, Score, Settings, Signals, Value};
