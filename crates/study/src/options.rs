//! What `inarow gui` was told.

use std::time::Duration;

use inarow_core::game::Game;

/// How the page starts and how its engine plays.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The game of a new tab.
    pub game: Option<Game>,
    /// The level of a new tab.
    pub level: Option<u8>,
    /// Overrules the seed that the page draws for each game.
    pub seed: Option<u64>,
    /// The longest thought about a move.
    pub movetime: Duration,
    /// Whether the next start will have another address, and so will not see the games that the browser keeps.
    pub is_address_temporary: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game: None,
            level: None,
            seed: None,
            movetime: Duration::from_secs(1),
            is_address_temporary: false,
        }
    }
}
