//! Pruning, reductions and extensions on large boards: the formulas. `parameters.rs` has their numbers.

use std::sync::LazyLock;

use super::parameters::{
    ASPIRATION, Depth, FOUR_REPLY_COST, FUTILITY_IF_IMPROVING, FUTILITY_PER_PLY, IIR_DEPTH, IIR_REDUCTION,
    LAG_BASE, LAG_PER_PLY, LOSING_MOVES_BASE, LOSING_MOVES_PER_PLY, MOVES_BASE, MOVES_PER_PLY, PLY,
    RAZOR_BASE, RAZOR_DEPTH, RAZOR_PER_PLY, REDUCTION_AT_CUT_NODES, REDUCTION_BY_LATENESS,
    REDUCTION_IF_WORSENING, REDUCTION_PER_E_FOLD, REDUCTION_SPARED_IN_PV, SINGULAR_DEPTH, SINGULAR_EXTENSION,
    SINGULAR_MARGIN_PER_PLY, THREAT_REPLY_COST, VCF_MARGIN,
};
use super::raw_score::RawScore;
use crate::eval::ScoredMove;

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
}

/// How late a move comes in its node.
#[derive(Clone, Copy)]
pub(super) struct Lateness {
    /// The number of moves before it.
    pub tried: i32,
    /// How far its policy is below the best one.
    pub lag: i32,
}

impl NodeInfo {
    /// Reverse futility pruning: how far above beta the static evaluation must be for the node to return at once.
    pub fn futility_margin(self) -> RawScore {
        FUTILITY_PER_PLY * self.depth / PLY - FUTILITY_IF_IMPROVING * RawScore::from(self.improving)
    }

    /// Razoring: whether a static evaluation so far below alpha leaves only a VCF to hope for.
    pub fn is_razored(self, shortfall: RawScore) -> bool {
        self.depth < RAZOR_DEPTH && shortfall > RAZOR_BASE + RAZOR_PER_PLY * self.depth / PLY
    }

    /// Late move pruning: once one move does not lose, this one and all after it rarely matter.
    pub fn is_late_move_pruned(self, late: Lateness) -> bool {
        let depth = self.depth.max(0) + if self.node_type == NodeType::Pv { 2 * PLY } else { 0 };
        let moves = (MOVES_BASE + MOVES_PER_PLY * depth / PLY) / if self.improving { 16 } else { 24 };
        late.tried >= moves || late.lag > LAG_BASE + LAG_PER_PLY * depth / PLY
    }

    /// Late move pruning while every move so far loses. More are tried, as the only defence may be an odd one.
    pub fn is_late_defence_pruned(self, late: Lateness) -> bool {
        late.tried >= LOSING_MOVES_BASE + LOSING_MOVES_PER_PLY * self.depth.max(0) / PLY
    }

    /// Late move reductions (LMR): a move that comes late, or that the policy dislikes, is first searched less deeply.
    pub fn late_move_reduction(self, late: Lateness) -> Depth {
        // `libm`, so that node counts are the same on every platform.
        static LOGS: LazyLock<[i32; 128]> =
            LazyLock::new(|| std::array::from_fn(|n| (32.0 * libm::log(n.max(1) as f64)) as i32));
        let log = |n: i32| LOGS[n.clamp(0, 127) as usize];
        let reduction = log(self.depth / PLY) * log(late.tried + 1) * REDUCTION_BY_LATENESS / (32 * 32)
            + late.lag * REDUCTION_PER_E_FOLD / ScoredMove::E_FOLD
            + if self.improving { 0 } else { REDUCTION_IF_WORSENING }
            + match self.node_type {
                NodeType::Pv => -REDUCTION_SPARED_IN_PV,
                NodeType::Cut => REDUCTION_AT_CUT_NODES,
                NodeType::All => 0,
            };
        reduction.min(self.depth - PLY - 1).max(0)
    }

    /// Internal iterative reduction (IIR). A deep PV or cut node with no table move was not important at the last
    /// depth, and its moves are badly ordered, so it gets less depth.
    pub fn with_internal_reduction(self) -> Self {
        let is_cheap = self.depth < IIR_DEPTH || self.node_type == NodeType::All;
        Self { depth: self.depth - if is_cheap { 0 } else { IIR_REDUCTION }, ..self }
    }

    /// Singular extension: the margin by which all other moves must trail the table's, and the extension that it
    /// then gets. `None` at shallow nodes, where the test costs more than it gains.
    pub fn singular_test(self, known_depth: Depth) -> Option<(RawScore, Depth)> {
        (self.depth >= SINGULAR_DEPTH && known_depth >= self.depth - 3 * PLY)
            .then_some((SINGULAR_MARGIN_PER_PLY * self.depth / PLY, SINGULAR_EXTENSION))
    }
}

/// The depth that a move takes up. Replies to a four or an open three are few, so they are extended.
pub(super) fn cost(is_only_move: bool, is_under_threat: bool) -> Depth {
    match () {
        () if is_only_move => FOUR_REPLY_COST,
        () if is_under_threat => THREAT_REPLY_COST,
        () => PLY,
    }
}

/// Whether a VCF is likely enough to look for, with the static evaluation so far below alpha.
pub(super) fn tries_vcf(shortfall: RawScore) -> bool {
    shortfall < VCF_MARGIN
}

/// Half the width of the first aspiration window around a root move's last score.
pub(super) fn aspiration(last: RawScore) -> RawScore {
    ASPIRATION + last.abs() / 8
}
