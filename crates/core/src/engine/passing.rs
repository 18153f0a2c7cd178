//! Renju with passes. The boards and solvers know none, so the engine weighs a pass at the root.
//!
//! A stone of one's own can do harm only through forbidden points, and that shows when the board is nearly full. So
//! the last cells are solved with passes for both sides. Before that, the engine passes only to take a draw.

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
        let is_solvable = position.empty_count() <= MOST_SOLVED_CELLS && limits.search_moves.is_empty();
        let solved = is_solvable.then(|| solver.line(position)).flatten();

        let effort = Effort { nodes: solver.nodes, elapsed: started.elapsed(), ..Effort::default() };
        let mut report = Report { depth: 1, seldepth: 1, effort, ..Report::default() };
        if solved.is_none() {
            let nodes = limits.nodes.map(|nodes| nodes - solver.nodes.min(most_nodes));
            let limits = Limits { may_pass: false, nodes, ..limits.clone() };
            report = self.search_since(position, &limits, signals, started, on_event);
        }
        let pass = |value| Line { score: Score { value, exact: false }, moves: vec![Move::PASS] };
        let draws = position.history().last().is_some_and(|last| last.is_pass());
        let line = solved.or(match report.lines.first().map(|line| line.score.value) {
            None | Some(Value::Loss(_) | Value::Estimate(..0)) if draws => Some(pass(Value::Draw)),
            None => Some(pass(Value::Estimate(0))),
            _ => None,
        });
        if let Some(line) = line {
            report.lines = vec![line];
            on_event(Event::Report(report.clone()));
        }
        report
    }
}

/// Negamax over the plain rules, with a table. It ends a node at the first win, so a distance is an upper bound.
struct PassSolver<'a> {
    budget: Budget<'a>,
    nodes: u64,
    most_nodes: u64,
    /// The value and the best move, by the position's key and whether the last move was a pass.
    known: HashMap<(u128, bool), (Value, Move)>,
}

impl PassSolver<'_> {
    fn line(&mut self, position: &Position) -> Option<Line> {
        let (value, best) = self.solve(&mut position.clone())?;
        Some(Line { score: Score { value, exact: value == Value::Draw }, moves: vec![best] })
    }

    /// `None` if the limits were reached. A stone is preferred to a pass that is no better.
    fn solve(&mut self, position: &mut Position) -> Option<(Value, Move)> {
        let key = (position.key(), position.history().last().is_some_and(|last| last.is_pass()));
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
            position.push(played).expect("the move is legal");
            let end = Score::at_the_end(position).filter(|_| !position.can_pass());
            let reply = end.map(|score| score.value).or_else(|| Some(self.solve(position)?.0));
            position.undo();
            let value = (-reply?).later(1);
            if value.rank() > best.0.rank() {
                best = (value, played);
            }
            if matches!(value, Value::Win(_)) {
                break;
            }
        }
        self.known.insert(key, best);
        Some(best)
    }
}
