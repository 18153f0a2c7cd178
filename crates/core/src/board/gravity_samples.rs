//! A gravity board as its weights see it, for fitting them.

use super::gravity::GravityBoard;
use super::traits::Board;
use crate::bitboard::Bitboard;
use crate::eval::MoveList;
use crate::game::Move;

impl<W: Bitboard> GravityBoard<W> {
    /// Its kind, its number of moves and its features; then for each scored whether it is `best`, and its features.
    pub fn describe(&self, best: Option<Move>) -> Vec<i32> {
        let mut moves = MoveList::new();
        self.generate(&mut moves);
        let mut numbers = vec![self.evaluator().kind() as i32, moves.len() as i32];
        numbers.extend(self.evaluator().position_features());
        for square in moves.iter().map(|scored| scored.square) {
            numbers.push((Some(self.to_move(square)) == best).into());
            numbers.extend(self.evaluator().move_features(square));
        }
        numbers
    }
}
