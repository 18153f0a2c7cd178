//! Many positions in, and a table of numbers out.

use std::collections::BTreeMap;

use inarow::{Game, Solution, Unsolved};
use pyo3::prelude::*;

use crate::position::{Position, read_cells};
use crate::values::{move_index, parse, refusal, result_of};

/// Stands where there is no value.
pub const UNKNOWN: i16 = i16::MIN;

/// The boards of one call.
#[pyclass(module = "inarow._native")]
pub struct Batch {
    game: Game,
    /// The good boards.
    pub positions: Vec<inarow::Position>,
    /// The fault of each bad one, by its index among all.
    #[pyo3(get)]
    pub errors: BTreeMap<usize, String>,
}

#[pymethods]
impl Batch {
    /// Each of `items` is a position, the cells of some boards as `cell_bytes` gives them, or the fault of a bad board.
    /// With `is_strict`, a bad board raises.
    #[new]
    fn new(py: Python<'_>, game: &str, items: &Bound<'_, PyAny>, is_strict: bool) -> PyResult<Self> {
        let game: Game = parse(game)?;
        let mut batch = Self { game, positions: Vec::new(), errors: BTreeMap::new() };
        for item in items.try_iter()? {
            let item = item?;
            if let Ok(cells) = item.extract::<&[u8]>() {
                let read = |board| read_cells(game, board, None).map_err(|fault| fault.to_string());
                let boards = cells.chunks(game.area() * size_of::<f64>());
                py.detach(|| boards.for_each(|board| batch.add(read(board).map(|read| read.0))));
            } else {
                batch.add(item.cast::<Position>().map(|it| it.get().0.clone()).map_err(|_| item.to_string()));
            }
            if let Some((index, fault)) = batch.errors.first_key_value().filter(|_| is_strict) {
                return Err(refusal(format!("board {index}: {fault}")));
            }
        }
        Ok(batch)
    }
}

impl Batch {
    fn add(&mut self, board: Result<inarow::Position, String>) {
        let fault = match board {
            Ok(position) if position.game() == self.game => return self.positions.push(position),
            Ok(position) => Unsolved::OtherGame(position.game(), self.game).to_string(),
            Err(fault) => fault,
        };
        self.errors.insert(self.count(), fault);
    }

    pub fn count(&self) -> usize {
        self.positions.len() + self.errors.len()
    }

    /// A row for each board: value, mate, Pons's score and the best move; then the values of so many `moves`, and
    /// their Pons's scores.
    pub fn table(&self, answers: Vec<Result<Solution, Unsolved>>, moves: usize) -> Vec<i16> {
        const FIELDS: usize = 4;
        let number = |number: Option<i32>| number.map_or(UNKNOWN, |number| number as i16);
        let mut table = vec![UNKNOWN; self.count() * (FIELDS + 2 * moves)];
        let rows = table.chunks_mut(FIELDS + 2 * moves).enumerate();
        let good_rows = rows.filter(|(index, _)| !self.errors.contains_key(index));
        for ((_, row), (position, answer)) in good_rows.zip(self.positions.iter().zip(answers)) {
            let Ok(Solution { score, best, moves: scored, .. }) = answer else { continue };
            let (empty, best) = (position.empty_count(), best.map(|best| move_index(self.game, best) as i32));
            let fields = [result_of(score), score.mate().filter(|_| score.exact), score.pons(empty), best];
            row[..FIELDS].copy_from_slice(&fields.map(number));
            for (played, score) in scored {
                let index = FIELDS + move_index(self.game, played);
                (row[index], row[index + moves]) = (number(result_of(score)), number(score.pons(empty)));
            }
        }
        table
    }
}
