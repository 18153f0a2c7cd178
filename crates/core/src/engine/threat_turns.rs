//! The threat solver's part in an ordinary search: it has a share of the nodes, and its win replaces an estimate.

use super::plan::Plan;
use super::reporter::Reporter;
use crate::framework::{Line, NodeCounter, Root, ThreatKind, Value};
use crate::threats::{ThreatSearch, ThreatTable};

/// The threat solver gets so many nodes at the start, on top of its share.
const ADVANCE: u64 = 200;
/// Below this many nodes the threat solver gets few, as deepening needs them to choose a move.
const SHORT_SEARCH: u64 = 5_000;
/// With no clock to play against, a user who waits for this many nodes gains more from a proof than from one more ply.
const LONG_ANALYSIS: u64 = 30_000;
/// From this score on, a win by threats is likely enough to interrupt deepening for.
const PROMISING: i32 = 250;

pub(super) struct ThreatTurns<'a> {
    root: &'a Root<'a>,
    table: &'a ThreatTable,
    /// A VCF is sought first, as it is found or ruled out far sooner. `None` once both kinds are settled.
    search: Option<(ThreatKind, ThreatSearch<'a>)>,
    win: Option<Line>,
    /// The nodes of deepening for which the threat solver has already had its share.
    paid_for: u64,
    is_analysis: bool,
}

impl<'a> ThreatTurns<'a> {
    /// With `is_wanted` false it does nothing.
    pub fn new(root: &'a Root<'a>, table: &'a ThreatTable, plan: &Plan, is_wanted: bool) -> Self {
        let is_analysis = !plan.is_on_clock && !plan.limits.is_ceiling;
        let mut turns = Self { root, table, search: None, win: None, paid_for: 0, is_analysis };
        if is_wanted {
            turns.begin(ThreatKind::Vcf);
        }
        turns
    }

    pub fn has_win(&self) -> bool {
        self.win.is_some()
    }

    /// Whether the solver should not have to wait for the end of a depth. `best` is the best line's value.
    pub fn is_eager(&self, best: Value) -> bool {
        self.share(best) >= 1.0
    }

    /// Takes its share of what deepening has added to reach `deepening_nodes`. Returns whether it has a new win.
    pub fn take_turn(&mut self, deepening_nodes: u64, best: Value, reporter: &Reporter) -> bool {
        let mut credit = (deepening_nodes - self.paid_for) as f32;
        let mut advance = if self.paid_for == 0 { ADVANCE } else { 0 };
        self.paid_for = deepening_nodes;
        let heartbeat = || reporter.beat();
        let mut counter = NodeCounter::new(reporter.budget).with_heartbeat(&heartbeat);
        let mut has_improved = false;
        // The share changes with what the solver finds, so each step is paid for at its own rate.
        while let share = self.share(best)
            && let Some((kind, search)) = &mut self.search
        {
            let known = [best].into_iter().chain(self.win.as_ref().map(|line| line.score.value));
            for value in known {
                if let Value::Win(plies) = value {
                    search.limit_length(plies.saturating_sub(2));
                }
            }
            let nodes_before = counter.nodes();
            counter.allow(advance + (credit * share) as u64);
            let Ok(is_open) = search.advance(reporter.budget, &mut counter) else { break };
            if !is_open {
                match search.improve(reporter.budget, &mut counter) {
                    Ok(true) => (self.win, has_improved) = (search.best.clone(), true),
                    Ok(false) if *kind == ThreatKind::Vcf => self.begin(ThreatKind::Vct),
                    Ok(false) => self.search = None,
                    Err(_) => break,
                }
            }
            let nodes = counter.nodes() - nodes_before;
            credit -= nodes.saturating_sub(advance) as f32 / share.max(f32::MIN_POSITIVE);
            advance = advance.saturating_sub(nodes);
        }
        counter.flush();
        has_improved
    }

    /// `lines`, with the solver's win in its place unless its move is known to be as good.
    pub fn overrule(&self, mut lines: Vec<Line>) -> Vec<Line> {
        let Some(win) = &self.win else { return lines };
        let is_as_good = |line: &Line| matches!((line.score.value, win.score.value), (Value::Win(plies), Value::Win(own)) if plies <= own);
        if !lines.iter().any(|line| line.moves[0] == win.moves[0] && is_as_good(line)) {
            lines.retain(|line| line.moves[0] != win.moves[0]);
            lines.insert(lines.iter().take_while(|line| is_as_good(line)).count(), win.clone());
            lines.truncate(self.root.multi_pv);
        }
        lines
    }

    /// The solver's nodes for each of deepening's.
    fn share(&self, best: Value) -> f32 {
        match (&self.search, best) {
            (None, _) | (_, Value::Loss(_) | Value::Draw) => 0.0,
            (_, Value::Win(_)) => 1.0,
            (Some((ThreatKind::Vcf, _)), _) => 4.0,
            _ if self.paid_for < SHORT_SEARCH => 0.05,
            (Some((_, search)), Value::Estimate(score)) => {
                // In games, each tenfold proof number makes a node about seven times less likely to find a win. Deepening's
                // nodes lose worth too, as they grow in number. The two get even shares at `patience` times that number.
                let (most, patience) = match (self.is_analysis && self.paid_for >= LONG_ANALYSIS, score) {
                    (true, PROMISING..) => (16.0, 1e4),
                    (true, _) => (8.0, 20.0),
                    (false, PROMISING..) => (3.0, 1.0),
                    (false, _) => (1.0, 0.1),
                };
                libm::powf(patience * self.paid_for as f32 / search.proof_number, 0.7).clamp(0.01, most)
            }
        }
    }

    fn begin(&mut self, kind: ThreatKind) {
        let (position, first_moves) =
            (self.root.position, self.root.is_restricted.then_some(&self.root.moves[..]));
        let search = ThreatSearch::new(position, position.to_move(), kind, first_moves, self.table, 1);
        self.search = Some((kind, search));
    }
}
