//! Pruning, reductions and extensions on large boards: the formulas. `parameters.rs` has their numbers.

use std::sync::LazyLock;

use super::parameters::{Depth, PLY, Parameters};
use super::raw_score::RawScore;
use crate::eval::{Appraisal, EVAL_LIMIT, Margins, ScoredMove};

/// Knuth's node types: on the principal variation, expected to fail high, or expected to fail low.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    Pv,
    Cut,
    All,
}

/// What pruning and reductions know of a node.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo {
    pub depth: Depth,
    pub node_type: NodeType,
    /// Whether the static evaluation is no worse than at the mover's last turn.
    pub improving: bool,
    pub margins: Margins,
    /// How far its evaluation is below alpha; 0 where that is no guide.
    pub shortfall: RawScore,
}

impl NodeInfo {
    /// A PV node keeps as many moves as a deeper one.
    fn pruning_depth(self) -> Depth {
        self.depth.max(0) + if self.node_type == NodeType::Pv { 2 * PLY } else { 0 }
    }
}

/// How late a move comes in its node.
#[derive(Clone, Copy)]
pub(super) struct Lateness {
    /// The number of moves before it.
    pub tried: i32,
    /// How far its policy is below the best one.
    pub lag: i32,
}

impl Parameters {
    /// The evaluation as the search takes it. A lead counts for more in a sharp position than in a calm one.
    #[inline(always)]
    pub fn stretched(&self, Appraisal { estimate, margins }: Appraisal) -> RawScore {
        const USUAL_WIDTH: RawScore = 420;
        // With no cache, nothing else keeps the product from overflowing.
        let excess = (margins.fall + margins.rise).min(2 * Margins::WIDEST) - USUAL_WIDTH;
        estimate + estimate * excess * self.stretch_by_margins / (128 * USUAL_WIDTH)
    }

    /// How much depth a table's score may lack. One that is far from beta would hardly cross it in a deeper search.
    pub fn table_slack(&self, score: RawScore, beta: RawScore) -> Depth {
        const WIDEST_GAP: RawScore = 300;
        if score.abs().max(beta.abs()) > EVAL_LIMIT {
            return 0;
        }
        (score - beta).abs().min(WIDEST_GAP) * self.slack_per_100_cp / 100
    }

    /// Reverse futility pruning: the score of a node whose `estimate` is so far above `beta` that it returns at once.
    /// No search backs that lead, so the score has only a part of it.
    #[inline(always)]
    pub fn futility_score(&self, node: NodeInfo, estimate: RawScore, beta: RawScore) -> Option<RawScore> {
        let Margins { fall, rise } = node.margins;
        let per_ply =
            self.futility_per_ply + (fall * self.futility_by_fall + rise * self.futility_by_rise) / 128;
        let margin = per_ply * self.futility_depth(node.depth) / PLY
            - self.futility_if_improving * RawScore::from(node.improving);
        let lead = estimate - beta;
        (lead >= margin.max(0)).then(|| estimate - lead * self.futility_damping / 16)
    }

    /// The depth that counts toward the futility margin. A deep search strays little further from the evaluation than a
    /// middling one. Half the depth always counts, so that every node is searched in the end.
    #[inline(always)]
    fn futility_depth(&self, depth: Depth) -> Depth {
        const PIVOT: Depth = 7 * PLY / 2;
        const SPAN: Depth = 10 * PLY;
        (depth * SPAN / (SPAN + (depth.max(0) - PIVOT) * self.futility_bend / 16)).max(depth / 2)
    }

    /// Razoring: whether the evaluation is so far below alpha that only a VCF is left to hope for.
    pub fn is_razored(&self, node: NodeInfo) -> bool {
        let per_ply = self.razor_per_ply + node.margins.rise * self.razor_by_rise / 128;
        node.depth < self.razor_depth && node.shortfall > self.razor_base + per_ply * node.depth / PLY
    }

    /// Late move pruning: once one move does not lose, this one and all after it rarely matter.
    pub fn is_late_move_pruned(&self, node: NodeInfo, late: Lateness) -> bool {
        let moves = (self.moves_base + self.moves_per_ply * node.pruning_depth() / PLY)
            / if node.improving { 16 } else { 24 };
        late.tried >= moves || late.lag > self.longest_lag(node)
    }

    /// How far a move's policy may be below the best one before it is pruned.
    pub fn longest_lag(&self, node: NodeInfo) -> i32 {
        self.lag_base + self.lag_per_ply * node.pruning_depth() / PLY
    }

    /// Late move pruning while every move so far loses. More are tried, as the only defence may be an odd one.
    pub fn is_late_defence_pruned(&self, node: NodeInfo, late: Lateness) -> bool {
        late.tried >= self.losing_moves_base + self.losing_moves_per_ply * node.depth.max(0) / PLY
    }

    /// Late move reductions (LMR): a move that comes late, or that the policy dislikes, is first searched less deeply.
    pub fn late_move_reduction(&self, node: NodeInfo, late: Lateness) -> Depth {
        // `libm`, so that node counts are the same on every platform.
        static LOGS: LazyLock<[i32; 128]> =
            LazyLock::new(|| std::array::from_fn(|n| (32.0 * libm::log(n.max(1) as f64)) as i32));
        let log = |n: i32| LOGS[n.clamp(0, 127) as usize];
        let reduction = log(node.depth / PLY) * log(late.tried + 1) * self.reduction_by_lateness / (32 * 32)
            + late.lag * self.reduction_per_e_fold / ScoredMove::E_FOLD
            + if node.improving { 0 } else { self.reduction_if_worsening }
            + match node.node_type {
                NodeType::Pv => -self.reduction_spared_in_pv,
                NodeType::Cut => self.reduction_at_cut_nodes,
                NodeType::All => 0,
            };
        reduction.min(node.depth - PLY - 1).max(0)
    }

