//! Proving whether one position fits: by the exact solver on a small board, and else by search or the threat solver.

use super::criteria::{Criteria, Detail, Verdict};
use super::problem::Problem;
use crate::board::is_large;
use crate::engine::Session;
use crate::framework::{Budget, Limits, Line, NodeCounter, Score, Signals, ThreatKind, Value};
use crate::game::{Game, Move, Position};
use crate::platform::MEGABYTE;
use crate::solve::{Evaluator, Query, Solver, SolverOptions};
use crate::threats::{ThreatSearch, ThreatTable};

/// The limit of each search, on a board that has one.
const USUAL_NODES: u64 = 100_000;
/// The estimate from which a position of a large board is worth the whole limit.
const LOPSIDED: i32 = 400;
/// A limited search starts from empty tables, so that its answer does not depend on earlier ones. Small ones are soon
/// cleared.
const LIMITED_HASH_MB: usize = 8;

/// Whether every position of `game` is solved in a moment, so that no limit is needed.
pub(super) fn is_always_solved(game: Game) -> bool {
    game == Game::CONNECT4 || game.area() <= if game.has_gravity() { 36 } else { 16 }
}

/// The tools of one thread, each made when it is first needed.
pub(super) struct Examiner<'a> {
    criteria: &'a Criteria,
    solver: Option<Solver>,
    session: Option<Session>,
    threat_table: Option<ThreatTable>,
}

impl<'a> Examiner<'a> {
    pub fn new(criteria: &'a Criteria) -> Self {
        Self { criteria, solver: None, session: None, threat_table: None }
    }

    /// The problem, if `position` is proven to fit and to have one of the `wanted` results.
    pub fn examine(&mut self, position: &Position, wanted: &[Verdict], signals: &Signals) -> Option<Problem> {
        match self.criteria.threats {
            Some(kind) => self.by_threats(position, kind, signals),
            None if is_large(position.game()) => self.by_search(position, wanted, signals),
            None => self.by_solver(position, wanted, signals),
        }
    }

    /// `is_shortest` tells whether the distance is proven, and not only a bound.
    fn has_fitting_length(&self, score: Score, is_shortest: bool) -> bool {
        let moves = score.mate().map_or(0, i32::unsigned_abs);
        self.criteria
            .mate
            .as_ref()
            .is_none_or(|range| range.contains(&moves) && (is_shortest || *range.start() <= 1))
    }

    fn by_solver(&mut self, position: &Position, wanted: &[Verdict], signals: &Signals) -> Option<Problem> {
        let (game, &Criteria { unique, detail, .. }) = (position.game(), self.criteria);
        let nodes = self.criteria.nodes.or((!is_always_solved(game)).then_some(10 * USUAL_NODES));
        self.solver.take_if(|solver| solver.game() != game);
        let mut options = SolverOptions::default();
        options.hash_mb = nodes.map_or(options.hash_mb, |_| LIMITED_HASH_MB);
        let solver = self.solver.get_or_insert_with(|| Solver::with_options(game, &options));
        nodes.inspect(|_| solver.clear());
        let solver = self.solver.as_ref()?;
        let (weak, exact) = (Query { nodes, ..Query::weak() }, Query { nodes, ..Query::exact() });
        let solve = |position: &Position, query: Query| solver.solve_with(position, &query, signals).ok();

        // The cheapest questions come first, as most positions fail one.
        Verdict::of(solve(position, weak)?.score.value).filter(|result| wanted.contains(result))?;
        let mut problem = Problem::new(position.clone());
        if self.criteria.mate.is_some() && !self.has_fitting_length(solve(position, exact)?.score, true) {
            return None;
        }
        if unique || detail == Detail::Solution {
            problem.moves = solver.best_moves(position, &weak, signals).ok()?;
        }
        if unique && problem.moves.len() > 1 {
            return None;
        }
        let solution =
            solve(position, if detail == Detail::Position { weak } else { exact.with_best_move() })?;
        (problem.score, problem.line) = (Some(solution.score), Vec::from_iter(solution.best));
        if detail == Detail::Solution && solution.score.mate().is_some() {
            let mut end = position.play(solution.best?).ok()?;
            while let Some(best) = solve(&end, exact.with_best_move())?.best {
                problem.line.push(best);
                end.push(best).ok()?;
            }
        }
        Some(problem)
    }

