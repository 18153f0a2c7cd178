//! The rules: plain, checked and slow. They referee matches and are the oracle for the fast boards.

mod cell;
mod diagram;
mod error;
mod fen;
mod key;
mod legality;
mod lines;
mod moves;
mod opening;
mod player;
mod position;
mod random_opening;
mod renju;
mod rules;
mod serialize;
mod symmetry;
pub mod testing;
mod win_condition;
mod words;

pub use cell::{Cell, DIRECTIONS};
pub use error::NotationError;
pub(crate) use error::{Result, ensure, refuse};
pub use moves::{Move, MoveError};
pub use opening::{Action, Choice, Opening, OpeningName, OpeningRule};
pub use player::{Outcome, Player};
pub use position::Position;
pub use random_opening::random_opening;
pub use rules::{Game, Rule};
pub(crate) use win_condition::WinCondition;
pub(crate) use words::{choices, split_word};
pub use words::{excerpt, spaced};
