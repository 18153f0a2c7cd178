//! Whole games, pasted in and copied out.

mod export;
mod import;

pub use export::position_command;
pub(crate) use export::{exports, set_up};
pub(super) use import::import;
