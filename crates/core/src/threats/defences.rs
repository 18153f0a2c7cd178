//! The relevance zone of a VCF: the only cells on which one more stone of the defender's can spoil it.
//!
//! Every win by threats rests on this, as no move outside the zone is searched.

use crate::bitboard::{Square, SquareSet};
use crate::board::FourBoard;

/// The empty cells on which the defender may stop `attacker` from winning by `fours`. After any other move the same
/// fours still win, or fewer of them.
pub(super) fn relevance_zone(board: &mut FourBoard, attacker: usize, fours: &[Square]) -> SquareSet {
    let (defender, empty) = (attacker ^ 1, board.empty());
    let mut zone = SquareSet::default();
    board.trying(|board| {
        for (index, &four) in fours.iter().enumerate() {
            // A four of the defender's interrupts the attack, whether he makes it now or with the help of his blocks.
            board.for_each_four_point(defender, |square| zone.insert(square));
            if board.can_foul(attacker) && board.looks_like_double_three(four) {
                zone = zone | board.foul_changers(defender, four);
            }
            zone.insert(four);
            board.play(attacker, four);
            let points = board.five_points(attacker);
            points.iter().for_each(|&point| zone.insert(point));
            match points[..] {
                [block] if index + 1 < fours.len() => board.play(defender, block),
                // The last four wins because its block is forbidden.
                [block] => zone = zone | board.foul_changers(defender, block),
                _ => {}
            }
        }
    });
    zone & empty
}
