//! A position as a board's linear weights see it, for fitting them.

use crate::bitboard::Square;

/// The features of a position and of its moves.
pub struct Features {
    /// Which of the board's sets of weights applies.
    pub kind: usize,
    /// The value of each feature of the evaluation.
    pub position: Vec<i32>,
    /// For each move worth trying, the numbers and the values of its policy's features.
    pub moves: Vec<(Square, Vec<(usize, i32)>)>,
}
