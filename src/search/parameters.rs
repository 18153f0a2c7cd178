//! The search's tunable numbers. SPSA set them, for all large boards; `selectivity.rs` has the formulas.

use super::raw_score::RawScore;

/// A depth, in fractions of a ply.
pub(super) type Depth = i32;
pub(super) const PLY: Depth = 16;

// Reverse futility pruning.
pub(super) const FUTILITY_PER_PLY: RawScore = 72;
pub(super) const FUTILITY_IF_IMPROVING: RawScore = 17;

// Razoring, and the VCF search that it drops into.
pub(super) const RAZOR_DEPTH: Depth = 22;
pub(super) const RAZOR_BASE: RawScore = 22;
pub(super) const RAZOR_PER_PLY: RawScore = 116;
pub(super) const VCF_MARGIN: RawScore = 814;

// Late move pruning: by the move count in sixteenths, by the policy, and by the count while every move loses.
pub(super) const MOVES_BASE: i32 = 40;
pub(super) const MOVES_PER_PLY: i32 = 31;
pub(super) const LAG_BASE: i32 = 84;
pub(super) const LAG_PER_PLY: i32 = 13;
pub(super) const LOSING_MOVES_BASE: i32 = 8;
pub(super) const LOSING_MOVES_PER_PLY: i32 = 2;

// Late move reductions.
pub(super) const REDUCTION_BY_LATENESS: Depth = 10;
pub(super) const REDUCTION_PER_E_FOLD: Depth = 4;
pub(super) const REDUCTION_AT_CUT_NODES: Depth = 29;
pub(super) const REDUCTION_IF_WORSENING: Depth = 3;
pub(super) const REDUCTION_SPARED_IN_PV: Depth = 16;

// Internal iterative reduction.
pub(super) const IIR_DEPTH: Depth = 64;
pub(super) const IIR_REDUCTION: Depth = 21;

// Extensions: the depth that a reply to a four or to an open three takes up, and singular extensions.
pub(super) const FOUR_REPLY_COST: Depth = 3;
pub(super) const THREAT_REPLY_COST: Depth = 11;
pub(super) const SINGULAR_DEPTH: Depth = 158;
pub(super) const SINGULAR_MARGIN_PER_PLY: RawScore = 4;
pub(super) const SINGULAR_EXTENSION: Depth = 16;

// Aspiration windows.
pub(super) const ASPIRATION: RawScore = 31;
