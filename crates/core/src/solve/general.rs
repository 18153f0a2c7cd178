//! The solver for any game: a depth-first search for a forced win.
//!
//! Each question becomes "can the attacker force a line within so many plies?". That needs no evaluation, and the
//! board's threats leave the defender few replies.

use super::bounds::{Bounds, plies_of, win_in};
use super::prover::{Answer, Prover};
use crate::bitboard::Square;
use crate::board::{Board, Omitted, Verdict, with_board};
use crate::eval::{MoveList, ScoredMove, take_best};
use crate::framework::{Bound, NodeCounter, Stopped, TableEntry, TranspositionTable};
use crate::game::Position;

/// Mixed into each key, to keep this solver's entries apart from alpha-beta's in the same table.
const ATTACKER_TO_MOVE: u64 = 0xd6e8_feb8_6659_fd93;

pub(crate) struct GeneralSolver<'a> {
    pub table: &'a TranspositionTable,
}

impl Prover for GeneralSolver<'_> {
    fn next_target(&self, bounds: Bounds, empty: u32, _weak: bool) -> i32 {
        bounds.quickest_target(empty)
    }

    fn ask(&self, position: &Position, target: i32, counter: &mut NodeCounter) -> Result<Answer, Stopped> {
        with_board!(position, |board| DeadlineSearch { board, table: self.table, counter }.answer(target))
    }
}

struct DeadlineSearch<'a, 'm, B> {
    board: B,
    table: &'a TranspositionTable,
    counter: &'a mut NodeCounter<'m>,
}

/// A win for the attacker within this many plies, or none within those asked about.
type WinDistance = Option<u32>;

impl<B: Board> DeadlineSearch<'_, '_, B> {
    fn answer(&mut self, target: i32) -> Result<Answer, Stopped> {
        let empty = self.board.empty_count();
        let (bound, by) = if target > 0 {
            let (win, by) = self.attack(plies_of(target, empty), true)?;
            (win.map_or(target - 1, |plies| win_in(plies, empty)), by)
        } else {
            let (loss, by) = self.defend(plies_of(target - 1, empty))?;
            let by = by.or_else(|| self.board.legal_moves().first().copied());
            (loss.map_or(target, |plies| -win_in(plies, empty)), by)
        };
        Ok(Answer { bound, by: by.filter(|_| bound >= target).map(|square| self.board.move_at(square)) })
    }

    /// The attacker is to move. Also returns the winning move, which only the root can rely on.
    fn attack(&mut self, within: u32, is_root: bool) -> Result<(WinDistance, Option<Square>), Stopped> {
        self.counter.tick()?;
        match self.board.verdict() {
            Some(Verdict::Win { plies, by }) if plies <= within => return Ok((Some(plies), Some(by))),
            None if within >= 3 => {}
            _ => return Ok((None, None)),
        }
        let key = self.board.key() ^ ATTACKER_TO_MOVE;
        let known = self.table.get(key);
        match known.map(|entry| (entry.bound, entry.score as u32, entry.best)) {
            Some((Bound::Lower, plies, by)) if plies <= within && !is_root => return Ok((Some(plies), by)),
            Some((Bound::Upper, plies, _)) if plies >= within => return Ok((None, None)),
            _ => {}
        }

        let nodes_before = self.counter.nodes();
        let mut moves = self.all_moves().0;
        moves.retain(|scored| within > 3 || self.board.may_win_in_three(scored.square));
        let hint = known.and_then(|entry| entry.best);
        moves
            .iter_mut()
            .filter(|scored| Some(scored.square) == hint)
            .for_each(|scored| scored.policy = i16::MAX);
        let mut result = (None, None);
        while let Some(ScoredMove { square, .. }) = take_best(&mut moves) {
            self.board.play(square);
            let defence = self.defend(within - 1);
            self.board.undo(square);
            if let (Some(plies), _) = defence? {
                result = (Some(plies + 1), Some(square));
                break;
            }
        }
        let (bound, plies) = result.0.map_or((Bound::Upper, within), |plies| (Bound::Lower, plies));
        let depth = TableEntry::depth_of_work(self.counter.nodes() - nodes_before);
        self.table.put(key, TableEntry { score: plies as i16, best: result.1.or(hint), depth, bound });
        Ok(result)
    }

    /// The defender is to move. Without a win, also returns a defence, unless any move will do.
    fn defend(&mut self, within: u32) -> Result<(WinDistance, Option<Square>), Stopped> {
        self.counter.tick()?;
        match self.board.verdict() {
            Some(Verdict::Loss { plies }) => return Ok(((plies <= within).then_some(plies), None)),
            Some(Verdict::Win { by, .. }) => return Ok((None, Some(by))),
            Some(Verdict::Draw) => return Ok((None, None)),
            None => {}
        }
        let (mut moves, mut longest) = self.all_moves();
        if longest > within {
            return Ok((None, None));
        }
        while let Some(ScoredMove { square, .. }) = take_best(&mut moves) {
            self.board.play(square);
            let attack = self.attack(within - 1, false);
            self.board.undo(square);
            match attack?.0 {
                Some(plies) => longest = longest.max(plies + 1),
                None => return Ok((None, Some(square))),
            }
        }
        Ok((Some(longest), None))
    }

    /// Every move not proven to lose, and the plies within which the others do.
    fn all_moves(&self) -> (MoveList, u32) {
        let mut moves = MoveList::new();
        let plies = match self.board.generate(&mut moves) {
            Omitted::Lose { plies } => plies,
            Omitted::Unproven => {
                self.board.generate_rest(&mut moves);
                2
            }
        };
        (moves, plies)
    }
}