    fn by_search(&mut self, position: &Position, wanted: &[Verdict], signals: &Signals) -> Option<Problem> {
        let limits = Limits::nodes(self.criteria.nodes.unwrap_or(USUAL_NODES));
        let session = self.session.get_or_insert_with(|| {
            let mut session = Session::default();
            session.set_hash(LIMITED_HASH_MB);
            session
        });
        session.clear();
        let mut search = |limits: &Limits| session.search_with(position, limits, signals, drop).lines.pop();
        // Nearly all that can be proven looks lopsided after a tenth of the nodes, unless the board is almost full.
        let glance = search(&Limits::nodes(limits.nodes? / 10 + 1))?.score.value;
        if matches!(glance, Value::Estimate(cp) if cp.abs() < LOPSIDED)
            && position.empty_count() > 30
            && !position.game().has_gravity()
        {
            return None;
        }
        let Line { score, moves: line } = search(&limits)?;
        let result = Verdict::of(score.value).filter(|result| wanted.contains(result))?;
        let mut problem = Problem { score: Some(score), line, ..Problem::new(position.clone()) };
        if self.criteria.unique {
            let others = search(&limits.with_search_moves(others_than(position, &problem.line[..1])))?;
            Verdict::of(others.score.value).filter(|&other| other as usize > result as usize)?;
            problem.moves = vec![problem.line[0]];
        }
        self.has_fitting_length(score, score.exact).then_some(problem)
    }

    fn by_threats(&mut self, position: &Position, kind: ThreatKind, signals: &Signals) -> Option<Problem> {
        kind.check(position.game()).ok()?;
        // A problem that begins with a forced block asks nothing.
        if position
            .game()
            .cells()
            .any(|cell| position.stone(cell).is_none() && position.wins_on(!position.to_move(), cell))
        {
            return None;
        }
        let new_table =
            || ThreatTable::new(LIMITED_HASH_MB * MEGABYTE / 4).expect("a small table can be had");
        self.threat_table.get_or_insert_with(new_table).clear();
        let (table, nodes) = (self.threat_table.as_ref()?, self.criteria.nodes.unwrap_or(USUAL_NODES));
        // `None` if the limit came first, and else whether there is a shorter win than the last.
        let improve = |search: &mut ThreatSearch| {
            let budget = Budget::unlimited(signals).with_nodes(Some(nodes));
            search.improve(&budget, &mut NodeCounter::new(&budget)).ok()
        };
        let mut search = ThreatSearch::new(position, position.to_move(), kind, None, table, 1);
        self.criteria.mate.iter().for_each(|range| search.limit_length(range.end().saturating_mul(2)));
        let is_shortest =
            std::iter::repeat_with(|| improve(&mut search)).find(|&it| it != Some(true)) == Some(Some(false));
        let Line { score, moves: line } =
            search.best.filter(|win| self.has_fitting_length(win.score, is_shortest))?;

        // Each further first move is sought among those that are left, until the rest are ruled out.
        let (mut moves, mut is_complete) = (vec![line[0]], false);
        let mut goes_on = self.criteria.unique || self.criteria.detail == Detail::Solution;
        while goes_on {
            let others = others_than(position, &moves);
            let mut search = ThreatSearch::new(position, position.to_move(), kind, Some(&others), table, 1);
            is_complete = others.is_empty() || improve(&mut search) == Some(false);
            goes_on = search.best.is_some() && !self.criteria.unique;
            moves.extend(search.best.map(|other| other.moves[0]));
        }
        moves.retain(|_| is_complete);
        let problem = Problem {
            score: Some(score),
            line,
            moves,
            threats: Some(kind),
            ..Problem::new(position.clone())
        };
        (is_complete || !self.criteria.unique).then_some(problem)
    }
}

fn others_than(position: &Position, moves: &[Move]) -> Vec<Move> {
    position.legal_moves().into_iter().filter(|other| !moves.contains(other)).collect()
}

impl Evaluator for &mut Examiner<'_> {
    type Answer = Problem;
    const CAN_JOIN: bool = false;

    fn evaluate(&mut self, position: &Position, signals: &Signals) -> Option<Problem> {
        self.examine(position, &self.criteria.results(), signals)
    }
}
