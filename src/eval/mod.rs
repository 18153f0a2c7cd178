//! Static evaluation and policy: the network, and the fitted weights of the games that have none.

mod gravity;
mod line_count;
mod network;
mod patterns;
mod units;

pub(crate) use gravity::{GravityEval, Prospects};
pub(crate) use line_count::{leaf_value, lines_through};
pub(crate) use network::{Accumulator, Network, REACH, Stretch, read_network};
#[cfg(any(test, feature = "training"))]
pub(crate) use patterns::pattern_features;
pub(crate) use patterns::{CLASS_COUNT, PatternWeights, SHAPE_COUNT, evaluate_patterns};
pub(crate) use units::{Appraisal, EVAL_LIMIT, Margins, MoveList, ScoredMove, best_index, take_best};
