//! One search from start to finish.
//!
//! Iterative deepening and the exact solver take turns, each turn twice as long as the last. So there is always a move,
//! and a proof comes as soon as it can. Turns are counted in nodes, which keeps a search without a clock repeatable.

use super::plan::Plan;
use super::reporter::Reporter;
use super::settings::Settings;
use super::threat_turns::ThreatTurns;
use super::whole_line::whole_line;
use crate::board::{Board, is_large};
use crate::framework::{Effort, Event, Line, NodeCounter, Report, Root, Stopped, ThreatKind, Value};
use crate::search::{Algorithm, IterativeDeepening, NetworkCache, TIME_FACTOR_OF_A_WIN};
use crate::solve::{AnyProver, MAX_THREADS, Prover, Ranking};
use crate::threats::ThreatTable;

const FIRST_TURN: u64 = 1_000;
/// Starting threads for less than this costs more than it gains.
const SHORTEST_SHARED_TURN: u64 = 4_000;
/// When only a proof will do, deepening stops at turns of this length.
const LAST_TURN_OF_A_SOLVE: u64 = 128_000;
/// Under a ceiling of time, a win is played once this depth has found no shorter one.
const OBVIOUS_DEPTH: u32 = 12;

pub(super) struct Driver<'a, B> {
    root: &'a Root<'a>,
    plan: &'a Plan,
    threads: usize,
    reporter: &'a Reporter<'a>,
    counter: NodeCounter<'a>,
    deepening: IterativeDeepening<'a, B>,
    prover: AnyProver<'a>,
    /// What the prover has found so far.
    ranking: Ranking<'a>,
    threats: ThreatTurns<'a>,
    /// The lines of the last report, before they were played out to their ends.
    searched_lines: Vec<Line>,
    /// The last report sent.
    report: Report,
}

/// What a session keeps between searches, beside the tables that the reporter has.
pub(super) struct SideTables<'a> {
    pub threat_table: &'a ThreatTable,
    pub cache: Option<&'a NetworkCache>,
}

impl<'a, B: Board> Driver<'a, B> {
    pub fn new(
        board: B,
        root: &'a Root<'a>,
        plan: &'a Plan,
        settings: &'a Settings,
        SideTables { threat_table, cache }: SideTables<'a>,
        reporter: &'a Reporter<'a>,
        counter: NodeCounter<'a>,
    ) -> Self {
        let algorithm = if plan.limits.solve { Algorithm::Tuned } else { settings.algorithm };
        let (tables, threads) = (reporter.tables, settings.threads.clamp(1, MAX_THREADS));
        let game = root.position.game();
        let seeks_threats = is_large(game)
            && ThreatKind::Vct.check(game).is_ok()
            && algorithm == Algorithm::Tuned
            && plan.uses_solvers;
        Self {
            root,
            plan,
            threads,
            reporter,
            counter,
            deepening: IterativeDeepening::new(board, root, algorithm, threads, &tables.general, cache),
            prover: tables.prover(settings.book_for(tables.game)),
            ranking: Ranking::new(root),
            threats: ThreatTurns::new(root, threat_table, plan, seeks_threats),
            searched_lines: Vec::new(),
            report: Report::default(),
        }
    }

    pub fn run(mut self) -> Report {
        let mut turn = FIRST_TURN;
        loop {
            // 1. A turn of iterative deepening, and the threat solver's share of it.
            let only_proves = self.plan.limits.solve && self.plan.uses_solvers && turn > LAST_TURN_OF_A_SOLVE;
            let deepening_is_over = only_proves || self.deepen_for(turn);
            self.seek_threats();
            if self.is_answered() || self.is_time_up() {
                break;
            }

            // 2. A turn of the prover: the longer, the likelier a proof is.
            let proving_turn = match self.prover_share() {
                Some(_) if deepening_is_over => u64::MAX,
                Some(share) => (turn as f64 * share) as u64,
                None if deepening_is_over => break,
                None => 0,
            };
            if proving_turn > 0 && (self.prove_for(proving_turn).is_ok() || self.is_time_up()) {
                break;
            }
            turn = turn.saturating_mul(2);
        }

        // 3. The last report, unless the one before says it all.
        if self.lines() != self.searched_lines || self.has_unreported_work() {
            self.send_report(None);
        }
        self.report
    }

