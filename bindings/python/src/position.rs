//! Positions.

use inarow::{Game, Notation, NotationError, Player};
use pyo3::prelude::*;

use crate::values::{PlainMove, move_index, outcome_name, parse, plain_moves, refusal, side, side_name};

#[pyclass(frozen, module = "inarow._native")]
pub struct Position(pub inarow::Position);

/// Reads the cells of one board, which NumPy gave as the bytes of floats.
pub fn read_cells(
    game: Game,
    bytes: &[u8],
    to_move: Option<Player>,
) -> Result<inarow::Position, NotationError> {
    let cells: Vec<f64> = bytes.as_chunks().0.iter().map(|&cell| f64::from_ne_bytes(cell)).collect();
    inarow::Position::from_numbers(game, &cells, to_move)
}

#[pymethods]
impl Position {
    #[new]
    fn new(game: &str) -> PyResult<Self> {
        Ok(Self(inarow::Position::new(parse(game)?)))
    }

    #[staticmethod]
    fn parse(game: &str, notation: &str, text: &str) -> PyResult<Self> {
        parse::<Notation>(notation)?.read(parse(game)?, text.trim()).map(Self).map_err(refusal)
    }

    fn with_cells(&self, cells: &[u8], to_move: Option<&str>) -> PyResult<Self> {
        read_cells(self.0.game(), cells, side("to_move", to_move)?).map(Self).map_err(refusal)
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

    /// The FEN before its moves.
    fn start(&self) -> String {
        self.0.start().fen()
    }

    fn write(&self, notation: &str) -> PyResult<String> {
        parse::<Notation>(notation)?.write(&self.0).map_err(refusal)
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
        plain_moves(self.0.history())
    }

    fn legal_moves(&self) -> Vec<PlainMove> {
        plain_moves(&self.0.legal_moves())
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
