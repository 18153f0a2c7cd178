//! Which moves a wide board skips, or searches less or more deeply. Depths are in fractions of a ply.

use std::sync::LazyLock;

use crate::board::Choice;
use crate::search::points::Points;

pub(super) type Depth = i32;
pub(super) const PLY: Depth = 16;

const FUTILITY_PER_PLY: Points = 72;
const FUTILITY_IF_IMPROVING: Points = 17;
const RAZOR_BASE: Points = 22;
const RAZOR_PER_PLY: Points = 116;
const CHECKS_MARGIN: Points = 814;
const SINGULAR_MARGIN_PER_PLY: Points = 4;
const ASPIRATION: Points = 31;

const RAZOR_DEPTH: Depth = 22;
const REDUCTION_BY_LATENESS: Depth = 10;
const REDUCTION_PER_E_FOLD: Depth = 4;
const REDUCTION_AT_CUT_NODES: Depth = 29;
const REDUCTION_IF_WORSENING: Depth = 3;
const REDUCTION_SPARED_IN_PV: Depth = 16;
const UNHINTED_DEPTH: Depth = 64;
const UNHINTED_REDUCTION: Depth = 21;
const CHECK_REPLY_COST: Depth = 3;
const THREAT_REPLY_COST: Depth = 11;
const SINGULAR_DEPTH: Depth = 158;
const SINGULAR_EXTENSION: Depth = 16;

// In sixteenths of a move.
const MOVES_BASE: i32 = 40;
const MOVES_PER_PLY: i32 = 31;
// In whole moves.
const LAST_HOPES_BASE: i32 = 8;
const LAST_HOPES_PER_PLY: i32 = 2;
// In units of promise.
const LAG_BASE: i32 = 84;
const LAG_PER_PLY: i32 = 13;

/// Where in the tree a node is expected to stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expectation {
    Principal,
    Cutoff,
    NoCutoff,
}

/// What decides how hard a node looks at its moves.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub depth: Depth,
    pub expectation: Expectation,
    /// Whether the estimate is no worse than at the mover's last turn.
    pub improving: bool,
}

/// How a move compares with those before it.
#[derive(Clone, Copy)]
pub(super) struct Lateness {
    pub tried: i32,
    /// How far its promise is below the best one.
    pub lag: i32,
}

impl Outlook {
    /// How far above beta an estimate must be for a search to be thought pointless.
    pub fn futility_margin(self) -> Points {
        FUTILITY_PER_PLY * self.depth / PLY - FUTILITY_IF_IMPROVING * Points::from(self.improving)
    }

    /// Whether an estimate so far below alpha leaves only a win by checks to hope for.
    pub fn is_hopeless(self, shortfall: Points) -> bool {
        self.depth < RAZOR_DEPTH && shortfall > RAZOR_BASE + RAZOR_PER_PLY * self.depth / PLY
    }

    /// Whether to skip this move and all after it, when an earlier one holds.
    pub fn gives_up(self, late: Lateness) -> bool {
        let depth = self.depth.max(0) + if self.expectation == Expectation::Principal { 2 * PLY } else { 0 };
        let moves = (MOVES_BASE + MOVES_PER_PLY * depth / PLY) / if self.improving { 16 } else { 24 };
        late.tried >= moves || late.lag > LAG_BASE + LAG_PER_PLY * depth / PLY
    }

    /// The same, when all earlier moves lose.
    pub fn despairs(self, late: Lateness) -> bool {
        late.tried >= LAST_HOPES_BASE + LAST_HOPES_PER_PLY * self.depth.max(0) / PLY
    }

    /// How much less deeply to search a move at first.
    pub fn reduction(self, late: Lateness) -> Depth {
        // `libm`, so that node counts are the same on every platform.
        static LOGS: LazyLock<[i32; 128]> =
            LazyLock::new(|| std::array::from_fn(|n| (32.0 * libm::log(n.max(1) as f64)) as i32));
        let log = |n: i32| LOGS[n.clamp(0, 127) as usize];
        let reduction = log(self.depth / PLY) * log(late.tried + 1) * REDUCTION_BY_LATENESS / (32 * 32)
            + late.lag * REDUCTION_PER_E_FOLD / Choice::E_FOLD
            + if self.improving { 0 } else { REDUCTION_IF_WORSENING }
            + match self.expectation {
                Expectation::Principal => -REDUCTION_SPARED_IN_PV,
                Expectation::Cutoff => REDUCTION_AT_CUT_NODES,
                Expectation::NoCutoff => 0,
            };
        reduction.min(self.depth - PLY - 1).max(0)
    }

    /// A node that should have had a move in the table, and has none, was thought unimportant last time.
    pub fn without_hint(self) -> Self {
        let is_cheap = self.depth < UNHINTED_DEPTH || self.expectation == Expectation::NoCutoff;
        Self { depth: self.depth - if is_cheap { 0 } else { UNHINTED_REDUCTION }, ..self }
    }

    /// How far below the table's move all others must stay for it to be searched more deeply, and how much
    /// more. `None` where that is not worth finding out.
    pub fn singular_test(self, known_depth: Depth) -> Option<(Points, Depth)> {
        (self.depth >= SINGULAR_DEPTH && known_depth >= self.depth - 3 * PLY)
            .then_some((SINGULAR_MARGIN_PER_PLY * self.depth / PLY, SINGULAR_EXTENSION))
    }
}

/// The depth that a move takes up. Replies to threats are few, so they come cheap.
pub(super) fn cost(is_only_move: bool, is_under_threat: bool) -> Depth {
    match () {
        () if is_only_move => CHECK_REPLY_COST,
        () if is_under_threat => THREAT_REPLY_COST,
        () => PLY,
    }
}

/// Whether a win by checks is likely enough to look for, with an estimate so far below alpha.
pub(super) fn tries_checks(shortfall: Points) -> bool {
    shortfall < CHECKS_MARGIN
}

/// How far from its last score the first search of a root move reaches.
pub(super) fn aspiration(last: Points) -> Points {
    ASPIRATION + last.abs() / 8
}
