//! Squares, sets of them and their hashes: what the fast boards, the evaluation and the solvers are made of.

mod bits;
mod layout;
mod squares;
mod state;
mod zobrist;

pub(crate) use bits::NativeBitboard;
pub use bits::{Bitboard, WideBitboard};
pub(crate) use layout::Layout;
pub use squares::SquareSet;
pub(crate) use squares::{MAX_CELLS, SQUARES, Square, Squares, along, coordinates, share_a_line, square_of};
pub(crate) use state::GravityState;
pub(crate) use zobrist::{mix, mix_wide, position_key, stone_key};
