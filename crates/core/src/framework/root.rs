//! The root of a search: a position, and the moves to choose from.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::bitboard::mix;
use crate::eval::Network;
use crate::game::{Move, Position};

pub struct Root<'a> {
    pub position: &'a Position,
    /// The root moves to choose from, in the plain order. Never empty.
    pub moves: Vec<Move>,
    /// Whether `moves` leaves out a legal move.
    pub is_restricted: bool,
    /// The number of best moves wanted, at most all of `moves`.
    pub multi_pv: usize,
    /// Picks among equally good moves, unless it is 0.
    pub seed: u64,
    /// Whether the textbook searches prefer a quicker win.
    pub win_distance: bool,
    /// Used in place of the built-in network.
    pub network: Option<&'a Network>,
}

impl<'a> Root<'a> {
    /// `None` if the game is over.
    pub fn new(position: &'a Position, search_moves: &[Move], multi_pv: usize, seed: u64) -> Option<Self> {
        let legal = position.legal_moves();
        let chosen: Vec<Move> =
            legal.iter().copied().filter(|played| search_moves.contains(played)).collect();
        let is_restricted = !chosen.is_empty() && chosen.len() < legal.len();
        let moves = if is_restricted { chosen } else { legal };
        let multi_pv = multi_pv.max(1).min(moves.len());
        (!moves.is_empty()).then_some(Self {
            position,
            moves,
            is_restricted,
            multi_pv,
            seed,
            win_distance: true,
            network: None,
        })
    }

    /// `items` in an order that depends only on the seed and the position; as they are with no seed.
    pub fn varied<T>(&self, mut items: Vec<T>) -> Vec<T> {
        if self.seed != 0 {
            items.shuffle(&mut dice(self.position, self.seed));
        }
        items
    }
}

/// The same seed in the same position rolls the same.
pub(crate) fn dice(position: &Position, seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(position.fen().bytes().fold(seed, |seed, byte| mix(seed) ^ u64::from(byte)))
}
