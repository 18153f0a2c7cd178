//! The solver's intuition: which moves to try first, and how likely the mover is to get his way.

use crate::bitboard::Square;
use crate::board::{Board, FourBoard, Grid};
use crate::eval::{Accumulator, Network, ScoredMove};
use crate::game::{Game, Player, Position};
use crate::platform::Simd;

/// An evaluation this much better makes success e times cheaper: by a network for threats, and by one for play.
const THREAT_SCALE: f32 = 170.0;
const PLAY_SCALE: f32 = 350.0;

enum Judge {
    /// A network that has learnt from this solver. `swap` is 1 if it sees the colours swapped.
    Threats { accumulator: Box<Accumulator>, swap: usize },
    /// What alpha-beta plays by. It cannot tell a good position from one that is won by threats.
    Play(Box<Grid>),
}

/// A judge, and the moves from the root that it has seen. It catches up with the solver only when it is asked.
pub(super) struct Guide {
    judge: Judge,
    first_mover: usize,
    seen: Vec<Square>,
}

/// Where the rules treat both sides alike, one network serves both, and always sees X attack.
pub(super) fn swaps_colours(game: Game, attacker: Player) -> bool {
    attacker == Player::O && !game.has_fouls()
}

impl Guide {
    /// Without a `network` for the threats of `attacker`, it judges as in play.
    pub fn new(root: &Position, attacker: Player, network: Option<&Network>) -> Self {
        let judge = match network {
            Some(network) => {
                let (board, swap) = (FourBoard::new(root), swaps_colours(root.game(), attacker).into());
                let stretches = |square| board.stretches(square).map(|sides| [sides[swap], sides[swap ^ 1]]);
                let accumulator = Accumulator::new(network.clone(), Simd::chosen(), root.game(), stretches);
                Judge::Threats { accumulator: Box::new(accumulator), swap }
            }
            None => Judge::Play(Box::new(Grid::new(root))),
        };
        Self { judge, first_mover: root.to_move() as usize, seen: Vec::new() }
    }

    /// Sets the policy of each move after `path`. Returns the logarithm of what the mover's success should cost.
    pub fn rate(&mut self, path: &[Square], moves: &mut [ScoredMove]) -> f32 {
        let shared = self.seen.iter().zip(path).take_while(|(one, other)| one == other).count();
        let (stale, fresh) = (self.seen.drain(shared..).rev(), &path[shared..]);
        let log_cost = match &mut self.judge {
            Judge::Threats { accumulator, swap } => {
                let side = |ply: usize| ((self.first_mover + ply) % 2) ^ *swap;
                stale.for_each(|_| accumulator.undo());
                fresh.iter().zip(shared..).for_each(|(&square, ply)| accumulator.play(side(ply), square));
                accumulator.rate(side(path.len()), moves);
                -accumulator.appraise(side(path.len())).estimate as f32 / THREAT_SCALE
            }
            Judge::Play(grid) => {
                stale.for_each(|square| grid.undo(square));
                fresh.iter().for_each(|&square| grid.play(square));
                grid.rate(moves);
                -grid.evaluate() as f32 / PLAY_SCALE
            }
        };
        self.seen.extend(fresh);
        log_cost
    }
}
