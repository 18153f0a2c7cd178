//! Balancing: finding stones after which the score is nearest to a target, by successive halving.
//!
//! Many candidates get a short search, the best third of them one three times as long, and so on up the rungs. The
//! field widens pass by pass, so the work can end at any time.

use std::time::Duration;

use super::placements::{Placement, placements};
use super::plan::Plan;
use super::session::Session;
use super::settings::Settings;
use crate::framework::{Budget, Effort, Event, Limits, Line, Report, Score, Signals, TimeLimits, Value};
use crate::game::{Move, Position};
use crate::platform::Instant;
use crate::search::time_limits;

const FIRST_RUNG_NODES: u64 = 200;
/// Each rung has this many times the nodes of the one below, for as many times fewer candidates.
const RUNG_FACTOR: usize = 3;
/// About how far a score of the first rung is from that of a long search.
const FIRST_RUNG_ERROR: i64 = 120;
/// Starting threads for less than this costs more than it gains.
const SHORTEST_SHARED_SEARCH: u64 = 40_000;
/// Bounds the memory of a long search.
const MOST_CANDIDATES: usize = 50_000;
/// Under a limit of depth, this many are enough.
const CANDIDATES_TO_A_DEPTH: usize = 250;

/// One request for stones, whose clock has been running since `started`.
#[derive(Clone, Copy)]
pub struct OpeningTurn<'a> {
    pub position: &'a Position,
    /// Its time, nodes and depth apply.
    pub limits: &'a Limits,
    /// Picks the candidates.
    pub seed: u64,
    pub signals: &'a Signals,
    pub started: Instant,
}

impl OpeningTurn<'_> {
    /// The time to use. It is a whole share of a clock, as there is no telling when the answer is good enough.
    pub(super) fn time(&self, overhead: Duration) -> Duration {
        let TimeLimits { soft, hard, .. } = time_limits(self.limits, overhead, self.position.empty_count());
        soft.saturating_add(soft / 2).min(hard)
    }
}

struct BalanceCandidate {
    stones: Vec<Move>,
    /// How many searches it has had.
    rung: u32,
    depth: u32,
    /// For the side that moves before the stones.
    value: Value,
    /// Whether more nodes would change nothing.
    is_settled: bool,
}

impl BalanceCandidate {
    fn distance(&self, target: i32) -> i64 {
        const DECIDED: i64 = 1 << 40;
        match self.value {
            Value::Estimate(cp) => (i64::from(cp) - i64::from(target)).abs(),
            Value::Draw => i64::from(target).abs(),
            Value::Win(plies) | Value::Loss(plies) => DECIDED - i64::from(plies),
        }
    }

    /// Among many short searches some hit the target by luck, so their likely error counts against them.
    fn likely_distance(&self, target: i32) -> i64 {
        let error = if self.is_settled { 0 } else { FIRST_RUNG_ERROR * 2 / i64::from(1 + self.rung.pow(2)) };
        self.distance(target) + error
    }
}

struct Balancer<'a> {
    session: &'a mut Session,
    turn: OpeningTurn<'a>,
    target: i32,
    time: Duration,
    candidates: Vec<BalanceCandidate>,
    effort: Effort,
    on_event: &'a mut dyn FnMut(Event),
    last_event: Duration,
}

impl Session {
    /// The next `count` stones that bring the score of the side now to move nearest to `target`. There are none if
    /// the game cannot go on after so many.
    pub fn balance(
        &mut self,
        turn: OpeningTurn,
        count: usize,
        target: i32,
        on_event: &mut dyn FnMut(Event),
    ) -> Placement {
        let time = turn.time(self.settings().move_overhead);
        let is_open = Plan::new(turn.position, turn.limits, Duration::ZERO).uses_solvers;
        let most = if is_open { MOST_CANDIDATES } else { CANDIDATES_TO_A_DEPTH };
        let balancer = Balancer {
            session: self,
            turn,
            target,
            time,
            candidates: Vec::new(),
            effort: Effort::default(),
            on_event,
            last_event: Duration::ZERO,
        };
        balancer.run(placements(turn.position, count, turn.seed).take(most))
    }
}

