//! Whole games, pasted in and copied out.

mod export;
mod import;

pub(crate) use export::{exports, position_command, set_up};
pub(super) use import::import;
