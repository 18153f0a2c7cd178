//! A grid as its weights see it, for fitting them.

use super::Grid;
use crate::bitboard::Square;
use crate::board::traits::Board;
use crate::eval::{MoveList, pattern_features};

impl Grid {
    /// 16 bytes for the position, from [`Grid::classes_present`], and then 16 for each empty cell: 2 if it is `best`,
    /// 1 if it is another choice, else 0; a spare byte; seven features for the mover; seven for the other.
    pub fn describe(&self, best: Option<Square>) -> Vec<u8> {
        let mut moves = MoveList::new();
        self.generate(&mut moves);
        let mut bytes = self.classes_present().map(u8::from).to_vec();
        for square in self.empty.iter() {
            let is_choice = moves.iter().any(|scored| scored.square == square);
            bytes.extend([u8::from(is_choice) << u8::from(Some(square) == best), 0]);
            for side in [self.side, self.side ^ 1] {
                let cell = pattern_features(
                    self.shapes(side, square).sorted().map(|shape| shape as usize),
                    self.pattern(side, square).class as usize,
                );
                bytes.extend(cell.map(|index| index as u8));
            }
        }
        bytes
    }
}
