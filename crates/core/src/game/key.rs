//! Numbers that identify positions, for sets, caches and data sets.

use super::position::Position;

impl Position {
    /// A number for the stones and the side to move, whatever moves led there. It is the same in every run and on
    /// every machine.
    ///
    /// Compare keys only within one game. On boards of up to 80 cells, different positions have different keys. On
    /// larger ones the key is a 128-bit hash.
    pub fn key(&self) -> u128 {
        self.key_under(0)
    }

    /// As [`Position::key`], but shared by a position and its reflections and rotations.
    ///
    /// ```
    /// use inarow::{Game, Notation};
    ///
    /// let left = Notation::Moves.read(Game::CONNECT4, "0 1")?;
    /// let right = Notation::Moves.read(Game::CONNECT4, "6 5")?;
    /// assert!(left.key() != right.key() && left.canonical_key() == right.canonical_key());
    /// # Ok::<(), inarow::NotationError>(())
    /// ```
    pub fn canonical_key(&self) -> u128 {
        self.game().symmetries().map(|symmetry| self.key_under(symmetry)).fold(u128::MAX, u128::min)
    }

    /// The cells are the digits of a number. Base 3 is exact while it fits; a large odd base makes a polynomial hash.
    fn key_under(&self, symmetry: u8) -> u128 {
        const MOST_EXACT_CELLS: usize = 80;
        const HASH_BASE: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let game = self.game();
        let base = if game.area() <= MOST_EXACT_CELLS { 3 } else { HASH_BASE };
        let digit = |cell| self.stone(game.image(symmetry, cell)).map_or(0, |player| 1 + player as u128);
        game.cells()
            .fold(self.to_move() as u128, |key, cell| key.wrapping_mul(base).wrapping_add(digit(cell)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use crate::game::testing::{position, random_games};

    #[test]
    fn keys_are_equal_just_when_boards_are() {
        for game in ["tictactoe", "connect4", "gomoku 10x8", "renju"] {
            let mut fens = HashMap::new();
            for position in random_games(game, 8) {
                assert_eq!(*fens.entry(position.key()).or_insert(position.fen()), position.fen());
            }
            assert_eq!(fens.values().collect::<HashSet<_>>().len(), fens.len());
        }
    }

    #[test]
    fn canonical_keys_count_the_published_positions_up_to_symmetry() {
        for (game, expected) in [("tictactoe", [3, 12, 38]), ("connect4", [4, 25, 121])] {
            let mut ply = vec![position(game, "")];
            for count in expected {
                let children = ply
                    .iter()
                    .flat_map(|from| from.legal_moves().into_iter().map(|played| from.play(played)));
                ply = children.map(Result::unwrap).collect();
                assert_eq!(
                    ply.iter().map(|position| position.canonical_key()).collect::<HashSet<_>>().len(),
                    count
                );
            }
        }
    }
}