    /// Deepens for `turn` nodes, with Lazy SMP helpers that meet in the table. Returns whether it has gone as far as
    /// it can.
    fn deepen_for(&mut self, turn: u64) -> bool {
        let limits = &self.plan.limits;
        let by_mate =
            limits.mate.filter(|_| self.deepening.is_textbook()).map(|moves| moves.saturating_mul(2));
        let last_depth = [limits.depth, by_mate]
            .into_iter()
            .flatten()
            .fold(self.root.position.empty_count() as u32, u32::min);
        // Without a solver to take turns with, only a win coming into sight ends the turn.
        let is_alone = !self.has_waiting_solver() && (turn > FIRST_TURN || self.helper_count(u64::MAX) == 0);
        let turn = if is_alone || self.deepening.is_textbook() { u64::MAX } else { turn };
        self.counter.allow(turn);

        let helper_count = if self.deepening.is_textbook() { 0 } else { self.helper_count(turn) };
        let helpers: Vec<_> = (0..helper_count).map(|_| self.deepening.clone()).collect();
        let help = |mut deepening: IterativeDeepening<B>, mut counter: NodeCounter| {
            while deepening.depth < last_depth && deepening.deepen(&mut counter).is_ok() {}
            counter.flush();
        };
        self.reporter.budget.with_helpers(helpers, help, || {
            while self.deepening.depth < last_depth.max(1) {
                let nodes_before = self.counter.nodes();
                if self.deepening.deepen(&mut self.counter).is_err() {
                    return false;
                }
                self.send_report(self.deepening.is_textbook().then(|| self.counter.nodes() - nodes_before));
                self.seek_threats();
                if self.is_answered() || self.is_time_up() || is_alone && self.has_waiting_solver() {
                    return false;
                }
            }
            true
        })
    }

    /// Gives the threat solver its share of the nodes so far.
    fn seek_threats(&mut self) {
        if !self.is_answered()
            && !self.is_time_up()
            && self.threats.take_turn(self.counter.nodes(), self.best_value(), self.reporter)
        {
            self.report_any_change();
        }
    }

    fn has_waiting_solver(&self) -> bool {
        self.prover_share().is_some() || self.threats.is_eager(self.best_value())
    }

    fn best_value(&self) -> Value {
        self.searched_lines.first().map_or(Value::Estimate(0), |line| line.score.value)
    }

    /// Proves for `turn` nodes. `Ok` once all that was asked for is proven.
    fn prove_for(&mut self, turn: u64) -> Result<(), Stopped> {
        self.ranking.take_hint(&self.deepening.lines()[0]);
        self.counter.allow(turn);
        // The distance of a win can take far longer than the win, which is worth telling at once.
        if turn == u64::MAX && self.plan.limits.solve {
            let decided =
                self.prove_with_helpers(turn, |ranking, prover, counter| ranking.decide(prover, counter));
            if decided.is_err() || !self.ranking.bounds.is_exact() {
                self.report_any_change();
            }
            decided?;
        }
        let mate = self.plan.limits.mate.filter(|_| !self.plan.limits.solve);
        let outcome = self.prove_with_helpers(turn, |ranking, prover, counter| match mate {
            Some(moves) => ranking.seek_mate(prover, moves, counter),
            None => ranking.complete(prover, counter),
        });
        self.report_any_change();
        outcome
    }

    /// Every thread does the same `work`. What the helpers prove reaches this one through the table.
    fn prove_with_helpers(
        &mut self,
        turn: u64,
        work: impl Fn(&mut Ranking, &dyn Prover, &mut NodeCounter) -> Result<(), Stopped> + Sync,
    ) -> Result<(), Stopped> {
        let (prover, helpers) = (&*self.prover, vec![self.ranking.clone(); self.helper_count(turn)]);
        let help = |mut ranking: Ranking, mut counter: NodeCounter| {
            let _ = work(&mut ranking, prover, &mut counter);
            counter.flush();
        };
        self.reporter
            .budget
            .with_helpers(helpers, help, || work(&mut self.ranking, prover, &mut self.counter))
    }

    /// Whether the node count is out of date. The textbook searches count by whole depths, so they report no rest.
    fn has_unreported_work(&mut self) -> bool {
        self.counter.flush();
        !self.deepening.is_textbook() && self.reporter.budget.nodes() > self.report.effort.nodes
    }

