//! Positions. NumPy is imported only where it is needed, so that the command starts without it.

use std::collections::BTreeMap;

use inarow::{
    Chances, Diagram, Explanation, Game, Move, MoveError, Notation, NotationError, Player, Reasons, Score,
    Threat,
};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyTuple};

use crate::values::{
    Object, PlainMove, instance, move_index, outcome_name, parse, plain_move, plain_moves, python_chances,
    refusal, side, side_name,
};

/// A board of some game, with the moves that led to it. It never changes.
///
/// `game` is spelt as in the protocol: `"connect4"`, `"connect4 8x7"`, `"tictactoe 4x4 k 3"`, `"gomoku"`, `"renju"`.
/// Two positions are equal if they have the same game, stones and side to move, whatever the order of moves.
#[pyclass(frozen, module = "inarow")]
pub struct Position(pub inarow::Position);

/// Reads the cells of one board, which NumPy gave as the bytes of floats.
pub fn read_cells(game: Game, bytes: &[u8], to_move: Option<Player>) -> Result<Position, NotationError> {
    let cells: Vec<f64> = bytes.as_chunks().0.iter().map(|&cell| f64::from_ne_bytes(cell)).collect();
    inarow::Position::from_numbers(game, &cells, to_move).map(Position)
}

/// Reads a legal move, from its spelling or from any kind of integer, which is its index in `Labels`.
pub fn read_move(
    position: &inarow::Position,
    played: &Bound<'_, PyAny>,
) -> PyResult<Result<Move, MoveError>> {
    let word = played.extract().or_else(|_| played.extract::<i128>().map(|index| index.to_string()))?;
    let index = played.extract().ok().filter(|_| !position.game().has_gravity());
    Ok(match index.and_then(|index| position.game().cells().nth(index)) {
        Some(cell) => position.place_on(cell),
        None => position.parse_move(&word),
    })
}

#[pymethods]
impl Position {
    /// The name of the opening, if this is a game of Renju that began with one of the 26.
    #[getter]
    fn opening_name(&self) -> Option<String> {
        self.0.opening_name().map(|name| name.to_string())
    }

    /// The winning chances of the side to move, given its `Score` here.
    fn chances(&self, py: Python<'_>, score: &Bound<'_, PyAny>) -> Object {
        python_chances(py, Chances::of(parse::<Score>(&score.str()?.to_cow()?)?.value, &self.0))
    }

    #[new]
    #[pyo3(signature = (game="connect4", moves=None))]
    fn new(game: &str, moves: Option<Bound<'_, PyAny>>) -> PyResult<Self> {
        let empty = Self(inarow::Position::new(parse(game)?));
        let Some(moves) = moves else { return Ok(empty) };
        match moves.extract().map(str::trim) {
            Ok("") => Ok(empty),
            Ok(text) => Self::parse(text, game, "moves"),
            Err(_) => empty.play(moves.try_iter()?.collect::<PyResult<_>>()?),
        }
    }

    /// Reads a board of shape (height, width), or flat: the top row first, 0 for empty, 1 for X, 2 or -1 for O.
    ///
    /// Unless `to_move` says, X moves at equal counts, else the side with fewer stones. In Renju 1 must be Black.
    #[staticmethod]
    #[pyo3(signature = (board, game="connect4", to_move=None))]
    fn from_array(board: &Bound<'_, PyAny>, game: &str, to_move: Option<&str>) -> PyResult<Self> {
        let (game, module): (Game, _) = (parse(game)?, board.py().import("inarow._position")?);
        let cells = module.call_method1("cell_bytes", ([board], (game.height(), game.width())))?;
        read_cells(game, cells.extract()?, side("to_move", to_move)?).map_err(refusal)
    }

    /// Reads a line as `inarow solve` does: in `moves`, `pons`, `digits`, `pos`, `fen`, `kaggle` or `uciml`.
    #[staticmethod]
    #[pyo3(signature = (text, game="connect4", notation="moves"))]
    fn parse(text: &str, game: &str, notation: &str) -> PyResult<Self> {
        parse::<Notation>(notation)?.read(parse(game)?, text.trim()).map(Self).map_err(refusal)
    }

    /// The position in one of the notations of `parse`.
    #[pyo3(signature = (notation="moves"))]
    fn format(&self, notation: &str) -> PyResult<String> {
        parse::<Notation>(notation)?.write(&self.0).map_err(refusal)
    }

