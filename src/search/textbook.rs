//! Minimax and alpha-beta as books print them, for students to check their programs against.

use super::raw_score::{self, INFINITE, RawScore};
use crate::bitboard::{SQUARES, Square};
use crate::board::Board;
use crate::common::{NodeCounter, Stopped};
use crate::eval::{leaf_value, lines_through};
use crate::game::Position;

#[derive(Clone)]
pub(super) struct Textbook<B> {
    board: B,
    prunes: bool,
    line_counts: Vec<RawScore>,
    root_value: RawScore,
}

/// A score and the moves that lead to it, last move first.
type ScoredLine = (RawScore, Vec<Square>);

impl<B: Board> Textbook<B> {
    pub fn new(board: B, position: &Position, prunes: bool) -> Self {
        let mut line_counts = vec![0; SQUARES];
        for cell in position.game().cells() {
            line_counts[usize::from(board.square(cell))] = lines_through(position.game(), cell);
        }
        Self { board, prunes, line_counts, root_value: leaf_value(position) }
    }

    /// The score and line of a root move. With pruning, a score of `alpha` or less is only a bound.
    pub fn root_move(
        &mut self,
        square: Square,
        depth: u32,
        alpha: RawScore,
        counter: &mut NodeCounter,
    ) -> Result<ScoredLine, Stopped> {
        let (score, mut line) =
            self.after(square, self.root_value, (1, depth), (alpha, INFINITE), counter)?;
        line.reverse();
        Ok((score, line))
    }

    /// Plays `square` as ply `ply` of `depth`, in a position whose leaf value is `value`. Scores for its player.
    fn after(
        &mut self,
        square: Square,
        value: RawScore,
        (ply, depth): (u32, u32),
        (alpha, beta): (RawScore, RawScore),
        counter: &mut NodeCounter,
    ) -> Result<ScoredLine, Stopped> {
        counter.tick()?;
        if self.board.wins(square) {
            return Ok((raw_score::win_at(ply), vec![square]));
        }
        let value = value + self.line_counts[usize::from(square)];
        self.board.play(square);
        let reply = self.best_move(-value, (ply + 1, depth), (-beta, -alpha), counter);
        self.board.undo(square);
        let (score, mut line) = reply?;
        line.push(square);
        Ok((-score, line))
    }

    fn best_move(
        &mut self,
        value: RawScore,
        (ply, depth): (u32, u32),
        (alpha, beta): (RawScore, RawScore),
        counter: &mut NodeCounter,
    ) -> Result<ScoredLine, Stopped> {
        let moves = self.board.legal_moves();
        if moves.is_empty() || ply > depth {
            return Ok((if moves.is_empty() { 0 } else { value }, Vec::new()));
        }
        let mut best = (-INFINITE, Vec::new());
        for square in moves {
            let outcome = self.after(square, value, (ply, depth), (alpha.max(best.0), beta), counter)?;
            if outcome.0 > best.0 {
                best = outcome;
            }
            if self.prunes && best.0 >= beta {
                break;
            }
        }
        Ok(best)
    }
}
