//! The static evaluation and the policy of free placement where there is no network: linear models over the pairs of
//! line shapes that cross at each empty cell.

mod features;
mod weights;

pub(crate) use features::{
    CLASS_COUNT, PATTERN_FEATURES, PatternWeights, SHAPE_COUNT, evaluate_patterns, pattern_features,
};