    /// The board, with the top row first, 0 for empty, 1 for X and 2 for O.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let number = |cell| self.0.stone(cell).map_or(0, |side| side as u8 + 1);
        let cells = PyByteArray::new(py, &self.0.game().cells().map(number).collect::<Vec<_>>());
        py.import("numpy")?.call_method1("ndarray", (self.shape(), "int8", cells))
    }

    /// The position after these moves, or their indices in `Labels`. An illegal one raises `ValueError`.
    #[pyo3(signature = (*moves))]
    fn play(&self, moves: Vec<Bound<'_, PyAny>>) -> PyResult<Self> {
        let mut position = self.0.clone();
        for (played, number) in moves.iter().zip(1..) {
            let place = if moves.len() > 1 { format!("move {number}: ") } else { String::new() };
            let pushed = read_move(&position, played)?.and_then(|played| position.push(played));
            pushed.map_err(|error| refusal(format!("{place}{error}")))?;
        }
        Ok(Self(position))
    }

    /// The place of a legal move in `Labels`: its column with gravity, else its cell, counted from the top left.
    fn move_index(&self, r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
        let played = Some(read_move(&self.0, r#move)?.map_err(refusal)?).filter(|played| !played.is_pass());
        Ok(move_index(self.0.game(), played.ok_or_else(|| refusal("a pass has no index"))?))
    }

    /// The legal move that has this index in `Labels`.
    fn move_at(&self, index: &Bound<'_, PyAny>) -> PyResult<PlainMove> {
        read_move(&self.0, index)?.map(plain_move).map_err(refusal)
    }

    /// What a move does, as the rest of a sentence: `"blocks a four and makes an open three"`. Empty for a quiet move.
    fn explain(&self, r#move: &Bound<'_, PyAny>) -> PyResult<String> {
        Ok(Explanation::of(&self.0, read_move(&self.0, r#move)?.map_err(refusal)?).to_string())
    }

    /// What each side could do with one stone, as `query threats` lists it.
    fn threats(&self, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        let threat = |Threat { side, cell, tactic }| -> Object {
            instance!(py => Threat { side: side_name(side), cell: cell.to_string(), tactic: tactic.to_string() })
        };
        Reasons::of(&self.0).threats.into_iter().map(threat).collect()
    }

    /// The same game with left and right exchanged, moves included.
    fn mirror(&self) -> Self {
        Self(self.0.mirrored())
    }

    /// The same game turned clockwise by so many quarters. A board that does not turn onto itself raises `ValueError`.
    #[pyo3(signature = (quarters=1))]
    fn rotate(&self, quarters: i32) -> PyResult<Self> {
        let cause = || refusal(format!("the board of {} does not turn onto itself so", self.0.game()));
        self.0.rotated(quarters).map(Self).ok_or_else(cause)
    }

    /// Its image under each symmetry of the board, itself first: two with gravity, else four, or eight on a square.
    fn symmetries(&self) -> Vec<Self> {
        self.0.images().into_iter().map(Self).collect()
    }

    /// A number for the stones and the side to move, the same in every run. Above 80 cells it is a 128-bit hash.
    #[getter]
    fn key(&self) -> u128 {
        self.0.key()
    }

    /// As `key`, but shared by all of `symmetries()`.
    #[getter]
    fn canonical_key(&self) -> u128 {
        self.0.canonical_key()
    }

    /// The picture of `inarow diagram`. The last `numbers` moves are numbered, and with `None` all.
    ///
    /// `marks` gives cells such as `"h8"` a short label, or with `""` a ring.
    #[pyo3(signature = (numbers=None, marks=None))]
    fn to_svg(&self, numbers: Option<usize>, marks: Option<BTreeMap<String, String>>) -> PyResult<String> {
        let mut diagram = Diagram { numbered: numbers.unwrap_or(usize::MAX), ..Diagram::new(self.0.clone()) };
        marks.iter().flatten().try_for_each(|(place, label)| diagram.mark(place, label)).map_err(refusal)?;
        Ok(diagram.to_string())
    }

    /// The game's full spelling.
    #[getter]
    fn game(&self) -> String {
        self.0.game().to_string()
    }

    /// The height and width of the board.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.game().height(), self.0.game().width())
    }

    /// The moves that were played. A position from an array or a FEN starts with none.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, plain_moves(self.0.history()))
    }

    /// Empty once the game is over. Renju's forbidden points are left out.
    #[getter]
    fn legal_moves(&self) -> Vec<PlainMove> {
        plain_moves(&self.0.legal_moves())
    }

    /// `"x"`, who moves first, or `"o"`.
    #[getter]
    fn to_move(&self) -> &'static str {
        side_name(self.0.to_move())
    }

    /// The winner or `"draw"`, or `None` while the game goes on.
    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.0.outcome().map(outcome_name)
    }

    /// The rows from the top, and the side to move.
    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    fn __eq__(&self, other: &Self) -> bool {
        // A forbidden move ends a game of Renju in a way that the stones do not show.
        (self.0.game(), self.fen(), self.0.outcome()) == (other.0.game(), other.fen(), other.0.outcome())
    }

    fn __hash__(&self) -> u64 {
        (self.0.key() ^ self.0.key() >> 64) as u64
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let replay = py.import("inarow._position")?.getattr("_replay")?;
        Ok((replay, (self.game(), self.0.start().fen(), self.moves(py)?)))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(match self.0.start().fen() == inarow::Position::new(self.0.game()).fen() {
            true => format!("Position('{}', {})", self.game(), self.moves(py)?.to_list()),
            false => format!("Position.parse('{}', '{}', 'fen')", self.fen(), self.game()),
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.to_svg(None, None)
    }
}
