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

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{run_command_line, run_hosted_command_line};
pub use inarow_core::diagram::Diagram;
pub use inarow_core::engine::{Engine, Search, Session, Settings, Step, evaluate};
pub use inarow_core::eval::{Network, NetworkError};
pub use inarow_core::framework::{
    Chances, Clock, Effort, Event, Limits, Line, Report, Score, Signals, Value, ValueRange,
};
pub use inarow_core::game::{
    Action, Cell, Choice, Game, Move, MoveError, NotationError as FenError, NotationError as GameError,
    Opening, OpeningName, OpeningRule, Outcome, Player, Position, Rule,
};
pub use inarow_core::notation::{GameReader, Markup, Notation, NotationError, RecordedGame, RecordedMove};
pub use inarow_core::protocol::serve;
pub use inarow_core::reasons::{Effect, Explanation, Reasons, Tactic, Threat};
pub use inarow_core::review::{Mark, MoveReview, Reviewer};
pub use inarow_core::search::{Algorithm, perft};
pub use inarow_core::solve::{
    Book, BookFileError, Job, JobResult, JobTree, Orders, Query, Solution, Solver, SolverOptions, Unsolved,
};
pub use inarow_core::{positions, proof, threats};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
