//! Static evaluation and policy: the network, and the fitted weights of the games that have none.

mod gravity;
mod line_count;
mod network;
mod patterns;
mod units;

pub(crate) use gravity::{GravityEval, Prospects};
pub(crate) use line_count::{leaf_value, lines_through};
pub(crate) use network::{Accumulator, REACH, Stretch};
pub use network::{Network, NetworkError, NetworkSample};
pub(crate) use patterns::{
    CLASS_COUNT, PATTERN_FEATURES, PatternWeights, SHAPE_COUNT, evaluate_patterns, pattern_features,
};
pub use units::{Appraisal, EVAL_LIMIT, Margins, MoveList, ScoredMove};
pub(crate) use units::{best_index, take_best};
