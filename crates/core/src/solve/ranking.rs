//! Proving the best root moves one after another, in a way that can pause and go on.

use super::bounds::{Bounds, plies_of, win_in};
use super::prover::{Answer, Prover, ask_among};
use crate::framework::{Line, NodeCounter, Root, Score, Stopped, Value};
use crate::game::{Move, Position};

#[derive(Clone)]
pub(crate) struct Ranking<'a> {
    root: &'a Root<'a>,
    /// The moves with exact scores, best first, each with as much of its line as is known.
    pub proven: Vec<Line>,
    /// The other moves, what is known of the best among them, and a move that achieves the lower bound.
    rest: Vec<Move>,
    pub bounds: Bounds,
    by: Option<Move>,
}

impl<'a> Ranking<'a> {
    pub fn new(root: &'a Root<'a>) -> Self {
        let bounds = Bounds::widest(root.position.empty_count() as u32);
        Self { root, proven: Vec::new(), rest: root.varied(root.moves.clone()), bounds, by: None }
    }

    fn empty(&self) -> u32 {
        self.root.position.empty_count() as u32
    }

    /// Whether every move is still among the rest, so that their best score is the position's.
    fn is_whole(&self) -> bool {
        self.proven.is_empty() && !self.root.is_restricted
    }

    fn next_target(&self, prover: &dyn Prover) -> i32 {
        let guess = if self.is_whole() { prover.guess(self.root.position, self.bounds) } else { None };
        guess.unwrap_or_else(|| prover.next_target(self.bounds, self.empty(), false))
    }

    /// Takes in what deepening has found about its best move.
    pub fn take_hint(&mut self, best: &Line) {
        if self.root.seed == 0 {
            self.rest.sort_by_key(|&played| played != best.moves[0]);
        }
        match best.score.value {
            _ if !self.proven.is_empty() => {}
            Value::Win(plies) if win_in(plies, self.empty()) > self.bounds.lower => {
                (self.bounds.lower, self.by) = (win_in(plies, self.empty()), Some(best.moves[0]));
            }
            _ => {}
        }
    }

    /// Answers "is the best score at least `target`?" and remembers the answer.
    fn ask(&mut self, prover: &dyn Prover, target: i32, counter: &mut NodeCounter) -> Result<(), Stopped> {
        let position = self.root.position;
        counter.note_bounds(|| self.bounds.range(self.empty()));
        let Answer { bound, by } = if self.is_whole() {
            prover.ask(position, target, counter)?
        } else {
            ask_among(prover, position, &self.rest, target, counter)?
        };
        self.bounds.learn(target, bound);
        self.by = by.or(self.by);
        Ok(())
    }

    /// Works until it is known whether the best move wins, draws or loses.
    pub fn decide(&mut self, prover: &dyn Prover, counter: &mut NodeCounter) -> Result<(), Stopped> {
        if let Some(score) = prover.known(self.root.position).filter(|_| self.is_whole()) {
            self.by.take_if(|_| self.bounds.lower < score);
            self.bounds = Bounds::exactly(score);
        }
        while self.proven.is_empty() && !self.bounds.is_decided() {
            self.ask(prover, self.next_target(prover), counter)?;
        }
        Ok(())
    }

    /// Works until a win within so many `moves` is ruled out, or is found with its distance and its line.
    pub fn seek_mate(
        &mut self,
        prover: &dyn Prover,
        moves: u32,
        counter: &mut NodeCounter,
    ) -> Result<(), Stopped> {
        let target = win_in(moves.max(1).saturating_mul(2) - 1, self.empty()).max(1);
        if self.proven.is_empty() && self.bounds.lower < target {
            self.ask(prover, target, counter)?;
        }
        let has_mate = !self.proven.is_empty() || self.bounds.lower >= target;
        if has_mate { self.rank(1, prover, counter) } else { Ok(()) }
    }

