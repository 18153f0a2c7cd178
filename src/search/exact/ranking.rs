//! Proving the best root moves one after another, in a way that can pause and go on.

use super::{Answer, Bounds, Prover, ask_among, win_in};
use crate::game::{Move, Position};
use crate::search::meter::{Meter, Stopped};
use crate::search::task::Task;
use crate::search::{Line, Value};

#[derive(Clone)]
pub(in crate::search) struct Ranking<'a> {
    task: &'a Task<'a>,
    /// The moves with exact scores, best first, each with as much of its line as is known.
    pub proven: Vec<Line>,
    /// The other moves, what is known of the best among them, and a move that achieves the lower bound.
    rest: Vec<Move>,
    pub bounds: Bounds,
    pub by: Option<Move>,
}

impl<'a> Ranking<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let bounds = Bounds::widest(task.position.empty_count() as u32);
        Self { task, proven: Vec::new(), rest: task.varied(task.moves.clone()), bounds, by: None }
    }

    fn empty(&self) -> u32 {
        self.task.position.empty_count() as u32
    }

    pub fn is_complete(&self) -> bool {
        self.proven.len() == self.task.multi_pv()
    }

    /// Takes in what deepening has found about its best move.
    pub fn take_hint(&mut self, best: &Line) {
        if self.task.settings.seed == 0 {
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
    pub fn ask(&mut self, prover: &dyn Prover, target: i32, meter: &mut Meter) -> Result<(), Stopped> {
        let position = self.task.position;
        let Answer { bound, by } = if self.proven.is_empty() && !self.task.is_restricted {
            prover.ask(position, target, meter)?
        } else {
            ask_among(prover, position, &self.rest, target, meter)?
        };
        self.bounds.learn(target, bound);
        self.by = by.or(self.by);
        Ok(())
    }

    /// Works until all the lines asked for are proven to their ends.
    pub fn complete(&mut self, prover: &dyn Prover, meter: &mut Meter) -> Result<(), Stopped> {
        let is_whole = self.proven.is_empty() && !self.task.is_restricted;
        if let Some(score) = prover.known(self.task.position).filter(|_| is_whole) {
            self.by.take_if(|_| self.bounds.lower < score);
            self.bounds = Bounds::exactly(score);
        }
        while !self.is_complete() {
            while !self.bounds.is_exact() {
                self.ask(prover, prover.next_target(self.bounds, self.empty(), false), meter)?;
            }
            let score = self.bounds.lower;
            if self.by.is_none() {
                self.ask(prover, score, meter)?;
            }
            let best = match self.by {
                Some(best) if self.task.settings.seed == 0 => best,
                _ => ask_among(prover, self.task.position, &self.rest, score, meter)?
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
        self.proven.iter_mut().try_for_each(|line| play_out(prover, self.task.position, line, meter))
    }
}

/// Lengthens `line`, whose score is exact, with best play to the end of the game.
fn play_out(prover: &dyn Prover, root: &Position, line: &mut Line, meter: &mut Meter) -> Result<(), Stopped> {
    let mut score = line.score.pons(root.empty_count()).expect("the score is exact");
    let mut position = root.clone();
    for ply in 0.. {
        position.push(line.moves[ply]).expect("the line is legal");
        score = -score;
        if position.outcome().is_some() {
            break;
        }
        if ply + 1 == line.moves.len() {
            line.moves.push(prover.ask(&position, score, meter)?.by.expect("a move has the score"));
        }
    }
    Ok(())
}
