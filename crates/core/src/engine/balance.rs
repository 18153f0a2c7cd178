//! Balancing: finding stones after which the score is nearest to a target, by successive halving.
//!
//! Many candidates get a short search, the best third of them one three times as long, and so on up the rungs. The
//! field widens pass by pass, so the work can end at any time.

use std::ops::RangeInclusive;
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

/// What the stones are to achieve, for the side that moves before them.
pub(super) struct Aim {
    /// The score to come near; `None` for the highest.
    pub target: Option<i32>,
    /// If Black will have to offer fifth moves, the numbers of them to choose from.
    pub offers: Option<RangeInclusive<usize>>,
}

impl Aim {
    pub fn nearest(target: i32) -> Self {
        Self { target: Some(target), offers: None }
    }

    fn distance(&self, value: Value) -> i64 {
        self.target.map_or(-value.rank(), |target| (value.rank() - i64::from(target)).abs())
    }
}

struct BalanceCandidate {
    stones: Vec<Move>,
    /// How many searches it has had.
    rung: u32,
    depth: u32,
    /// For the side that moves before the stones.
    value: Value,
    /// The number of offers that gives this value.
    offers: usize,
    /// Whether more nodes would change nothing.
    is_settled: bool,
}

impl BalanceCandidate {
    /// Among many short searches some hit the target by luck, so their likely error counts against them.
    fn likely_distance(&self, aim: &Aim) -> i64 {
        let error = if self.is_settled { 0 } else { FIRST_RUNG_ERROR * 2 / i64::from(1 + self.rung.pow(2)) };
        aim.distance(self.value) + error
    }
}

