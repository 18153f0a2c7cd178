//! The static evaluation and the policy of games with gravity: linear models over threats and open lines.

mod features;
mod weights;

pub(crate) use features::{GravityEval, Prospects};
