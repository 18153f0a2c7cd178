//! The built-in networks, and the layout of their files.

use super::head::Head;
use super::rows;
use crate::game::{Game, Rule};
use crate::platform::{CHANNELS, WeightRow, built_in};

pub(crate) struct Network {
    pub(super) rows: &'static [WeightRow],
    /// By the side to move.
    pub(super) heads: [Head; 2],
}

impl Network {
    /// The network that suits `game`, if any does.
    pub fn of(game: Game) -> Option<&'static Self> {
        // On a smaller board the edges matter more than in any position that was learnt from.
        const SHORTEST_SIDE: usize = 9;
        match game.rule() {
            _ if game.k() != 5 || game.width().min(game.height()) < SHORTEST_SIDE => None,
            Rule::Freestyle | Rule::Exact => built_in!("gomoku.net", Network, Network::read),
            Rule::Renju => built_in!("renju.net", Network, Network::read),
            Rule::Caro | Rule::CaroExact => None,
        }
    }

    /// From the rows and then the heads, as scripts/train_network.py writes them.
    fn read(file: &'static [u8]) -> Self {
        let (rows, heads) = file.split_at(rows::COUNT * CHANNELS);
        let mut numbers = heads.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes));
        let heads = [(); 2].map(|()| Head::read(&mut numbers));
        assert!(numbers.next().is_none(), "the file is of another layout");
        Self { rows: rows.as_chunks().0, heads }
    }
}
