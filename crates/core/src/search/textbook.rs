//! Minimax and alpha-beta as books print them, for students to check their programs against.

use super::raw_score::{self, INFINITE, RawScore, WON};
use crate::bitboard::{SQUARES, Square};
use crate::board::Board;
use crate::eval::{leaf_value, lines_through};
use crate::framework::{NodeCounter, Stopped};
use crate::game::Position;

#[derive(Clone)]
pub(super) struct Textbook<B> {
    board: B,
    prunes: bool,
    /// Whether a quicker win is a better one.
    pub win_distance: bool,
    line_counts: Vec<RawScore>,
    root_value: RawScore,
}

/// A score and the moves that lead to it.
type ScoredLine = (RawScore, Vec<Square>);

/// Follows a search move by move. Scores and windows are for the side that makes the move.
pub(super) trait Onlooker {
    fn enter(&mut self, _square: Square, _window: (RawScore, RawScore)) {}
    /// These replies to the move that was entered last are not searched.
    fn cut(&mut self, _replies: &[Square]) {}
    fn leave(&mut self, _score: RawScore) {}
}

/// Nobody looks on, at no cost.
impl Onlooker for () {}

impl<B: Board> Textbook<B> {
    pub fn new(board: B, position: &Position, prunes: bool, win_distance: bool) -> Self {
        let mut line_counts = vec![0; SQUARES];
        for cell in position.game().cells() {
            line_counts[usize::from(board.square(cell))] = lines_through(position.game(), cell);
        }
        Self { board, prunes, win_distance, line_counts, root_value: leaf_value(position) }
    }

    /// The root's `moves`, best first. With pruning, a score after the first `multi_pv` is only a bound.
    pub fn rank(
        &mut self,
        moves: &[Square],
        multi_pv: usize,
        depth: u32,
        counter: &mut NodeCounter,
        onlooker: &mut impl Onlooker,
    ) -> Result<Vec<ScoredLine>, Stopped> {
        let mut ranked: Vec<ScoredLine> = Vec::new();
        for &square in moves {
            let alpha = ranked.get(multi_pv - 1).map_or(-INFINITE, |other| self.worth(other.0));
            let (score, mut line) =
                self.after(square, self.root_value, (1, depth), (alpha, INFINITE), counter, onlooker)?;
            line.reverse();
            let place = ranked.partition_point(|other| self.worth(other.0) >= self.worth(score));
            ranked.insert(place, (score, line));
        }
        Ok(ranked)
    }

    /// A score as the search compares it. The score itself keeps its distance, which a report needs.
    pub fn worth(&self, score: RawScore) -> RawScore {
        if self.win_distance { score } else { score.clamp(-WON, WON) }
    }

    /// Plays `square` as ply `ply` of `depth`, in a position whose leaf value is `value`. Scores for its player. The
    /// line has its last move first.
    fn after(
        &mut self,
        square: Square,
        value: RawScore,
        (ply, depth): (u32, u32),
        (alpha, beta): (RawScore, RawScore),
        counter: &mut NodeCounter,
        onlooker: &mut impl Onlooker,
    ) -> Result<ScoredLine, Stopped> {
        counter.tick()?;
        onlooker.enter(square, (alpha, beta));
        let (score, mut line) = if self.board.wins(square) {
            (raw_score::win_at(ply), Vec::new())
        } else {
            let value = value + self.line_counts[usize::from(square)];
            self.board.play(square);
            let reply = self.best_move(-value, (ply + 1, depth), (-beta, -alpha), counter, onlooker);
            self.board.undo(square);
            reply.map(|(score, line)| (-score, line))?
        };
        onlooker.leave(self.worth(score));
        line.push(square);
        Ok((score, line))
    }

    fn best_move(
        &mut self,
        value: RawScore,
        (ply, depth): (u32, u32),
        (mut alpha, beta): (RawScore, RawScore),
        counter: &mut NodeCounter,
        onlooker: &mut impl Onlooker,
    ) -> Result<ScoredLine, Stopped> {
        let moves = self.board.legal_moves();
        if moves.is_empty() || ply > depth {
            return Ok((if moves.is_empty() { 0 } else { value }, Vec::new()));
        }
        let mut best = (-INFINITE, Vec::new());
        for (index, &square) in moves.iter().enumerate() {
            let outcome = self.after(square, value, (ply, depth), (alpha, beta), counter, onlooker)?;
            // With all wins alike, a second win may be only a bound, however quick it looks.
            if outcome.0 > best.0 && (self.win_distance || best.0 < WON) {
                best = outcome;
            }
            alpha = alpha.max(self.worth(best.0));
            if self.prunes && self.worth(best.0) >= beta {
                onlooker.cut(&moves[index + 1..]);
                break;
            }
        }
        Ok(best)
    }
}
