//! The terminal game and the browser board.

pub(crate) mod exchange;
mod review;
pub(crate) mod terminal;
pub(crate) mod web;
mod words;

/// The level of a first game: it punishes a careless move, and can be beaten.
pub(crate) const MIDDLING_LEVEL: u8 = 5;
