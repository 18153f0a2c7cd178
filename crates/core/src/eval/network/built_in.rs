//! The networks in the program, and the games that each serves.

use super::file::trusted;
use super::weights::Network;
use crate::game::{Game, Rule};
use crate::platform::built_in;

/// On a smaller board the edges matter more than in any position that was learnt from.
const SHORTEST_SIDE: usize = 9;

impl Network {
    pub fn suits(game: Game) -> bool {
        game.k() == 5 && !game.has_gravity() && game.width().min(game.height()) >= SHORTEST_SIDE
    }

    /// The network that suits `game`, if any does.
    pub fn of(game: Game) -> Option<&'static Self> {
        match game.rule() {
            _ if !Self::suits(game) => None,
            Rule::Renju => built_in!("renju.net", Network, trusted),
            Rule::Caro | Rule::CaroExact => built_in!("caro.net", Network, trusted),
            Rule::Exact => built_in!("exact.net", Network, trusted),
            Rule::Freestyle => built_in!("gomoku.net", Network, trusted),
        }
    }
}
