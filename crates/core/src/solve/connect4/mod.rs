//! The Connect Four solver, for any board that fits in 128 bits. `null_window.rs` is the search.
//!
//! It follows Pons's solver, with bitboards, non-losing moves and null windows, and makes all children of a node at
//! once in vector lanes.

mod book;
mod branch;
mod cost;
mod credits;
mod deep_ordering;
mod deep_weights;
mod follow_up;
mod forecast;
mod geometry;
mod hints;
mod last_plies;
mod moves;
mod near_table;
mod node;
mod null_window;
mod odds;
mod ordering;
mod samples;
mod scores;
mod shared_tree;
mod solver;
mod stalling;
mod store;
#[cfg(test)]
mod tests;
mod transposition;
mod weights;

pub use book::{Book, BookBuilder, BookFileError, BookPart, BookPlan, Draft, read_book};
pub use cost::train_cost_network;
pub(crate) use geometry::is_connect4_solvable;
pub use samples::{SampleKind, ordering_samples};
pub use scores::score_samples;
pub(crate) use solver::{Connect4Prover, Connect4Solver};