    /// The prover's nodes for each of deepening's; `None` if it is not to be used.
    fn prover_share(&self) -> Option<f64> {
        let limits = &self.plan.limits;
        let has_connect4_solver = self.reporter.tables.has_connect4_solver();
        let (empty, is_large) = (self.root.position.empty_count(), is_large(self.root.position.game()));
        let end_is_in_sight = self.searched_lines.first().is_some_and(|line| line.score.mate().is_some());
        match () {
            () if !self.plan.uses_solvers || self.deepening.is_textbook() => None,
            () if limits.solve => Some(32.0),
            // Deepening reaches the end at once, and then every limit picks the same of equal moves.
            () if empty <= 12 && !is_large && limits.mate.is_none() => None,
            () if has_connect4_solver && empty <= if is_large { 28 } else { 48 } => Some(20.0),
            () if limits.mate.is_some() || has_connect4_solver && end_is_in_sight => Some(4.0),
            () if empty <= if has_connect4_solver { 40 } else { 25 } || end_is_in_sight => Some(1.0),
            () => has_connect4_solver.then_some(0.25),
        }
    }

    /// Whether what was asked for is known, so that more work would be wasted.
    fn is_answered(&self) -> bool {
        let (limits, lines) = (&self.plan.limits, &self.searched_lines);
        let Some(best) = lines.first() else { return false };
        let is_mate = |moves: u32| best.score.mate().is_some_and(|mate| mate > 0 && mate as u32 <= moves);
        // More time would only shorten a win, or give a forced move a better score.
        let is_obvious = self.root.multi_pv == 1
            && (self.deepening.is_forced() || is_mate(u32::MAX) && self.deepening.depth >= OBVIOUS_DEPTH);
        let has_no_choice = (self.root.moves.len() == 1 && self.plan.is_on_clock
            || limits.is_ceiling && is_obvious)
            && !limits.solve
            && !limits.ponder;
        // The prover says for itself when it is done: it may know the score before the move and its line.
        let is_exact = || self.deepening.lines().iter().all(|line| line.score.exact);
        match limits.depth {
            _ if limits.mate.is_some_and(is_mate) => true,
            Some(depth) if self.deepening.depth >= depth => true,
            Some(_) if !self.plan.uses_solvers => limits.solve && is_exact(),
            _ => has_no_choice || is_exact(),
        }
    }

    fn is_time_up(&self) -> bool {
        let need = if self.threats.has_win() { TIME_FACTOR_OF_A_WIN } else { self.deepening.time_factor() };
        self.reporter.budget.is_spent_for(need)
    }

    fn helper_count(&self, turn: u64) -> usize {
        if turn < SHORTEST_SHARED_TURN { 0 } else { self.threads - 1 }
    }

    fn report_any_change(&mut self) {
        if self.lines() != self.searched_lines {
            self.send_report(None);
        }
    }

    fn lines(&self) -> Vec<Line> {
        self.threats.overrule(self.ranking.overrule(self.deepening.lines()))
    }

    fn send_report(&mut self, nodes: Option<u64>) {
        self.counter.flush();
        let latest = self.lines();
        let earlier = std::mem::replace(&mut self.searched_lines, latest);
        let play_out = |line: &Line| match earlier.iter().position(|other| other == line) {
            Some(index) => self.report.lines[index].clone(),
            None => {
                whole_line(self.root.position, line.clone(), &*self.prover, &self.reporter.tables.general)
            }
        };
        let lines = self.searched_lines.iter().map(play_out).collect();
        let effort = self.reporter.effort();
        // A proof has looked as far as the game can last.
        let proven_depth = self.ranking.proven.first().map(|line| match line.score.value {
            Value::Win(plies) | Value::Loss(plies) => plies,
            _ => self.root.position.empty_count() as u32,
        });
        let depth = self.deepening.depth.max(proven_depth.unwrap_or(0));
        let effort = Effort { nodes: nodes.unwrap_or(effort.nodes), ..effort };
        self.report =
            Report { depth, seldepth: self.deepening.seldepth().max(depth), effort, lines, threats: None };
        self.reporter.send(Event::Report(self.report.clone()));
    }
}
