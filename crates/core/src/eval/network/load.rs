//! Loading a network, from the program or from a file, and the games that it serves.

use std::path::Path;
use std::sync::Arc;

use bytemuck::{cast_slice, pod_read_unaligned, zeroed_box};
use inarow_network::{NetworkError, NetworkFile, ROW_WIDTH};

use super::head::Head;
use super::weights::{Network, NetworkWeights, RowTable, WeightRow};
use crate::game::{Game, Player, Rule, excerpt};
use crate::platform::{Sums, built_in};

/// On a smaller board the edges matter more than in any position that was learnt from.
const SHORTEST_SIDE: usize = 9;

fn read(built_in: &[u8]) -> Network {
    Network::new(NetworkFile::from_bytes(built_in).expect("a built-in network is whole"))
}

impl Network {
    /// Reads and checks a network's file, for [`Settings::eval_file`](crate::engine::Settings::eval_file).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        NetworkFile::read(path.as_ref()).map(Self::new)
    }

    /// Whether `game` is played with a network.
    pub fn suits(game: Game) -> bool {
        game.k() == 5 && !game.has_gravity() && game.width().min(game.height()) >= SHORTEST_SIDE
    }

    /// Fails if `game` is played with a network, but under another rule than this one was trained for. A search of
    /// such a game uses the built-in network.
    pub fn check(&self, game: Game) -> Result<(), NetworkError> {
        // Caro's two rules differ only in the overline, so a network of either serves both.
        let family = |rule: &str| rule.replace("caro-exact", "caro");
        match &self.rule {
            Some(rule) if Self::suits(game) && family(rule) != family(&game.rule().to_string()) => {
                Err(NetworkError::OtherRule(excerpt(rule), game.rule().to_string()))
            }
            _ => Ok(()),
        }
    }

    /// The built-in network that suits `game`, if any does.
    pub(crate) fn of(game: Game) -> Option<&'static Self> {
        match game.rule() {
            _ if !Self::suits(game) => None,
            Rule::Renju => built_in!("renju.net", Network, read),
            Rule::Caro => built_in!("caro.net", Network, read),
            Rule::CaroExact => built_in!("caro-exact.net", Network, read),
            Rule::Exact => built_in!("exact.net", Network, read),
            Rule::Freestyle => built_in!("gomoku.net", Network, read),
        }
    }

    /// The built-in network that guides the threat solver for `attacker`. Outside Renju it always sees X attack.
    pub(crate) fn for_threats(game: Game, attacker: Player) -> Option<&'static Self> {
        // A page fetches these files. It asks for them after the network for play, which matters more, and for both of
        // Renju's at once, so that it has both when it is offline.
        Self::of(game)?;
        match game.rule() {
            Rule::Renju => [
                built_in!("renju-threats-x.net", Network, read),
                built_in!("renju-threats-o.net", Network, read),
            ][attacker as usize],
            _ => built_in!("gomoku-threats.net", Network, read),
        }
    }

    fn new(NetworkFile { rule, rows, numbers }: NetworkFile) -> Self {
        let mut table: Box<RowTable> = zeroed_box();
        for (number, record) in cast_slice::<i8, u8>(&rows).chunks_exact(ROW_WIDTH).enumerate() {
            let (row, gates) = record.split_at(size_of::<WeightRow>());
            table.rows[number] = pod_read_unaligned(row);
            [table.gates[0][number], table.gates[1][number]] = pod_read_unaligned(gates);
        }
        let mut numbers = numbers.into_iter();
        let line_bias = Sums(std::array::from_fn(|_| numbers.next().expect("the file is whole") as i16));
        let heads = [(); 2].map(|()| Head::read(&mut numbers));
        Self(Arc::new(NetworkWeights { rule, table, line_bias, heads }))
    }
}
