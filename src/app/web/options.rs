//! What `inarow gui` was told.

use std::time::Duration;

use crate::game::Game;

pub(crate) struct Options {
    pub game: Option<Game>,
    pub level: Option<u8>,
    /// Overrules the seed that the page draws for each game.
    pub seed: Option<u64>,
    pub movetime: Duration,
}
