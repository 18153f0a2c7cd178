//! Writing a position in each notation.

use super::boards::{KAGGLE, UCIML, by_column};
use super::position::Notation;
use crate::game::{NotationError, Position, Result, spaced};

impl Notation {
    /// `position` as [`Notation::read`] reads it. The notations that list moves need a game that began on the empty
    /// board, and digits need a column's number to be one digit.
    pub fn write(self, position: &Position) -> Result<String> {
        let game = position.game();
        let symbol = |symbols: [&'static str; 3], cell| {
            symbols[position.stone(cell).map_or(0, |player| 1 + player as usize)]
        };
        let moves = position.history().iter();
        let first_digit = usize::from(self == Self::Pons);
        let refuse =
            |cause: &str| Err(NotationError(format!("{self} cannot spell this position: {cause}; fen can")));
        let text = match self {
            Self::Fen => position.fen(),
            Self::Kaggle => {
                let cells: Vec<_> = game.cells().map(|cell| symbol(KAGGLE, cell)).collect();
                format!(r#"{{"board": [{}], "mark": {}}}"#, cells.join(", "), 1 + position.to_move() as usize)
            }
            Self::Uciml if (position.stone_count() + position.to_move() as usize) % 2 == 1 => {
                return refuse("it does not name the side to move");
            }
            Self::Uciml => by_column(game).map(|cell| symbol(UCIML, cell)).collect::<Vec<_>>().join(","),
            _ if position.is_set_up() => return refuse("its game did not begin on the empty board"),
            Self::Moves => spaced(moves),
            Self::Pos => moves.map(|played| played.cell().to_string()).collect(),
            _ if !game.has_gravity() => {
                return refuse("digits name columns, which needs a game with gravity");
            }
            _ if game.width() + first_digit > 10 => return refuse("the board has too many columns"),
            Self::Pons | Self::Digits => {
                moves.map(|played| (played.cell().column() + first_digit).to_string()).collect()
            }
        };
        Ok(if text.is_empty() { "-".into() } else { text })
    }
}
