//! The network (NNUE) that gives five in a row its static evaluation and its policy.
//!
//! The nine cells of a line around a point pick a row of 64 small weights. A cell adds the rows of its four lines and
//! clips at zero, which lets it see threats that cross. The sum over all cells goes through two small layers to give
//! the evaluation. Those also give the weights by which a cell's own numbers rate a move there.

mod accumulator;
mod built_in;
mod file;
mod head;
mod rows;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use accumulator::Accumulator;
pub(crate) use file::read_network;
#[cfg(any(test, feature = "training"))]
pub(crate) use rows::row_of;
pub(crate) use rows::{REACH, Stretch};
pub(crate) use weights::Network;
