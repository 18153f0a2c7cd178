//! What the search learns as it goes: which moves cause cutoffs, and where the static evaluation is off.

use super::parameters::{Depth, PLY, Parameters};
use super::raw_score::RawScore;
use crate::bitboard::{SQUARES, Square, stone_key};

const CEILING: i32 = 4096;
/// Pairs of moves share so many entries by a hash. All pairs would not stay in cache.
const PAIRS: usize = 1 << 14;

#[derive(Clone)]
pub(super) struct History {
    /// The history heuristic: by side, and then by square.
    plain: Box<[[i16; SQUARES]; 2]>,
    /// Continuation history: by a move, and either of the two before it.
    continuations: Box<[i16; PAIRS]>,
    /// Correction history: how far searches have ended above the static evaluation. One table is by the last moves. The other
    /// is by all the new stones of one side, since a plan that the evaluation misjudges often survives many replies.
    corrections: Box<[[i16; PAIRS]; 2]>,
}

/// How a node was reached.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    /// The parity of the ply.
    side: usize,
    last: Square,
    /// Hashes of the last move and of the one before it.
    moves: [usize; 2],
    /// By side: a hash of its moves from the root.
    stones: [u16; 2],
}

impl Approach {
    /// Its hashes are arbitrary, and only keep apart entries that would else be shared.
    pub const ROOT: Self = Self { side: 0, last: 0, moves: [0, 1], stones: [0, 0x1234] };

    #[inline(always)]
    pub fn after(self, square: Square) -> Self {
        let (side, mut stones) = (self.side ^ 1, self.stones);
        let hash = |square: Square, age: u32| {
            (4 * u32::from(square) + 2 * age + side as u32).wrapping_mul(0x9e37_79b1) >> (32 - PAIRS.ilog2())
        };
        stones[self.side % 2] ^= stone_key(self.side % 2, square) as u16;
        Self { side, last: square, moves: [hash(square, 0) as usize, hash(self.last, 1) as usize], stones }
    }

    /// The table and the entry of each correction: for the last two moves, the last alone, and each side's stones.
    #[inline(always)]
    fn correction_keys(self) -> [(usize, usize); 4] {
        let [first, second] = self.stones.map(|hash| (1, (usize::from(hash) ^ self.side) % PAIRS));
        [(0, (self.moves[0] ^ self.moves[1]) % PAIRS), (0, self.moves[0] % PAIRS), first, second]
    }

    fn continued(self, square: Square) -> [usize; 2] {
        self.moves.map(|earlier| (earlier + usize::from(square)) % PAIRS)
    }
}

impl History {
    pub fn new() -> Self {
        Self {
            plain: bytemuck::zeroed_box(),
            continuations: bytemuck::zeroed_box(),
            corrections: bytemuck::zeroed_box(),
        }
    }

    /// What a move's history adds to its policy.
    #[inline(always)]
    pub fn bonus(&self, parameters: &Parameters, approach: Approach, square: Square) -> i16 {
        let plain = i32::from(self.plain[approach.side % 2][usize::from(square) % SQUARES]);
        let [counter, follow_up] = approach.continued(square).map(|pair| i32::from(self.continuations[pair]));
        ((plain * parameters.history_weight + (counter + follow_up) * parameters.continuation_weight)
            / CEILING) as i16
    }

    /// `best` caused a cutoff where `failed` did not.
    pub fn learn(&mut self, approach: Approach, depth: Depth, best: Square, failed: &[Square]) {
        let depth = depth.max(0);
        let bonus = (4 * depth * depth / (PLY * PLY)).min(CEILING / 4);
        // A pair is met far less often than a square, so it learns faster.
        let pair_bonus = (200 * (depth + PLY) / PLY).min(CEILING / 2);
        for (square, sign) in failed.iter().map(|&square| (square, -1)).chain([(best, 1)]) {
            nudge(&mut self.plain[approach.side % 2][usize::from(square) % SQUARES], sign * bonus);
            for pair in approach.continued(square) {
                nudge(&mut self.continuations[pair], sign * pair_bonus);
            }
        }
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn correction(&self, parameters: &Parameters, approach: Approach) -> RawScore {
        let (keys, read) = (approach.correction_keys(), |(table, key): (usize, usize)| {
            i32::from(self.corrections[table][key])
        });
        let [pair, last, first, second] = [read(keys[0]), read(keys[1]), read(keys[2]), read(keys[3])];
        ((4 * pair + last) * parameters.correction_weight
            + (first + second) * parameters.stone_correction_weight)
            / CEILING
    }

    /// A search of this depth has ended `surprise` above the corrected evaluation.
    pub fn correct(&mut self, approach: Approach, depth: Depth, surprise: RawScore) {
        let change = (3 * surprise * depth.max(PLY / 2) / (2 * PLY)).clamp(-CEILING / 4, CEILING / 4);
        for (table, key) in approach.correction_keys() {
            nudge(&mut self.corrections[table][key], change);
        }
    }
}

/// Each change shrinks the old value, so it stays under the ceiling.
fn nudge(entry: &mut i16, change: i32) {
    *entry += (change - i32::from(*entry) * change.abs() / CEILING) as i16;
}
