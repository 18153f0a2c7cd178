//! Iterative deepening: the root moves, searched one ply deeper each time.

use std::cmp::Reverse;

use super::algorithm::Algorithm;
use super::alpha_beta::{AlphaBeta, Attempt, Window};
use super::network_cache::NetworkCache;
use super::parameters::{Depth, PLY};
use super::raw_score::{self, INFINITE, LIKELY_WON, RawScore, WON};
use super::root_moves::{RootMove, first_order};
use super::selectivity::{Lateness, NodeInfo, NodeType};
use super::textbook::Textbook;
use crate::bitboard::Square;
use crate::board::Board;
use crate::eval::{EVAL_LIMIT, Margins};
use crate::framework::{Line, NodeCounter, Root, Score, Stopped, TranspositionTable, Value};

/// The factor on the soft limit of time once a win is proven.
pub(crate) const TIME_FACTOR_OF_A_WIN: f32 = 0.1;

/// The state of one thread's deepening, which can pause and go on.
#[derive(Clone)]
pub struct IterativeDeepening<'a, B> {
    search: AlphaBeta<'a, B>,
    textbook: Option<Textbook<B>>,
    /// Best first.
    moves: Vec<RootMove>,
    /// The order in which the textbook tries them.
    plain_order: Vec<Square>,
    multi_pv: usize,
    /// The last depth completed.
    pub depth: u32,
    /// Best-move instability: how much the best move and its score have changed in the last few depths.
    instability: f32,
}

impl<'a, B: Board> IterativeDeepening<'a, B> {
    pub fn new(
        board: B,
        root: &Root,
        algorithm: Algorithm,
        threads: usize,
        table: &'a TranspositionTable,
        cache: Option<&'a NetworkCache>,
    ) -> Self {
        let plain_order: Vec<Square> = root.moves.iter().map(|played| board.square(played.cell())).collect();
        let textbook = (algorithm != Algorithm::Tuned).then(|| {
            Textbook::new(board.clone(), root.position, algorithm == Algorithm::AlphaBeta, root.win_distance)
        });
        let mut moves = first_order(&board, plain_order.clone());
        if root.seed != 0 {
            moves
                .iter_mut()
                .zip(root.varied((0..plain_order.len()).collect()))
                .for_each(|(root_move, luck)| root_move.luck = luck);
        }
        Self {
            search: AlphaBeta::new(board, table, cache, threads > 1),
            textbook,
            moves,
            plain_order,
            multi_pv: root.multi_pv,
            depth: 0,
            instability: 0.0,
        }
    }

    /// The board, to move on from the root. [`IterativeDeepening::restart`] must follow.
    pub fn board(&mut self) -> &mut B {
        &mut self.search.board
    }

    /// Begins again from where the board now stands, to choose among `squares`.
    pub fn restart(&mut self, squares: Vec<Square>) {
        (self.moves, self.depth) = (first_order(&self.search.board, squares), 0);
        self.search.start();
    }

    pub fn is_textbook(&self) -> bool {
        self.textbook.is_some()
    }

    pub fn seldepth(&self) -> u32 {
        self.search.seldepth.max(self.depth)
    }

    /// Whether every move but the best is proven to lose.
    pub fn is_forced(&self) -> bool {
        self.moves[1..].iter().all(|root| root.ceiling <= -WON)
    }

    /// Time management: the factor on the soft limit. An unstable move gets more, and a forced or decided one little.
    pub fn time_factor(&self) -> f32 {
        match self.moves[0].score {
            _ if self.is_textbook() || !self.search.prunes => 1.0,
            WON.. => TIME_FACTOR_OF_A_WIN,
            score if score <= -WON => 0.25,
            _ if self.is_forced() => 0.02,
            _ => {
                let all = self.moves.iter().map(|root| root.effort).sum::<u64>().max(1);
                self.search.parameters.time_factor(self.instability, self.moves[0].effort as f32 / all as f32)
            }
        }
    }

