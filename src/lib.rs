//! An engine and exact solver for games of k in a row.

mod arena;
mod board;
mod cli;
mod engine;
mod game;
mod notation;
mod protocol;
mod search;
mod text;
mod ui;

#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::*;
pub use game::{Cell, FenError, Game, GameError, Move, MoveError, Outcome, Player, Position, Rule};
#[cfg(fuzzing)]
pub use protocol::fuzzing;
pub use search::{Algorithm, Clock, Effort, Event, Limits, Line, Report, Score, Settings, Signals, Value};
