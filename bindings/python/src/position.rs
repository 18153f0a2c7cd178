//! Positions.

use inarow::{Game, Move, Notation, Outcome, Player};
use pyo3::prelude::*;

use crate::values::{PlainMove, move_index, parse_game, refusal};

#[pyclass(frozen, module = "inarow._native")]
pub struct Position(pub inarow::Position);

/// Reads the cells of one board, which NumPy gave as the bytes of floats.
pub fn read_cells(game: Game, bytes: &[u8], to_move: Option<Player>) -> Result<inarow::Position, String> {
    let cells: Vec<f64> = bytes.as_chunks().0.iter().map(|&cell| f64::from_ne_bytes(cell)).collect();
    inarow::Position::from_numbers(game, &cells, to_move).map_err(|error| error.to_string())
}

pub fn side_name(side: Player) -> &'static str {
    if side == Player::X { "x" } else { "o" }
}

pub fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(winner) => side_name(winner),
        Outcome::Draw => "draw",
    }
}

impl Position {
    fn plain(&self, moves: &[Move]) -> Vec<PlainMove> {
        moves.iter().map(|&played| PlainMove::new(self.0.game(), played)).collect()
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(game: &str) -> PyResult<Self> {
        Ok(Self(inarow::Position::new(parse_game(game)?)))
    }

    #[staticmethod]
    fn parse(game: &str, notation: &str, text: &str) -> PyResult<Self> {
        let notation: Notation = notation.parse().map_err(refusal)?;
        notation.read(parse_game(game)?, text.trim()).map(Self).map_err(refusal)
    }

    fn with_cells(&self, cells: &[u8], x_moves: Option<bool>) -> PyResult<Self> {
        let to_move = x_moves.map(|x_moves| if x_moves { Player::X } else { Player::O });
        read_cells(self.0.game(), cells, to_move).map(Self).map_err(refusal)
    }

    fn play(&self, words: Vec<String>) -> PyResult<Self> {
        let mut position = self.0.clone();
        for (word, number) in words.iter().zip(1..) {
            let place = if words.len() > 1 { format!("move {number}: ") } else { String::new() };
            let pushed = position.parse_move(word).and_then(|played| position.push(played));
            pushed.map_err(|error| refusal(format!("{place}{error}")))?;
        }
        Ok(Self(position))
    }

    /// The position before its moves.
    fn start(&self) -> Self {
        let mut start = self.0.clone();
        while start.undo().is_some() {}
        Self(start)
    }

    fn write(&self, notation: &str) -> PyResult<String> {
        notation.parse::<Notation>().and_then(|notation| notation.write(&self.0)).map_err(refusal)
    }

    fn move_index(&self, word: &str) -> PyResult<usize> {
        Ok(move_index(self.0.game(), self.0.parse_move(word).map_err(refusal)?))
    }

    fn game(&self) -> String {
        self.0.game().to_string()
    }

    fn shape(&self) -> (usize, usize) {
        (self.0.game().height(), self.0.game().width())
    }

    fn has_gravity(&self) -> bool {
        self.0.game().has_gravity()
    }

    fn to_move(&self) -> &'static str {
        side_name(self.0.to_move())
    }

    fn outcome(&self) -> Option<&'static str> {
        self.0.outcome().map(outcome_name)
    }

    fn moves(&self) -> Vec<PlainMove> {
        self.plain(self.0.history())
    }

    fn legal_moves(&self) -> Vec<PlainMove> {
        self.plain(&self.0.legal_moves())
    }

    /// Row by row from the top left.
    fn cells(&self) -> Vec<u8> {
        let number = |stone| if stone == Player::X { 1 } else { 2 };
        self.0.game().cells().map(|cell| self.0.stone(cell).map_or(0, number)).collect()
    }

    fn fen(&self) -> String {
        self.0.fen()
    }

    fn diagram(&self) -> String {
        self.0.to_string()
    }
}
