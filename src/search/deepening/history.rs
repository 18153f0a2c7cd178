//! Which moves have caused cutoffs.

use super::selectivity::{Depth, PLY};
use crate::board::{Choices, SPOTS, Spot};

const CEILING: i32 = 4096;
const HISTORY_PER_PROMISE: i16 = 128;

/// By the parity of the ply, and then by spot.
#[derive(Clone)]
pub(super) struct History(Box<[[i16; SPOTS]; 2]>);

impl History {
    pub fn new() -> Self {
        Self(Box::new([[0; SPOTS]; 2]))
    }

    /// Adds what it knows to each promise.
    pub fn adjust(&self, ply: u32, choices: &mut Choices) {
        let history = &self.0[ply as usize % 2];
        for choice in choices {
            choice.promise += history[usize::from(choice.spot) % SPOTS] / HISTORY_PER_PROMISE;
        }
    }

    /// `best` caused a cutoff where `failed` did not.
    pub fn learn(&mut self, ply: u32, depth: Depth, best: Spot, failed: &[Spot]) {
        let bonus = (4 * depth.max(0) * depth.max(0) / (PLY * PLY)).min(CEILING / 4);
        for (spot, change) in failed.iter().map(|&spot| (spot, -bonus)).chain([(best, bonus)]) {
            let history = &mut self.0[ply as usize % 2][usize::from(spot) % SPOTS];
            *history += (change - i32::from(*history) * bonus / CEILING) as i16;
        }
    }
}
