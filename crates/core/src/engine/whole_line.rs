//! Playing a line out to the end that its score claims.
//!
//! A search stops where it can see the end, or where the table knows it, and a bound that is proven for many moves at
//! once has no line at all. The rest is found here, by a small depth-first search for a line of exactly that length.

use crate::bitboard::Square;
use crate::board::{Board, Verdict, with_board};
use crate::eval::EVAL_LIMIT;
use crate::framework::{Bound, Budget, Line, NodeCounter, Score, Signals, TranspositionTable, Value};
use crate::game::{Move, Outcome, Player, Position};
use crate::search::{first_order, win_at};
use crate::solve::{Prover, win_in};

/// The prover's nodes, and the moves tried, for each standard of one line. They keep a report under a few milliseconds.
const PROVER_NODES: u64 = 4000;
const STEPS: u32 = 1500;
/// A win that is known, but has no line yet, is reported as this estimate.
const WON_WITHOUT_LINE: i32 = 2 * EVAL_LIMIT;

/// What the moves that are added must be known to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standard {
    /// Neither side overlooks a win that the board sees at a glance.
    Plausible,
    /// Each move of the winner's is also proven to win in time.
    Sound,
    /// No move of the loser's is known to lose sooner than it must.
    Best,
}

/// `line`, with a mate ending in that mate at that distance. If no such line is found, the mate is not claimed.
pub(super) fn whole_line(
    root: &Position,
    mut line: Line,
    prover: &dyn Prover,
    table: &TranspositionTable,
) -> Line {
    let (plies, winner) = match line.score.value {
        Value::Win(plies) => (plies, root.to_move()),
        Value::Loss(plies) => (plies, !root.to_move()),
        Value::Draw => return with_last_cell(root, line),
        Value::Estimate(_) => return line,
    };
    if line.moves.len() == plies as usize && end_of(root, &line).outcome() == Some(Outcome::Win(winner)) {
        return line;
    }
    let standards = [Standard::Best, Standard::Sound, Standard::Plausible];
    let found = standards.into_iter().skip(usize::from(!line.score.exact)).find_map(|standard| {
        let signals = Signals::default();
        let budget = Budget::unlimited(&signals).with_nodes(Some(PROVER_NODES));
        let counter = NodeCounter::new(&budget);
        with_board!(root, |board| {
            let position = root.clone();
            let mut walk = LineWalk {
                board,
                position,
                moves: Vec::new(),
                searched: &line.moves,
                winner,
                standard,
                steps: STEPS,
                prover,
                table,
                counter,
            };
            walk.reaches_end(plies).then_some(walk.moves)
        })
    });
    match found {
        Some(moves) => line.moves = moves,
        None => {
            let sign = if winner == root.to_move() { 1 } else { -1 };
            line.score = Score { value: Value::Estimate(sign * WON_WITHOUT_LINE), exact: false };
        }
    }
    line
}

fn end_of(root: &Position, line: &Line) -> Position {
    let mut end = root.clone();
    line.moves.iter().for_each(|&played| end.push(played).expect("a search plays legal moves"));
    end
}

/// A search sees a draw one move before the board is full.
fn with_last_cell(root: &Position, mut line: Line) -> Line {
    if root.empty_count() == line.moves.len() + 1 {
        line.moves.extend(end_of(root, &line).legal_moves());
    }
    line
}

struct LineWalk<'a, B> {
    board: B,
    /// The same position as `board`, for the prover.
    position: Position,
    moves: Vec<Move>,
    /// The line as the search gave it. Its first move must stay.
    searched: &'a [Move],
    winner: Player,
    standard: Standard,
    steps: u32,
    prover: &'a dyn Prover,
    table: &'a TranspositionTable,
    counter: NodeCounter<'a>,
}

impl<B: Board> LineWalk<'_, B> {
    /// Adds moves so that the winner completes a line on the last of exactly `plies`. Takes them back if it cannot.
    fn reaches_end(&mut self, plies: u32) -> bool {
        let (is_winners_turn, verdict) = (self.position.to_move() == self.winner, self.board.verdict());
        let is_root = self.moves.is_empty();
        let is_possible = match verdict {
            _ if is_root => true,
            Some(Verdict::Win { plies: seen, .. }) => {
                is_winners_turn && (seen == plies || seen > 1 && self.standard == Standard::Plausible)
            }
            Some(Verdict::Loss { plies: seen }) => !is_winners_turn && seen == plies,
            Some(Verdict::Draw) => false,
            None => {
                plies > 1
                    && !(is_winners_turn
                        && self.standard == Standard::Best
                        && plies > 2
                        && self.ask(plies - 2).is_some())
            }
        };
        if !is_possible || self.steps == 0 {
            return false;
        }
        for square in self.candidates(plies, verdict) {
            let played = self.board.move_at(square);
            self.steps = self.steps.saturating_sub(1);
            if self.board.wins(square) {
                if is_winners_turn && plies == 1 {
                    self.moves.push(played);
                    return true;
                }
            } else if plies > 1 && self.steps > 0 {
                self.board.play(square);
                self.position.push(played).expect("the board lists legal moves");
                self.moves.push(played);
                if self.reaches_end(plies - 1) {
                    return true;
                }
                self.moves.pop();
                self.position.undo();
                self.board.undo(square);
            }
        }
        false
    }

    /// The moves to try, those that a search has chosen first.
    fn candidates(&mut self, plies: u32, verdict: Option<Verdict>) -> Vec<Square> {
        let searched = self.searched.strip_prefix(&self.moves[..]).and_then(<[Move]>::first);
        let mut squares: Vec<Square> =
            searched.map(|played| self.board.square(played.cell())).into_iter().collect();
        if self.moves.is_empty() {
            return squares;
        }
        if let Some(Verdict::Win { by, .. }) = verdict {
            squares.push(by);
        } else if self.position.to_move() == self.winner {
            let in_table = self.table.get(self.board.key()).filter(|entry| entry.bound != Bound::Upper);
            let in_table =
                in_table.filter(|entry| i32::from(entry.score) >= win_at(plies)).and_then(|entry| entry.best);
            squares.extend(in_table.filter(|square| self.board.legal_moves().contains(square)));
            if squares.is_empty() || self.standard == Standard::Best {
                squares.extend(self.ask(plies).map(|played| self.board.square(played.cell())));
            }
        }
        if self.position.to_move() != self.winner || self.standard == Standard::Plausible {
            squares.extend(
                first_order(&self.board, self.board.legal_moves().to_vec()).iter().map(|root| root.line[0]),
            );
        }
        let mut seen = std::collections::HashSet::new();
        squares.retain(|&square| seen.insert(square));
        squares
    }

    /// A move by which the side to move wins within `plies`, if the prover finds one with the nodes that are left.
    fn ask(&mut self, plies: u32) -> Option<Move> {
        let target = win_in(plies, self.board.empty_count());
        (target > 0).then(|| self.prover.ask(&self.position, target, &mut self.counter).ok()?.by).flatten()
    }
}
