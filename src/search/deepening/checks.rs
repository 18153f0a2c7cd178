//! The search at the horizon, in which the attacker only checks and the defender only blocks.

use super::alpha_beta::AlphaBeta;
use crate::board::{Board, Choice, Choices, Spot};
use crate::search::meter::{Meter, Stopped};
use crate::search::picker::take_best;
use crate::search::points::{self, Points};
use crate::search::table::{Bound, Entry};

impl<B: Board> AlphaBeta<'_, B> {
    /// A win in which every move of ours is a check (a victory by continuous fours). Leaves its line behind.
    pub(super) fn win_by_checks(
        &mut self,
        ply: u32,
        previous: Option<Spot>,
        meter: &mut Meter,
    ) -> Result<Option<Points>, Stopped> {
        let mut checks = Choices::new();
        if self.board.in_check() {
            self.board.choices(&mut checks);
        } else {
            self.board.checks(previous, &mut checks);
        }
        while let Some(Choice { spot: check, .. }) = take_best(&mut checks) {
            meter.tick()?;
            self.board.play(check);
            let loss = self.loss_to_checks(ply + 1, check, meter);
            self.board.undo(check);
            if let Some(loss) = loss? {
                self.extend_line(ply, check);
                // A deeper search, which prunes, might not find it again.
                let points = points::rebased(-loss, ply as i32) as i16;
                self.table.put(
                    self.board.key(),
                    Entry { points, best: Some(check), depth: 0, bound: Bound::Lower },
                );
                return Ok(Some(-loss));
            }
        }
        Ok(None)
    }

    fn loss_to_checks(
        &mut self,
        ply: u32,
        check: Spot,
        meter: &mut Meter,
    ) -> Result<Option<Points>, Stopped> {
        self.seldepth = self.seldepth.max(ply);
        self.lines[ply as usize].clear();
        if let Some(verdict) = self.board.verdict() {
            return Ok(Some(points::of_verdict(verdict, ply)).filter(|&points| points < 0));
        }
        if !self.board.in_check() {
            return Ok(None);
        }
        let mut blocks = Choices::new();
        self.board.choices(&mut blocks);
        let mut longest = -points::win_at(ply + 2);
        for block in blocks.iter().map(|block| block.spot) {
            self.board.play(block);
            self.lines[ply as usize + 1].clear();
            let win = match self.board.verdict() {
                Some(verdict) => Ok(Some(points::of_verdict(verdict, ply + 1)).filter(|&points| points > 0)),
                None => self.win_by_checks(ply + 1, Some(check), meter),
            };
            self.board.undo(block);
            let Some(win) = win? else { return Ok(None) };
            if -win > longest {
                longest = -win;
                self.extend_line(ply, block);
            }
        }
        Ok(Some(longest))
    }
}
