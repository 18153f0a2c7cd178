//! The move picker: the order in which a node tries its moves.

use arrayvec::ArrayVec;

use super::selectivity::Lateness;
use crate::bitboard::Square;
use crate::eval::{MoveList, ScoredMove, take_best};

/// The moves still to try: the table's, the rest by their policy, and last those that were put off.
pub(super) struct MovePicker<'a> {
    first: Option<ScoredMove>,
    pub moves: &'a mut MoveList,
    /// The moves that ABDADA deferred. Each keeps its first place in the order, so that all threads reduce it alike.
    put_off: ArrayVec<(Square, Lateness), 16>,
    best_policy: i16,
    taken: i32,
}

impl<'a> MovePicker<'a> {
    #[inline(always)]
    pub fn new(moves: &'a mut MoveList) -> Self {
        let best_policy = moves.iter().map(|scored| scored.policy).max().unwrap_or(0);
        Self { first: None, moves, put_off: ArrayVec::new(), best_policy, taken: 0 }
    }

    #[inline(always)]
    pub fn begin_with(&mut self, square: Square) {
        self.first = self.leave_out(square);
    }

    #[inline(always)]
    pub fn leave_out(&mut self, square: Square) -> Option<ScoredMove> {
        let index = self.moves.iter().position(|scored| scored.square == square)?;
        Some(self.moves.swap_remove(index))
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.first.is_none() && self.put_off.is_empty()
    }

    /// Puts off the moves that another thread `is_busy` with. All threads try the first move together, as it
    /// usually ends the node.
    #[inline(always)]
    pub fn next(&mut self, is_busy: impl Fn(Square) -> bool) -> Option<(Square, Lateness)> {
        while let Some(ScoredMove { square, policy }) = self.first.take().or_else(|| take_best(self.moves)) {
            let lag = (i32::from(self.best_policy) - i32::from(policy)).max(0);
            let late = Lateness { tried: self.taken, lag };
            self.taken += 1;
            if late.tried == 0 || !is_busy(square) || self.put_off.try_push((square, late)).is_err() {
                return Some((square, late));
            }
        }
        self.put_off.pop_at(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_moves_come_last_and_none_is_lost() {
        let order = |is_busy: fn(Square) -> bool| {
            let mut moves = (0..40).map(|square| ScoredMove { square, policy: -(square as i16) }).collect();
            let mut picker = MovePicker::new(&mut moves);
            picker.begin_with(2);
            let moves = std::iter::from_fn(|| picker.next(is_busy));
            moves.map(|(square, late)| (square, late.tried, late.lag)).collect::<Vec<_>>()
        };
        let alone = order(|_| false);
        assert_eq!(alone[..4], [(2, 0, 2), (0, 1, 0), (1, 2, 1), (3, 3, 3)]);
        assert_eq!(order(|square| square < 3), [&alone[..1], &alone[3..], &alone[1..3]].concat());
        let mut crowded = order(|_| true);
        crowded.sort_by_key(|&(_, tried, _)| tried);
        assert_eq!(crowded, alone);
    }
}