    /// Searches one ply deeper. If stopped, it keeps any move already shown to be better.
    pub fn deepen(&mut self, counter: &mut NodeCounter) -> Result<(), Stopped> {
        if self.is_textbook() {
            self.deepen_as_textbook(counter)?;
        } else if self.multi_pv == 1 {
            let (square, estimate) = (self.moves[0].line[0], self.moves[0].score);
            self.find_best(0, counter).inspect_err(|_| self.avoid_unproven_loss(estimate))?;
            let drop = (estimate - self.moves[0].score).clamp(0, 100) as f32 / 100.0;
            self.instability = 0.65 * self.instability + f32::from(self.moves[0].line[0] != square) + drop;
        } else {
            // A half-finished list would mix depths and could name a move twice.
            let before = self.moves.clone();
            (0..self.multi_pv)
                .try_for_each(|rank| self.find_best(rank, counter))
                .inspect_err(|_| self.moves = before)?;
            self.moves[..self.multi_pv].sort_by_key(|root| Reverse(root.score));
        }
        self.depth += 1;
        Ok(())
    }

    /// Brings the best of the moves from `rank` on to that place.
    fn find_best(&mut self, rank: usize, counter: &mut NodeCounter) -> Result<(), Stopped> {
        let has_candidates = self.moves[rank].is_candidate;
        let depth = (self.depth as Depth + 1) * PLY;
        let node = NodeInfo {
            depth,
            node_type: NodeType::Pv,
            improving: true,
            margins: Margins::UNKNOWN,
            shortfall: 0,
        };
        // With a verdict at the root, the board has not rated the moves.
        let may_skip = self.search.prunes && self.search.board.verdict().is_none();
        let (mut alpha, mut tried) = (-INFINITE, 0);
        for index in rank..self.moves.len() {
            let root = &self.moves[index];
            let late = Lateness { tried, lag: root.lag };
            let is_selective = may_skip && alpha > -LIKELY_WON;
            // Late move pruning at the root keeps as many moves as a node of twice the depth.
            let is_unlikely = is_selective
                && self.search.parameters.is_late_move_pruned(NodeInfo { depth: 2 * depth, ..node }, late);
            if is_unlikely || has_candidates && alpha > -WON && !root.is_candidate {
                continue;
            }
            let reduction =
                if is_selective { self.search.parameters.late_move_reduction(node, late) } else { 0 };
            let attempt = Attempt { depth: depth - PLY, reduction, is_first: index == rank };
            let bar = alpha - RawScore::from(root.luck > self.moves[rank].luck);
            let (square, nodes_before) = (root.line[0], counter.nodes());
            let is_best = self.challenge(rank, index, attempt, bar, counter)?;
            let root =
                self.moves.iter_mut().find(|root| root.line[0] == square).expect("moves only change places");
            root.effort = root.effort / 2 + (counter.nodes() - nodes_before);
            if is_best {
                alpha = self.moves[rank].score;
                self.moves[rank].is_candidate |= has_candidates;
            }
            tried += 1;
        }
        Ok(())
    }

