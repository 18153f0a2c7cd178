//! A gravity board as its weights see it, for fitting them.

use super::{GravityBoard, Word};
use crate::board::{Board, Choices};
use crate::game::Move;

impl<W: Word> GravityBoard<W> {
    /// Its kind, its number of choices and its features; then for each choice whether it is `best`, and its features.
    pub(crate) fn describe(&self, best: Option<Move>) -> Vec<i32> {
        let mut choices = Choices::new();
        self.choices(&mut choices);
        let mut numbers = vec![self.kind() as i32, choices.len() as i32];
        numbers.extend(self.position_features());
        for spot in choices.iter().map(|choice| choice.spot) {
            numbers.push((Some(self.to_move(spot)) == best).into());
            numbers.extend(self.move_features(spot));
        }
        numbers
    }
}
