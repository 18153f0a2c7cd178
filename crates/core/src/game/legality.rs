//! Reading a move, and checking it against a position.

use super::cell::Cell;
use super::moves::{Move, MoveError};
use super::position::Position;
use super::words::{decimal, excerpt};

impl Position {
    /// Reads a move that can be played here: `3`, `d`, `d1` or `P@d1` with gravity; `b2` or `P@b2` without; `pass`
    /// in Renju.
    pub fn parse_move(&self, word: &str) -> Result<Move, MoveError> {
        let game = self.game();
        let name = word.strip_prefix("P@").or_else(|| word.strip_prefix("p@")).unwrap_or(word);
        if name.eq_ignore_ascii_case("pass") {
            return self.place_on(Cell::NOWHERE);
        }
        let place = match decimal(name) {
            // `01` is far more likely two moves run together than column 1.
            Some(_) if name.len() > 1 && name.starts_with('0') => None,
            Some(column) => Some((column, None)),
            None => Cell::split_name(name),
        };
        match place {
            Some((column, None)) if game.has_gravity() && column < game.width() => self.drop_in(column),
            Some((column, Some(rank))) => {
                let cell = rank.checked_sub(1).and_then(|row| game.cell(column, row));
                self.place_on(cell.ok_or_else(|| self.no_such_cell(word))?)
            }
            _ if game.has_gravity() => Err(MoveError::NoSuchColumn(excerpt(word), game.width() - 1)),
            _ => Err(self.no_such_cell(word)),
        }
    }

    /// The move to the lowest empty cell of `column`, counted from 0. Without gravity it is an ordinary move to that
    /// cell.
    #[inline]
    pub fn drop_in(&self, column: usize) -> Result<Move, MoveError> {
        let game = self.game();
        if column >= game.width() {
            return Err(MoveError::NoSuchColumn(column.to_string(), game.width() - 1));
        }
        match self.lowest_empty(column) {
            _ if self.outcome().is_some() => Err(MoveError::GameOver),
            Some(cell) => Ok(Move::new(game, cell)),
            None => Err(MoveError::FullColumn(column)),
        }
    }

    /// The move to `cell`, if it can be played. A forbidden move of Renju can be, and loses.
    #[inline]
    pub fn place_on(&self, cell: Cell) -> Result<Move, MoveError> {
        let game = self.game();
        if game.cell(cell.column(), cell.row()).is_none() {
            self.off_the_board(cell)
        } else if self.outcome().is_some() {
            Err(MoveError::GameOver)
        } else if self.stone(cell).is_some() {
            Err(MoveError::Occupied(cell))
        } else if self.floats(cell) {
            Err(MoveError::Floating(cell))
        } else {
            Ok(Move::new(game, cell))
        }
    }

    #[cold]
    fn off_the_board(&self, cell: Cell) -> Result<Move, MoveError> {
        match cell {
            Cell::NOWHERE if self.can_pass() => Ok(Move::PASS),
            Cell::NOWHERE if self.game().has_fouls() => Err(MoveError::GameOver),
            Cell::NOWHERE => Err(MoveError::NoPassing),
            _ => Err(self.no_such_cell(&cell.to_string())),
        }
    }

    #[cold]
    fn no_such_cell(&self, word: &str) -> MoveError {
        let game = self.game();
        let corner = game.cell(game.width() - 1, game.height() - 1).expect("a board has a top right corner");
        MoveError::NoSuchCell(excerpt(word), corner)
    }
}

#[cfg(test)]
mod tests {
    use crate::game::testing::position;

    #[test]
    fn every_spelling_of_a_drop_is_the_same_move() {
        let start = position("connect4", "3");
        for word in ["3", "d", "D", "d2", "P@d2", "p@D2"] {
            let played = start.parse_move(word).unwrap();
            assert_eq!((played.to_string(), played.cell().to_string()), ("3".into(), "d2".into()));
        }
    }

    #[test]
    fn refusals_give_the_cause() {
        let columns = position("connect4", "0 0 0 0 0 0");
        let cells = position("tictactoe", "b2");
        for (start, word, cause) in [
            (&columns, "0", "column 0 is full"),
            (&columns, "7", "0..6"),
            (&columns, "-1", "0..6"),
            (&columns, "01", "spaces between"),
            (&columns, "4453", "spaces between"),
            (&columns, "d2", "cell below is empty"),
            (&cells, "b2", "occupied"),
            (&cells, "d1", "a1 to c3"),
            (&cells, "a0", "a1 to c3"),
            (&cells, "1", "a1 to c3"),
            (&cells, "é", "a1 to c3"),
        ] {
            let message = start.parse_move(word).unwrap_err().to_string();
            assert!(message.contains(cause), "{word}: {message}");
        }
    }
}