    /// Works until all the lines asked for are proven to their ends.
    pub fn complete(&mut self, prover: &dyn Prover, counter: &mut NodeCounter) -> Result<(), Stopped> {
        self.decide(prover, counter)?;
        self.rank(self.root.multi_pv, prover, counter)
    }

    /// Proves the best `count` moves, and their lines.
    fn rank(&mut self, count: usize, prover: &dyn Prover, counter: &mut NodeCounter) -> Result<(), Stopped> {
        while self.proven.len() < count {
            while !self.bounds.is_exact() {
                self.ask(prover, self.next_target(prover), counter)?;
            }
            let score = self.bounds.lower;
            if self.by.is_none() {
                self.ask(prover, score, counter)?;
            }
            let best = match self.by {
                Some(best) if self.root.seed == 0 => best,
                _ => ask_among(prover, self.root.position, &self.rest, score, counter)?
                    .by
                    .expect("a move has the score"),
            };
            self.rest.retain(|&played| played != best);
            self.proven.push(Line {
                score: self.bounds.score(self.empty()).expect("it is exact"),
                moves: vec![best],
            });
            (self.bounds, self.by) = (Bounds { upper: score, ..Bounds::widest(self.empty()) }, None);
        }
        self.proven.iter_mut().try_for_each(|line| play_out(prover, self.root.position, line, counter))
    }

    /// The search's `estimated` lines, corrected by whatever is proven so far.
    pub fn overrule(&self, estimated: Vec<Line>) -> Vec<Line> {
        if estimated.iter().all(|line| line.score.exact) {
            return estimated;
        }
        let mut lines = self.proven.clone();
        if lines.is_empty() {
            lines.extend(self.partly_proven(&estimated[0]));
        }
        let is_new = |line: &Line| lines.iter().all(|proven| proven.moves[0] != line.moves[0]);
        let others: Vec<Line> = estimated.into_iter().filter(is_new).map(|line| self.capped(line)).collect();
        lines.into_iter().chain(others).take(self.root.multi_pv).collect()
    }

    /// The line of a move that is proven to win, or at least not to lose, unless `estimated` is as good.
    fn partly_proven(&self, estimated: &Line) -> Option<Line> {
        let by = self
            .by
            .filter(|_| !estimated.score.exact && (self.bounds.lower >= 0 || self.bounds.is_exact()))?;
        let is_same_move = by == estimated.moves[0];
        let score = match (self.bounds.score(self.empty()), estimated.score.value) {
            (_, Value::Win(plies)) if win_in(plies, self.empty()) >= self.bounds.lower => return None,
            (Some(score), _) => score,
            (None, Value::Estimate(cp)) => Score { value: Value::Estimate(cp.max(0)), exact: false },
            (None, _) => Score { value: Value::Estimate(0), exact: false },
        };
        Some(Line {
            score,
            moves: if is_same_move && score.mate().is_none() { estimated.moves.clone() } else { vec![by] },
        })
    }

    /// `line`, for a move that is not yet ranked, with no more hope than is left.
    fn capped(&self, mut line: Line) -> Line {
        if let Value::Estimate(cp) = line.score.value {
            match self.bounds.upper.signum() {
                1 => {}
                0 => line.score.value = Value::Estimate(cp.min(0)),
                _ => {
                    line.score.value = Value::Loss(plies_of(self.bounds.upper, self.empty()));
                    line.moves.truncate(1);
                }
            }
        }
        line
    }
}

/// Lengthens `line`, whose score is exact, with best play to the end of the game.
fn play_out(
    prover: &dyn Prover,
    root: &Position,
    line: &mut Line,
    counter: &mut NodeCounter,
) -> Result<(), Stopped> {
    let mut score = line.score.pons(root.empty_count()).expect("the score is exact");
    let mut position = root.clone();
    for ply in 0.. {
        position.push(line.moves[ply]).expect("the line is legal");
        score = -score;
        if position.outcome().is_some() {
            break;
        }
        if ply + 1 == line.moves.len() {
            line.moves.push(prover.ask(&position, score, counter)?.by.expect("a move has the score"));
        }
    }
    Ok(())
}
