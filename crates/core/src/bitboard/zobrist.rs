//! Zobrist hashing. Each stone's key is computed when it is needed, so there is no table of random numbers.

use super::squares::Square;
use crate::game::{Cell, Position};

/// The finaliser of SplitMix64: a bijection that spreads every bit over all of them.
pub(crate) const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// As [`mix`], for two words. Different bits may give the same result.
pub(crate) const fn mix_wide(bits: u128) -> u64 {
    mix(bits as u64 ^ mix((bits >> 64) as u64))
}

/// What a stone adds to a key, by exclusive or. It includes the change of turn.
pub(crate) const fn stone_key(side: usize, square: Square) -> u64 {
    mix((2 * square as u64 + side as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)) ^ TURN_KEY
}

const TURN_KEY: u64 = 0x5851_f42d_4c95_7f2d;

/// The key of `position` on a board that numbers its cells by `square`.
pub(crate) fn position_key(position: &Position, square: impl Fn(Cell) -> Square) -> u64 {
    let stones = position
        .game()
        .cells()
        .filter_map(|cell| Some(stone_key(position.stone(cell)? as usize, square(cell))));
    let began_with_o = (position.stone_count() + position.to_move() as usize) % 2 == 1;
    stones.fold(if began_with_o { TURN_KEY } else { 0 }, |key, stone| key ^ stone)
}
