//! The move picker: the order in which a node tries its moves.

use arrayvec::ArrayVec;

use super::selectivity::Lateness;
use crate::bitboard::Square;
use crate::eval::{MoveList, ScoredMove, best_index};

/// The moves still to try: the table's, the rest by their policy, and last those that were put off.
///
/// Most nodes need only a few of their moves. So the likely ones are set apart, and each is picked from those alone.
pub(super) struct MovePicker<'a> {
    /// Those that were picked, then the likely ones, then the rest.
    moves: &'a mut MoveList,
    picked: usize,
    likely: usize,
    has_first: bool,
    /// The moves that ABDADA deferred. Each keeps its first place in the order, so that all threads reduce it alike.
    put_off: ArrayVec<(Square, Lateness), 16>,
    best_policy: i16,
}

impl<'a> MovePicker<'a> {
    /// A move is likely if it is `first`, or if its policy is within `reach` of the best. `bonus` adds to theirs.
    #[inline(always)]
    pub fn new(
        moves: &'a mut MoveList,
        first: Option<Square>,
        reach: i16,
        bonus: impl Fn(Square) -> i16,
    ) -> Self {
        let floor = moves.iter().fold(i16::MIN, |best, scored| best.max(scored.policy)).saturating_sub(reach);
        let (mut likely, mut has_first, mut best_policy) = (0, false, i16::MIN);
        let (list, first) = (&mut moves[..], first.unwrap_or(Square::MAX));
        for index in 0..list.len() {
            let ScoredMove { square, policy } = list[index];
            if policy >= floor || square == first {
                list[index] = list[likely];
                list[likely] = ScoredMove { square, policy: policy + bonus(square) };
                best_policy = best_policy.max(list[likely].policy);
                if square == first {
                    list.swap(0, likely);
                    has_first = true;
                }
                likely += 1;
            }
        }
        Self { moves, picked: 0, likely, has_first, put_off: ArrayVec::new(), best_policy }
    }

    /// The logarithm of the odds of all likely moves over those of the best, as a policy. It is 0 for an obvious move.
    #[inline(always)]
    pub fn doubt(&self) -> i32 {
        // Linear between powers of two, in integers so that every platform agrees.
        const PER_HALVING: i32 = 22;
        let odds = |scored: &ScoredMove| {
            let lag = (i32::from(self.best_policy) - i32::from(scored.policy)).min(15 * PER_HALVING);
            ((2 * PER_HALVING - lag % PER_HALVING) << 10) >> (lag / PER_HALVING)
        };
        let total = self.moves[..self.likely].iter().map(odds).sum::<i32>() / (2 * PER_HALVING);
        let doublings = (total >> 10).max(1).ilog2() as i32;
        PER_HALVING * doublings + PER_HALVING * ((total >> doublings) - 1024).max(0) / 1024
    }

    pub fn is_empty(&self) -> bool {
        self.picked == self.moves.len() && self.put_off.is_empty()
    }

    /// Lets `add` give it more moves.
    pub fn refill(&mut self, add: impl FnOnce(&mut MoveList)) {
        add(self.moves);
    }

    /// Drops all the moves but those that were put off.
    pub fn prune(&mut self) {
        self.moves.truncate(self.picked);
    }

    /// Puts off the moves that another thread `is_busy` with. All threads try the first move together, as it
    /// usually ends the node.
    #[inline(always)]
    pub fn next(
        &mut self,
        is_likely_enough: bool,
        is_busy: impl Fn(Square) -> bool,
    ) -> Option<(Square, Lateness)> {
        loop {
            let end = if self.picked < self.likely || is_likely_enough { self.likely } else { usize::MAX };
            let end = end.min(self.moves.len());
            let Some(left @ [_, ..]) = self.moves.get_mut(self.picked..end) else {
                return self.put_off.pop_at(0);
            };
            if !std::mem::take(&mut self.has_first) {
                left.swap(0, best_index(left));
            }
            let ScoredMove { square, policy } = left[0];
            let lag = (i32::from(self.best_policy) - i32::from(policy)).max(0);
            let late = Lateness { tried: self.picked as i32, lag };
            self.picked += 1;
            if late.tried == 0 || !is_busy(square) || self.put_off.try_push((square, late)).is_err() {
                return Some((square, late));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(policies: impl IntoIterator<Item = i16>) -> MoveList {
        (0..).zip(policies).map(|(square, policy)| ScoredMove { square, policy }).collect()
    }

    #[test]
    fn busy_moves_come_last_and_none_is_lost() {
        let order = |is_busy: fn(Square) -> bool| {
            let mut moves = moves((0..40).map(|square| -square));
            let mut picker = MovePicker::new(&mut moves, Some(2), 9, |_| 0);
            let moves = std::iter::from_fn(|| picker.next(false, is_busy));
            moves.map(|(square, late)| (square, late.tried, late.lag)).collect::<Vec<_>>()
        };
        let alone = order(|_| false);
        assert_eq!(alone[..4], [(2, 0, 2), (0, 1, 0), (1, 2, 1), (3, 3, 3)]);
        assert_eq!(alone[39..], [(39, 39, 39)]);
        assert_eq!(order(|square| square < 3), [&alone[..1], &alone[3..], &alone[1..3]].concat());
        let mut crowded = order(|_| true);
        crowded.sort_by_key(|&(_, tried, _)| tried);
        assert_eq!(crowded, alone);
    }

    #[test]
    fn doubt_is_the_logarithm_of_the_odds_of_all_moves_over_the_best() {
        for policies in [&[7][..], &[0, 0], &[0, -32, -32, -64], &[5; 9], &[0, -500]] {
            let odds = policies.iter().map(|&policy| libm::exp(f64::from(policy - policies[0]) / 32.0));
            let doubt = MovePicker::new(&mut moves(policies.to_vec()), None, 999, |_| 0).doubt();
            assert!(
                (f64::from(doubt) - 32.0 * libm::log(odds.sum())).abs() < 4.0,
                "{doubt} for {policies:?}"
            );
        }
    }

    #[test]
    fn the_likely_moves_are_the_first_and_those_within_reach_and_only_they_get_a_bonus() {
        let mut moves = moves([-50, 0, -11, -10, -5, -90]);
        let mut picker = MovePicker::new(&mut moves, Some(5), 10, |square| if square < 4 { 20 } else { 0 });
        let mut order =
            |is_enough| std::iter::from_fn(|| Some(picker.next(is_enough, |_| false)?.0)).collect::<Vec<_>>();
        assert_eq!([order(true), order(false)], [vec![5, 1, 3, 4], vec![2, 0]]);
    }
}