impl Balancer<'_> {
    fn run(mut self, supply: impl Iterator<Item = Vec<Move>>) -> Placement {
        let mut supply = supply.fuse().peekable();
        let (mut width, mut reported) = (RUNG_FACTOR.pow(2), Vec::new());
        loop {
            let is_in_time = self.widen(&mut supply, width) && self.climb(width);
            let Some(best) = self.best() else { return Placement::default() };
            let is_over = !is_in_time || best.is_settled && supply.peek().is_none();
            let line = Line { score: Score { value: best.value, exact: false }, moves: best.stones.clone() };
            let (depth, effort) = (best.depth, self.effort);
            let report = Report { depth, seldepth: depth, effort, lines: vec![line], threats: None };
            if is_over || report.lines != reported {
                reported.clone_from(&report.lines);
                self.send(Event::Report(report.clone()));
            }
            if is_over {
                return Placement { stones: report.lines[0].moves.clone(), report };
            }
            width = width.saturating_add(width / 4);
        }
    }

    /// Fills the first rung up to `width` candidates. Returns whether the limits allow more work.
    fn widen(&mut self, supply: &mut impl Iterator<Item = Vec<Move>>, width: usize) -> bool {
        supply.take(width - self.candidates.len()).all(|stones| {
            // One whose search is cut short is chosen only if there is no other.
            let value = Value::Loss(0);
            self.candidates.push(BalanceCandidate { stones, rung: 0, depth: 0, value, is_settled: false });
            self.promote(self.candidates.len() - 1)
        })
    }

    /// Brings the best of each rung up to the next. Returns whether the limits allow more work.
    fn climb(&mut self, width: usize) -> bool {
        (1..=width.ilog(RUNG_FACTOR)).all(|rung| {
            let mut ranked: Vec<usize> =
                (0..self.candidates.len()).filter(|&index| self.candidates[index].rung >= rung).collect();
            ranked.sort_by_key(|&index| self.candidates[index].distance(self.target));
            ranked.truncate(width / RUNG_FACTOR.pow(rung));
            ranked.retain(|&index| self.candidates[index].rung == rung && !self.candidates[index].is_settled);
            ranked.into_iter().all(|index| self.promote(index))
        })
    }

    /// Searches a candidate with the nodes of its next rung. Returns whether the limits allow more work.
    fn promote(&mut self, index: usize) -> bool {
        let OpeningTurn { limits, signals, started, .. } = self.turn;
        let candidate = &mut self.candidates[index];
        let mut position = self.turn.position.clone();
        candidate.stones.iter().for_each(|&stone| position.push(stone).expect("candidates are legal"));
        let nodes = FIRST_RUNG_NODES.saturating_mul((RUNG_FACTOR as u64).saturating_pow(candidate.rung));
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.effort.nodes);
        let own_limits = Limits { depth: limits.depth, ..Limits::nodes(nodes.min(nodes_left)) };
        let threads = if nodes < SHORTEST_SHARED_SEARCH { 1 } else { self.session.settings().threads };
        let settings = Settings { threads, ..Settings::default() };
        let plan =
            Plan::new(&position, &own_limits.with_movetime(self.time), Duration::ZERO).without_solvers();
        let report = self.session.run(&position, &plan, &settings, signals, started, &mut drop);

        self.effort = Effort { nodes: self.effort.nodes + report.effort.nodes, ..report.effort };
        let is_in_time =
            nodes < nodes_left && !Budget::new(signals, started, TimeLimits::fixed(self.time)).is_spent();
        let score = report.lines[0].score;
        if is_in_time || index == 0 && candidate.rung == 0 {
            let is_mover = candidate.stones.len().is_multiple_of(2);
            candidate.value = match if is_mover { score.value } else { -score.value } {
                Value::Win(plies) => Value::Win(plies + candidate.stones.len() as u32),
                Value::Loss(plies) => Value::Loss(plies + candidate.stones.len() as u32),
                value => value,
            };
            (candidate.rung, candidate.depth) = (candidate.rung + 1, report.depth);
            let last_depth = limits.depth.unwrap_or(u32::MAX).min(position.empty_count() as u32);
            candidate.is_settled = score.exact || score.mate().is_some() || report.depth >= last_depth;
        }
        if self.effort.elapsed.saturating_sub(self.last_event) >= Duration::from_secs(1) {
            self.send(Event::Progress(self.effort));
        }
        is_in_time
    }

    fn best(&self) -> Option<&BalanceCandidate> {
        self.candidates.iter().min_by_key(|candidate| candidate.likely_distance(self.target))
    }

    fn send(&mut self, event: Event) {
        self.last_event = self.effort.elapsed;
        (self.on_event)(event);
    }
}