    /// Searches the move at `index` in aspiration windows, which widen until its score falls inside one. If that is
    /// above `bar`, brings it to `rank` with its score and line.
    fn challenge(
        &mut self,
        rank: usize,
        index: usize,
        mut attempt: Attempt,
        bar: RawScore,
        counter: &mut NodeCounter,
    ) -> Result<bool, Stopped> {
        const FIRST_NARROW_DEPTH: u32 = 4;
        let known = self.moves[index].clone();
        let guess = if attempt.is_first { known.score } else { bar };
        let is_narrow = self.search.prunes && self.depth >= FIRST_NARROW_DEPTH && guess.abs() <= EVAL_LIMIT;
        let mut reach = if is_narrow { self.search.parameters.aspiration_reach(guess) } else { 2 * INFINITE };
        let around = |score: RawScore, reach: RawScore| match score + reach {
            edge if edge.abs() <= EVAL_LIMIT => edge,
            edge => edge.signum() * INFINITE,
        };
        let mut window = Window { alpha: around(guess, -reach).max(bar), beta: around(guess, reach) };
        loop {
            let (mut score, mut line) = self.search.root_move(known.line[0], attempt, window, counter)?;
            // A pruned search can miss a proof that an earlier one found, but the proof stands.
            if index == rank && known.score >= WON && score < known.score {
                (score, line) = (known.score, known.line.clone());
            }
            let root = &mut self.moves[index];
            if score > root.ceiling {
                let whole = if known.score == root.ceiling { known.line.len() } else { 1 };
                (score, line) = (root.ceiling, known.line[..whole].to_vec());
            }
            if score <= -WON {
                root.ceiling = root.ceiling.min(score);
            }
            reach = (2 * reach).min(2 * INFINITE);
            if score <= bar {
                return Ok(false);
            } else if score <= window.alpha {
                window.alpha = if score < -EVAL_LIMIT { bar } else { around(score, -reach).max(bar) };
            } else if score >= window.beta {
                window.beta = around(score, reach);
                attempt = Attempt { is_first: true, ..attempt };
                if index != rank {
                    // It is the better move even if time runs out before its score is known.
                    (root.line, root.score) = (line, score.min(EVAL_LIMIT));
                    self.moves[rank..=index].rotate_right(1);
                    let holds = self.challenge(rank, rank, attempt, bar, counter);
                    if holds == Ok(false) || self.moves[rank].ceiling <= bar {
                        self.moves.swap(rank, rank + 1);
                    }
                    return holds;
                }
            } else {
                (root.line, root.score) = (line, score);
                self.moves[rank..=index].rotate_right(1);
                return Ok(true);
            }
        }
    }

    /// After a stop in the middle of a depth. If the best move so far loses, plays one that is not yet known to.
    fn avoid_unproven_loss(&mut self, estimate: RawScore) {
        let hopeful = (0..self.moves.len()).min_by_key(|&index| Reverse(self.moves[index].ceiling));
        if let Some(index @ 1..) = hopeful.filter(|_| self.moves[0].score <= -WON) {
            self.moves[..=index].rotate_right(1);
            let root = &mut self.moves[0];
            root.line.truncate(1);
            root.score = if root.ceiling == INFINITE { estimate.clamp(1 - WON, 0) } else { root.ceiling };
        }
    }

    fn deepen_as_textbook(&mut self, counter: &mut NodeCounter) -> Result<(), Stopped> {
        let textbook = self.textbook.as_mut().expect("a textbook algorithm is chosen");
        let ranked = textbook.rank(&self.plain_order, self.multi_pv, self.depth + 1, counter, &mut ())?;
        let root_move = |(score, line)| RootMove {
            line,
            score,
            is_candidate: true,
            lag: 0,
            ceiling: INFINITE,
            luck: 0,
            effort: 0,
        };
        self.moves = ranked.into_iter().map(root_move).collect();
        Ok(())
    }

    /// The best lines so far; before depth 1, with the root's own estimate. A line stops where the search did, which
    /// may be before its mate.
    pub fn lines(&self) -> Vec<Line> {
        let board = &self.search.board;
        let line = |root: &RootMove| Line {
            score: self.public_score(root.score),
            moves: root.line.iter().map(|&square| board.move_at(square)).collect(),
        };
        self.moves[..self.multi_pv].iter().map(line).collect()
    }

    fn public_score(&self, score: RawScore) -> Score {
        let board = &self.search.board;
        let full_width = self.is_textbook() || !self.search.prunes;
        // A mate is exact if a quicker one would have been seen. That would be at least two plies shorter, and a
        // full-width search sees all within its depth. A pruned search is sure only of wins in one.
        let seen = if full_width { self.depth } else { self.depth.min(1) };
        match raw_score::to_value(score) {
            value @ (Value::Win(plies) | Value::Loss(plies)) => {
                let seeks_quickest = self.textbook.as_ref().is_none_or(|textbook| textbook.win_distance);
                Score { value, exact: plies <= seen + 2 && seen > 0 && seeks_quickest }
            }
            _ if seen >= board.empty_count() => Score { value: Value::Draw, exact: true },
            value => Score { value, exact: false },
        }
    }
}