struct Balancer<'a> {
    session: &'a mut Session,
    turn: OpeningTurn<'a>,
    aim: Aim,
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
        self.balance_among(turn, placements(turn.position, count, turn.seed), Aim::nearest(target), on_event)
    }

    /// The stones of `supply` that serve `aim` best.
    pub(super) fn balance_among(
        &mut self,
        turn: OpeningTurn,
        supply: impl Iterator<Item = Vec<Move>>,
        aim: Aim,
        on_event: &mut dyn FnMut(Event),
    ) -> Placement {
        let time = turn.time(self.settings().move_overhead);
        let is_open = Plan::new(turn.position, turn.limits, Duration::ZERO).uses_solvers;
        let most = if is_open { MOST_CANDIDATES } else { CANDIDATES_TO_A_DEPTH };
        let balancer = Balancer {
            session: self,
            turn,
            aim,
            time,
            candidates: Vec::new(),
            effort: Effort::default(),
            on_event,
            last_event: Duration::ZERO,
        };
        balancer.run(supply.take(most))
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
            let (depth, offers, effort) = (best.depth, best.offers, self.effort);
            let report = Report { depth, seldepth: depth, effort, lines: vec![line], threats: None };
            if is_over || report.lines != reported {
                reported.clone_from(&report.lines);
                self.send(Event::Report(report.clone()));
            }
            if is_over {
                return Placement { stones: report.lines[0].moves.clone(), offers, report };
            }
            width = width.saturating_add(width / 4);
        }
    }

    /// Fills the first rung up to `width` candidates. Returns whether the limits allow more work.
    fn widen(&mut self, supply: &mut impl Iterator<Item = Vec<Move>>, width: usize) -> bool {
        supply.take(width - self.candidates.len()).all(|stones| {
            // One whose search is cut short is chosen only if there is no other.
            let (value, offers) =
                (Value::Loss(0), self.aim.offers.as_ref().map_or(0, |counts| *counts.start()));
            self.candidates.push(BalanceCandidate {
                stones,
                rung: 0,
                depth: 0,
                value,
                offers,
                is_settled: false,
            });
            self.promote(self.candidates.len() - 1)
        })
    }

    /// Brings the best of each rung up to the next. Returns whether the limits allow more work.
    fn climb(&mut self, width: usize) -> bool {
        (1..=width.ilog(RUNG_FACTOR)).all(|rung| {
            let mut ranked: Vec<usize> =
                (0..self.candidates.len()).filter(|&index| self.candidates[index].rung >= rung).collect();
            ranked.sort_by_key(|&index| self.aim.distance(self.candidates[index].value));
            ranked.truncate(width / RUNG_FACTOR.pow(rung));
            ranked.retain(|&index| self.candidates[index].rung == rung && !self.candidates[index].is_settled);
            ranked.into_iter().all(|index| self.promote(index))
        })
    }

    /// Searches a candidate with the nodes of its next rung. Returns whether the limits allow more work.
    fn promote(&mut self, index: usize) -> bool {
        let BalanceCandidate { ref stones, rung, .. } = self.candidates[index];
        let (mut position, plies) = (self.turn.position.clone(), stones.len() as u32);
        stones.iter().for_each(|&stone| position.push(stone).expect("candidates are legal"));
        let nodes = FIRST_RUNG_NODES.saturating_mul((RUNG_FACTOR as u64).saturating_pow(rung));
        let counts = self.aim.offers.clone();
        let (report, is_in_time) = match &counts {
            Some(counts) => self.judge_offers(&position, *counts.end(), nodes),
            None => self.search(&position, Vec::new(), 1, nodes),
        };
        if is_in_time || index == 0 && rung == 0 {
            let value =
                |score: Score| if plies.is_multiple_of(2) { score.value } else { -score.value }.later(plies);
            let allowed = counts.unwrap_or(1..=1).map(|count| (count, report.lines[count - 1].score));
            let (offers, score) = allowed
                .min_by_key(|&(_, score)| self.aim.distance(value(score)))
                .expect("a count is allowed");
            let last_depth = self.turn.limits.depth.unwrap_or(u32::MAX).min(position.empty_count() as u32);
            let is_settled = score.exact || score.mate().is_some() || report.depth >= last_depth;
            let stones = std::mem::take(&mut self.candidates[index].stones);
            self.candidates[index] = BalanceCandidate {
                stones,
                rung: rung + 1,
                depth: report.depth,
                value: value(score),
                offers,
                is_settled,
            };
        }
        if self.effort.elapsed.saturating_sub(self.last_event) >= Duration::from_secs(1) {
            self.send(Event::Progress(self.effort));
        }
        is_in_time
    }

    /// A report whose line n has the score of the side to move if Black must offer n fifth moves, up to `most`.
    fn judge_offers(&mut self, position: &Position, most: usize, nodes: u64) -> (Report, bool) {
        /// Of White's fourth moves, so many of the best are tried.
        const FOURTH_MOVES: usize = 3;
        if position.stone_count() == 4 {
            // Each further line costs a part of the first one's nodes.
            return self.search(
                position,
                position.distinct_offers(),
                most,
                nodes.saturating_mul(most.div_ceil(2) as u64),
            );
        }
        let (mut report, mut is_in_time) =
            self.search(position, position.distinct_offers(), FOURTH_MOVES, nodes);
        let fourths = std::mem::take(&mut report.lines);
        for fourth in &fourths {
            let (fifths, may_go_on) =
                self.judge_offers(&position.play(fourth.moves[0]).expect("the move is legal"), most, nodes);
            is_in_time &= may_go_on;
            report.lines.resize(
                most,
                Line { score: Score { value: Value::Loss(0), exact: false }, ..fourth.clone() },
            );
            for (best, fifth) in report.lines.iter_mut().zip(fifths.lines) {
                best.score.value =
                    std::cmp::max_by_key(best.score.value, (-fifth.score.value).later(1), |value| {
                        value.rank()
                    });
            }
            if !is_in_time {
                break;
            }
        }
        (report, is_in_time)
    }

    /// The best `multi_pv` of the moves `among`, and whether the limits allow more work.
    fn search(
        &mut self,
        position: &Position,
        among: Vec<Move>,
        multi_pv: usize,
        nodes: u64,
    ) -> (Report, bool) {
        let OpeningTurn { limits, signals, started, .. } = self.turn;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.effort.nodes);
        let own_limits =
            Limits { depth: limits.depth, search_moves: among, ..Limits::nodes(nodes.min(nodes_left)) };
        let threads = if nodes < SHORTEST_SHARED_SEARCH { 1 } else { self.session.settings().threads };
        let eval_file = self.session.settings().eval_file.clone();
        let settings = Settings { threads, multi_pv, eval_file, ..Settings::default() };
        let plan =
            Plan::new(position, &own_limits.with_movetime(self.time), Duration::ZERO).without_solvers();
        let report = self.session.run(position, &plan, &settings, signals, started, &mut drop);
        self.effort = Effort { nodes: self.effort.nodes + report.effort.nodes, ..report.effort };
        (
            report,
            nodes < nodes_left && !Budget::new(signals, started, TimeLimits::fixed(self.time)).is_spent(),
        )
    }

    fn best(&self) -> Option<&BalanceCandidate> {
        self.candidates.iter().min_by_key(|candidate| candidate.likely_distance(&self.aim))
    }

    fn send(&mut self, event: Event) {
        self.last_event = self.effort.elapsed;
        (self.on_event)(event);
    }
}