    /// The extension of a move whose reduced search has beaten alpha by `lead`.
    pub fn extension_for_lead(&self, lead: RawScore) -> Depth {
        const SURPRISE: RawScore = 50;
        if lead > SURPRISE { self.surprise_extension } else { 0 }
    }

    /// The depth of the later moves of a PV node, once one has raised alpha to `score`. They seldom beat it.
    pub fn depth_after_rise(&self, depth: Depth, score: RawScore) -> Depth {
        depth - if depth > 2 * PLY && score.abs() <= EVAL_LIMIT { self.reduction_as_alpha_rises } else { 0 }
    }

    /// Internal iterative reduction (IIR). A deep PV or cut node with no table move was not important at the last
    /// depth, and its moves are badly ordered, so it gets less depth.
    pub fn with_internal_reduction(&self, node: NodeInfo) -> NodeInfo {
        let is_cheap = node.depth < self.iir_depth || node.node_type == NodeType::All;
        NodeInfo { depth: node.depth - if is_cheap { 0 } else { self.iir_reduction }, ..node }
    }

    /// Singular extension: the margin by which all other moves must trail the table's, and the extension that it
    /// then gets. `None` at shallow nodes, where the test costs more than it gains.
    pub fn singular_test(&self, node: NodeInfo, known_depth: Depth) -> Option<(RawScore, Depth)> {
        (node.depth >= self.singular_depth && known_depth >= node.depth - 3 * PLY)
            .then_some((self.singular_margin_per_ply * node.depth / PLY, self.singular_extension))
    }

    /// The depth that a move takes up. Replies to a four or an open three are few, so they are extended.
    pub fn cost(&self, node: NodeInfo, is_only_move: bool, is_under_threat: bool, doubt: i32) -> Depth {
        const LEAST: Depth = 2;
        if is_only_move {
            return self.four_reply_cost;
        }
        let usual = if is_under_threat { self.threat_reply_cost } else { PLY };
        (usual + self.surcharge(node, doubt)).max(LEAST)
    }

    /// What a move costs on top of that: more where the policy has no favourite, and where the evaluation is unlikely
    /// to rise much, or to rise to alpha.
    fn surcharge(&self, node: NodeInfo, doubt: i32) -> Depth {
        const USUAL_DOUBT: i32 = 20;
        const LEAST_RISE: RawScore = 60;
        const USUAL_RISE: RawScore = 220;
        let by_shortfall = node.shortfall.max(0) * self.cost_by_shortfall / (node.margins.rise + LEAST_RISE);
        let calm = (USUAL_RISE - node.margins.rise).max(-USUAL_RISE);
        (doubt - USUAL_DOUBT) * self.cost_per_doubt / ScoredMove::E_FOLD
            + calm * self.cost_by_calm / USUAL_RISE
            + by_shortfall.min(self.shortfall_cost_limit)
    }

    /// The factor on the time of an undecided move. The best one has taken `best_share` of the recent nodes, which is low
    /// when others are hard to refute.
    pub fn time_factor(&self, instability: f32, best_share: f32) -> f32 {
        const USUAL_SHARE: f32 = 0.6;
        let [base, per_change, limit, by_rivals] =
            [self.time_base, self.time_per_change, self.time_limit, self.time_by_rivals]
                .map(|it| it as f32 / 100.0);
        (base + per_change * instability).min(limit) * (1.0 + by_rivals * (USUAL_SHARE - best_share))
    }

    /// Half the width of the first aspiration window around a root move's last score.
    pub fn aspiration_reach(&self, last: RawScore) -> RawScore {
        self.aspiration + last.abs() / 8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(plies: Depth, margin: i32) -> NodeInfo {
        let margins = Margins { fall: margin, rise: margin };
        NodeInfo { depth: plies * PLY, node_type: NodeType::Cut, improving: false, margins, shortfall: 0 }
    }

    #[test]
    fn a_networks_futility_margin_grows_more_slowly_than_the_depth_but_without_end() {
        let parameters = Parameters::of(true);
        let margin = |plies| {
            let is_pruned = |&lead: &RawScore| parameters.futility_score(node(plies, 400), lead, 0).is_some();
            (0..EVAL_LIMIT).find(is_pruned).unwrap()
        };
        let [none, shallow, deep, deepest] = [0, 4, 12, 120].map(margin);
        assert!(none == 0 && shallow < deep && deep < 2 * shallow && deepest > 5 * deep);
    }

    #[test]
    fn wide_margins_stretch_a_networks_evaluation_and_narrow_ones_shrink_it() {
        let stretched = |has_network, estimate, margin| {
            let margins = Margins { fall: margin, rise: margin };
            Parameters::of(has_network).stretched(Appraisal { estimate, margins })
        };
        assert!((250..300).contains(&stretched(true, 300, 0)) && stretched(true, 300, 500) > 300);
        assert_eq!(stretched(true, -300, 500), -stretched(true, 300, 500));
        assert_eq!(stretched(false, 300, 0), 300);
    }

    #[test]
    fn a_move_costs_more_depth_where_the_evaluation_is_unlikely_to_rise() {
        let cost = |has_network, rise| Parameters::of(has_network).cost(node(8, rise), false, false, 20);
        assert!(cost(true, 50) > PLY && cost(true, 400) < PLY);
        assert_eq!([cost(true, 1000), cost(false, 0)], [cost(true, 500), PLY]);
    }

    #[test]
    fn a_move_gets_more_time_the_harder_its_rivals_are_to_refute() {
        let factor = |best_share| Parameters::of(true).time_factor(0.0, best_share);
        assert!(0.0 < factor(1.0) && factor(1.0) < factor(0.5) && factor(0.5) < factor(0.0));
    }
}
