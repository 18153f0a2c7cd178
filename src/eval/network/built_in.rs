//! The networks in the program, and the games that each serves.

use super::file::trusted;
use super::weights::Network;
use crate::game::{Game, Rule};
use crate::platform::built_in;

/// On a smaller board the edges matter more than in any position that was learnt from.
const SHORTEST_SIDE: usize = 9;

impl Network {
    /// The network that suits `game`, if any does.
    pub fn of(game: Game) -> Option<&'static Self> {
        match game.rule() {
            _ if game.k() != 5 || game.width().min(game.height()) < SHORTEST_SIDE => None,
            Rule::Renju => built_in!("renju.net", Network, trusted),
            _ => built_in!("gomoku.net", Network, trusted),
        }
    }
}
