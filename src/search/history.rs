//! The history heuristic: squares that have caused cutoffs are tried earlier everywhere.

use super::parameters::{Depth, PLY};
use crate::bitboard::{SQUARES, Square};
use crate::eval::MoveList;

const CEILING: i32 = 4096;
const HISTORY_PER_POLICY: i16 = 128;

/// By the parity of the ply, and then by square.
#[derive(Clone)]
pub(super) struct History(Box<[[i16; SQUARES]; 2]>);

impl History {
    pub fn new() -> Self {
        Self(Box::new([[0; SQUARES]; 2]))
    }

    /// Adds each move's history to its policy.
    pub fn adjust(&self, ply: u32, moves: &mut MoveList) {
        let history = &self.0[ply as usize % 2];
        for scored in moves {
            scored.policy += history[usize::from(scored.square) % SQUARES] / HISTORY_PER_POLICY;
        }
    }

    /// `best` caused a cutoff where `failed` did not. Each update shrinks the old value, so it stays under the ceiling.
    pub fn learn(&mut self, ply: u32, depth: Depth, best: Square, failed: &[Square]) {
        let bonus = (4 * depth.max(0) * depth.max(0) / (PLY * PLY)).min(CEILING / 4);
        for (square, change) in failed.iter().map(|&square| (square, -bonus)).chain([(best, bonus)]) {
            let history = &mut self.0[ply as usize % 2][usize::from(square) % SQUARES];
            *history += (change - i32::from(*history) * bonus / CEILING) as i16;
        }
    }
}
