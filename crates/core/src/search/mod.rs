//! Playing: iterative deepening, alpha-beta, time management and the levels. `alpha_beta.rs` is the place to start.

mod algorithm;
mod alpha_beta;
mod history;
mod iterative_deepening;
mod level;
mod move_picker;
mod network_cache;
mod parameters;
mod perft;
mod raw_score;
mod root_moves;
mod selectivity;
mod shortlist;
mod textbook;
mod time_management;
mod tree;
mod vcf;

pub use algorithm::Algorithm;
pub use iterative_deepening::IterativeDeepening;
pub(crate) use iterative_deepening::TIME_FACTOR_OF_A_WIN;
pub(crate) use level::{Handicap, by_appeal};
pub use network_cache::NetworkCache;
#[cfg(feature = "tuning")]
pub(crate) use parameters::TUNABLES;
pub use perft::perft;
pub(crate) use perft::perft_by_move;
pub(crate) use raw_score::win_at;
pub(crate) use root_moves::first_order;
pub(crate) use time_management::time_limits;
pub use tree::{SearchNode, SearchTree, TreeRequest, TreeValue, ValueBound};
