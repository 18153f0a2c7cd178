//! One request to search, as all parts of the search see it.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{Limits, Settings};
use crate::board::mix;
use crate::game::{Move, Position};

pub(super) struct Task<'a> {
    pub position: &'a Position,
    pub limits: &'a Limits,
    pub settings: &'a Settings,
    /// The root moves to choose from, in the plain order. Never empty.
    pub moves: Vec<Move>,
    /// Whether `moves` leaves out a legal move.
    pub is_restricted: bool,
}

impl<'a> Task<'a> {
    /// `None` if the game is over.
    pub fn new(position: &'a Position, limits: &'a Limits, settings: &'a Settings) -> Option<Self> {
        let legal = position.legal_moves();
        let chosen: Vec<Move> =
            legal.iter().copied().filter(|played| limits.search_moves.contains(played)).collect();
        let is_restricted = !chosen.is_empty() && chosen.len() < legal.len();
        let moves = if is_restricted { chosen } else { legal };
        (!moves.is_empty()).then_some(Self { position, limits, settings, moves, is_restricted })
    }

    pub fn multi_pv(&self) -> usize {
        self.settings.multi_pv.clamp(1, self.moves.len())
    }

    /// `items` in an order that depends only on the seed and the position; as they are with no seed.
    pub fn varied<T>(&self, mut items: Vec<T>) -> Vec<T> {
        if self.settings.seed != 0 {
            items.shuffle(&mut dice(self.position, self.settings.seed));
        }
        items
    }
}

/// The same seed in the same position rolls the same.
pub(super) fn dice(position: &Position, seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(position.fen().bytes().fold(seed, |seed, byte| mix(seed) ^ u64::from(byte)))
}
