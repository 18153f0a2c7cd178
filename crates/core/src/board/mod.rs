//! Fast boards behind one trait: bitboards for gravity, a grid of line patterns for free placement.

mod dispatch;
mod features;
mod gravity;
mod grid;
#[cfg(test)]
mod tests;
mod traits;

pub(crate) use dispatch::prepare;
pub use dispatch::with_board;
pub use features::Features;
pub use gravity::GravityBoard;
pub(crate) use grid::FourBoard;
pub use grid::{Grid, line_shapes};
pub use traits::{Board, Omitted, Verdict, is_large};
