//! Many positions in, and a table of numbers out.

use std::collections::BTreeMap;

use inarow::{Game, Solution, Unsolved};
use pyo3::prelude::*;

use crate::position::{Position, read_cells};
use crate::values::{move_index, refusal, result_of};

/// Stands where there is no value.
pub const UNKNOWN: i16 = i16::MIN;

/// The boards of one call.
#[pyclass(module = "inarow._native")]
pub struct Batch {
    game: Game,
    /// Whether a bad board raises.
    is_strict: bool,
    /// The good boards.
    pub positions: Vec<inarow::Position>,
    /// The fault of each bad one, by its index among all.
    #[pyo3(get)]
    pub errors: BTreeMap<usize, String>,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(empty: &Position, is_strict: bool) -> Self {
        Self { game: empty.0.game(), is_strict, positions: Vec::new(), errors: BTreeMap::new() }
    }

    fn add(&mut self, position: &Position) -> PyResult<()> {
        if position.0.game() != self.game {
            return self.add_fault(Unsolved::OtherGame(position.0.game(), self.game).to_string());
        }
        self.positions.push(position.0.clone());
        Ok(())
    }

    fn add_fault(&mut self, fault: String) -> PyResult<()> {
        if self.is_strict {
            return Err(refusal(format!("board {}: {fault}", self.count())));
        }
        self.errors.insert(self.count(), fault);
        Ok(())
    }

    fn add_boards(&mut self, py: Python<'_>, cells: &[u8]) -> PyResult<()> {
        let mut boards = cells.chunks(self.game.area() * size_of::<f64>());
        py.detach(|| {
            boards.try_for_each(|board| match read_cells(self.game, board, None) {
                Ok(position) => self.add(&Position(position)),
                Err(fault) => self.add_fault(fault.to_string()),
            })
        })
    }

    pub fn count(&self) -> usize {
        self.positions.len() + self.errors.len()
    }
}

impl Batch {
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
