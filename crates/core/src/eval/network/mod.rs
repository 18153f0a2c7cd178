//! The network (NNUE) that gives five in a row its static evaluation and its policy.
//!
//! Each of the four lines through an empty cell picks a row of small weights. The cell adds its rows and clips at zero,
//! which lets it see threats that cross. It also sends a message to each of its lines, and a line adds its messages and
//! clips again, which lets it see cells that can work together. The sums over all cells and all lines, and the peaks
//! over the lines, go through two small layers to give the evaluation. A move is rated by its cell's numbers and
//! those of its four lines.

mod accumulator;
mod arms;
mod cells;
mod head;
mod load;
mod sample;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use accumulator::Accumulator;
pub(crate) use arms::Stretch;
pub use inarow_network::NetworkError;
pub(crate) use inarow_network::rows::REACH;
pub use sample::NetworkSample;
pub use weights::Network;
