//! The best few moves of a position by their policy, in little enough room to keep. Most nodes try no other.

use bytemuck::{Pod, Zeroable};

use crate::bitboard::Square;
use crate::board::{Board, Omitted};
use crate::eval::{MoveList, ScoredMove};

const ROOM: usize = 17;

/// All the moves of [`Board::generate`] that lag the best by less than `bar`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shortlist {
    squares: [Square; ROOM],
    /// How far each policy is below the best one.
    lags: [u8; ROOM],
    count: u8,
    bar: u8,
    is_whole: u8,
    /// The plies of [`Omitted::Lose`], or 0.
    losing_plies: u16,
}

impl Shortlist {
    pub fn new(board: &impl Board) -> Self {
        const FIRST_BAR: i16 = 6 * ScoredMove::E_FOLD as i16;
        const BAR_STEP: usize = 16;
        let mut moves = MoveList::new();
        let mut list = Self::zeroed();
        if let Omitted::Lose { plies } = board.generate(&mut moves) {
            list.losing_plies = plies as u16;
        }
        let best = best_policy(&moves);
        let count = |bar: i16| moves.iter().map(|scored| u16::from(best - scored.policy < bar)).sum::<u16>();
        let bar =
            (1..=FIRST_BAR).rev().step_by(BAR_STEP).find(|&bar| usize::from(count(bar)) < ROOM).unwrap_or(0);
        // Each move is written, and the next overwrites it unless it counts. A branch would often be mispredicted.
        for &ScoredMove { square, policy } in &moves {
            let next = usize::from(list.count);
            (list.squares[next], list.lags[next]) = (square, (best - policy) as u8);
            list.count += u8::from(best - policy < bar);
        }
        Self { bar: bar as u8, is_whole: (usize::from(list.count) == moves.len()).into(), ..list }
    }

    /// Whether it will do for a node that starts with `first`.
    pub fn has(&self, first: Option<Square>) -> bool {
        let squares = &self.squares[..self.count.into()];
        first.map_or(self.count > 0, |first| squares.contains(&first))
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole != 0
    }

    /// As [`Board::generate`], for the listed moves. The best has a policy of 0.
    pub fn generate(&self, moves: &mut MoveList) -> Omitted {
        let listed = self.squares.into_iter().zip(self.lags).take(self.count.into());
        moves.extend(listed.map(|(square, lag)| ScoredMove { square, policy: -i16::from(lag) }));
        match self.losing_plies {
            0 => Omitted::Unproven,
            plies => Omitted::Lose { plies: plies.into() },
        }
    }

    /// Adds the moves that were left off.
    pub fn generate_rest(&self, board: &impl Board, moves: &mut MoveList) {
        let mut all = MoveList::new();
        board.generate(&mut all);
        let best = best_policy(&all);
        let lagging = all.iter().filter(|scored| best - scored.policy >= self.bar.into());
        moves.extend(lagging.map(|&scored| ScoredMove { policy: scored.policy - best, ..scored }));
    }
}

fn best_policy(moves: &[ScoredMove]) -> i16 {
    moves.iter().fold(i16::MIN, |best, scored| best.max(scored.policy))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::with_board;
    use crate::game::testing::random_games;

    /// Whether the shortlist left moves off.
    fn check(board: &impl Board) -> bool {
        let (list, mut plain, mut moves) = (Shortlist::new(board), MoveList::new(), MoveList::new());
        assert_eq!(list.generate(&mut moves), board.generate(&mut plain));
        assert_eq!(list.is_whole(), moves.len() == plain.len());
        let listed = moves.len();
        list.generate_rest(board, &mut moves);
        assert!(moves[..listed].iter().all(|scored| scored.policy > best_policy(&moves[listed..])));
        let from_best = |moves: &[ScoredMove], best: i16| {
            let mut moves: Vec<_> =
                moves.iter().map(|scored| (scored.square, scored.policy - best)).collect();
            moves.sort();
            moves
        };
        assert_eq!(from_best(&moves, 0), from_best(&plain, best_policy(&plain)));
        !list.is_whole()
    }

    #[test]
    fn a_shortlist_has_the_best_moves_and_with_the_rest_it_has_all() {
        let positions =
            ["gomoku", "renju", "gomoku rule caro"].into_iter().flat_map(|game| random_games(game, 3));
        let cut_short = positions
            .filter(|position| with_board!(position, |board| board.verdict().is_none() && check(&board)));
        assert!(cut_short.count() > 50);
    }
}
