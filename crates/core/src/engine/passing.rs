//! Renju with passes. The boards and solvers know none, so the engine weighs a pass at the root.
//!
//! A stone of one's own can do harm only through forbidden points, and that shows when the board is nearly full. So
//! the last cells are solved with passes for both sides. Before that, the engine passes only to take a draw.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::plan::Plan;
use super::session::Session;
use crate::framework::{Budget, Effort, Event, Limits, Line, Report, Score, Signals, Value};
use crate::game::{Move, Position};
use crate::platform::Instant;

/// With at most so many empty cells, the game is solved with passes.
const MOST_SOLVED_CELLS: usize = 10;

impl Session {
    /// A search in which both sides may pass.
    pub(super) fn search_with_passes(
        &mut self,
        position: &Position,
        limits: &Limits,
        signals: &Signals,
        started: Instant,
        on_event: &mut dyn FnMut(Event),
    ) -> Report {
        // Half of the time and nodes are left for an ordinary search, should the solver fail.
        let time = Plan::new(position, limits, self.settings().move_overhead).time.soft / 2;
        let budget = Budget::new(signals, started, crate::framework::TimeLimits::fixed(time));
        let most_nodes = limits.nodes.map_or(u64::MAX, |nodes| nodes / 2);
        let mut solver = PassSolver { budget, nodes: 0, most_nodes, known: HashMap::new() };
        let is_solvable = position.empty_count() <= MOST_SOLVED_CELLS;
        let solved = is_solvable.then(|| solver.lines(position, &limits.search_moves)).flatten();

        let effort = Effort { nodes: solver.nodes, elapsed: started.elapsed(), ..Effort::default() };
        let mut report = Report { depth: 1, seldepth: 1, effort, ..Report::default() };
        if solved.is_none() {
            let nodes = limits.nodes.map(|nodes| nodes - solver.nodes.min(most_nodes));
            let limits = Limits { may_pass: false, nodes, ..limits.clone() };
            report = self.search_since(position, &limits, signals, started, on_event);
        }
        let pass = |value| Line { score: Score { value, exact: false }, moves: vec![Move::PASS] };
        let draws = follows_a_pass(position);
        let with_pass = |value| [vec![pass(value)], report.lines.clone()].concat();
        let lines = solved.or(match report.lines.first().map(|line| line.score.value) {
            _ if !limits.search_moves.is_empty() => None,
            None | Some(Value::Loss(_) | Value::Estimate(..0)) if draws => Some(with_pass(Value::Draw)),
            None => Some(with_pass(Value::Estimate(0))),
            _ => None,
        });
        if let Some(mut lines) = lines {
            lines.truncate(self.settings().multi_pv.max(1));
            report.lines = lines;
            on_event(Event::Report(report.clone()));
        }
        report
    }
}

/// Negamax over the plain rules, with a table.
struct PassSolver<'a> {
    budget: Budget<'a>,
    nodes: u64,
    most_nodes: u64,
    /// The value and the best move, by the position's key and whether the last move was a pass.
    known: HashMap<(u128, bool), (Value, Move)>,
}

impl PassSolver<'_> {
    /// The line of each of `first_moves`, or of every move if there are none, best first.
    fn lines(&mut self, root: &Position, first_moves: &[Move]) -> Option<Vec<Line>> {
        let moves = root.legal_moves().into_iter().chain([Move::PASS]);
        let mut lines = Vec::new();
        for first in moves.filter(|played| first_moves.is_empty() || first_moves.contains(played)) {
            let mut position = root.clone();
            let value = self.value_of(&mut position, first)?;
            let mut line = Line { score: Score { value, exact: true }, moves: Vec::new() };
            let mut next = Some(first);
            while let Some(played) = next {
                line.moves.push(played);
                position.push(played).expect("the move is legal");
                next = self.known.get(&key_of(&position)).map(|&(_, best)| best);
                next.take_if(|_| end_of(&position).is_some());
            }
            lines.push(line);
        }
        lines.sort_by_key(|line| Reverse(line.score.value.rank()));
        Some(lines).filter(|lines| !lines.is_empty())
    }

    fn value_of(&mut self, position: &mut Position, played: Move) -> Option<Value> {
        position.push(played).expect("the move is legal");
        let reply = end_of(position).or_else(|| Some(self.solve(position)?.0));
        position.undo();
        Some((-reply?).later(1))
    }

    /// `None` if the limits were reached. A stone is preferred to a pass that is no better.
    fn solve(&mut self, position: &mut Position) -> Option<(Value, Move)> {
        let key = key_of(position);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        self.nodes += 1;
        if self.nodes > self.most_nodes || self.budget.is_spent() {
            return None;
        }
        let mut moves = position.legal_moves();
        moves.sort_by_key(|played| !position.wins_on(position.to_move(), played.cell()));
        let mut best = (Value::Loss(0), Move::PASS);
        for played in moves.into_iter().chain([Move::PASS]) {
            let value = self.value_of(position, played)?;
            if value.rank() > best.0.rank() {
                best = (value, played);
            }
            if value == Value::Win(1) {
                break;
            }
        }
        self.known.insert(key, best);
        Some(best)
    }
}

fn follows_a_pass(position: &Position) -> bool {
    position.history().last().is_some_and(|last| last.is_pass())
}

fn key_of(position: &Position) -> (u128, bool) {
    (position.key(), follows_a_pass(position))
}

/// The value of a game that is over, even with passes.
fn end_of(position: &Position) -> Option<Value> {
    Score::at_the_end(position).filter(|_| !position.can_pass()).map(|score| score.value)
}
