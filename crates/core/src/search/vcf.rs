//! The quiescence search: victory by continuous fours (VCF). The attacker only makes fours, and the defender only blocks.
//!
//! The board guesses each four, and here it is played against every block, so a win is a proof.

use super::alpha_beta::AlphaBeta;
use super::raw_score::{self, RawScore};
use crate::bitboard::Square;
use crate::board::Board;
use crate::eval::{MoveList, ScoredMove};
use crate::framework::{Bound, NodeCounter, Stopped, TableEntry};

impl<B: Board> AlphaBeta<'_, B> {
    /// The score of a VCF for the side to move, if it has one. Its moves are left in `lines`.
    pub(super) fn vcf(
        &mut self,
        ply: u32,
        previous: Option<Square>,
        counter: &mut NodeCounter,
    ) -> Result<Option<RawScore>, Stopped> {
        let (mut fours, is_forced) = (MoveList::new(), self.board.faces_four());
        if is_forced {
            self.board.generate(&mut fours);
        } else {
            let guess = self.board.guess_vcf(previous);
            (0..guess.nodes).try_for_each(|_| counter.tick())?;
            fours.extend(guess.first.map(|square| ScoredMove { square, policy: 0 }));
        }
        for &ScoredMove { square: four, .. } in &fours {
            counter.tick()?;
            self.board.play(four);
            let loss = self.vcf_defence(ply + 1, (!is_forced).then_some(four), counter);
            self.board.undo(four);
            if let Some(loss) = loss? {
                self.extend_line(ply, four);
                // Stored, because a deeper search of this node may prune the first four and miss the win.
                let score = raw_score::rebased(-loss, ply as i32) as i16;
                self.table.put(
                    self.board.key(),
                    TableEntry { score, best: Some(four), depth: 0, bound: Bound::Lower },
                );
                return Ok(Some(-loss));
            }
        }
        Ok(None)
    }

    /// The defender's score after a four, if every block loses.
    fn vcf_defence(
        &mut self,
        ply: u32,
        previous: Option<Square>,
        counter: &mut NodeCounter,
    ) -> Result<Option<RawScore>, Stopped> {
        self.seldepth = self.seldepth.max(ply);
        self.lines[ply as usize].clear();
        if let Some(verdict) = self.board.verdict() {
            return Ok(Some(raw_score::of_verdict(verdict, ply)).filter(|&score| score < 0));
        }
        if !self.board.faces_four() {
            return Ok(None);
        }
        let mut blocks = MoveList::new();
        self.board.generate(&mut blocks);
        let mut longest = -raw_score::win_at(ply + 2);
        for block in blocks.iter().map(|block| block.square) {
            self.board.play(block);
            self.lines[ply as usize + 1].clear();
            let win = match self.board.verdict() {
                Some(verdict) => Ok(Some(raw_score::of_verdict(verdict, ply + 1)).filter(|&score| score > 0)),
                None => self.vcf(ply + 1, previous, counter),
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
