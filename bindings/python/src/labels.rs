//! Many positions in, and a table of numbers out.

use inarow::{Game, Score, Solution, Unsolved};
use pyo3::prelude::*;

use crate::position::{Position, read_cells};
use crate::values::{move_count, move_index, parse_game, result_of};

/// Stands where there is no value.
pub const UNKNOWN: i16 = i16::MIN;

/// The positions of one call. A bad board takes no place in it.
#[pyclass(module = "inarow._native")]
pub struct Batch {
    game: Game,
    pub positions: Vec<inarow::Position>,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(game: &str) -> PyResult<Self> {
        Ok(Self { game: parse_game(game)?, positions: Vec::new() })
    }

    /// Returns the fault of a position that is left out.
    fn add(&mut self, position: &Position) -> Option<String> {
        if position.0.game() != self.game {
            return Some(Unsolved::OtherGame(position.0.game(), self.game).to_string());
        }
        self.positions.push(position.0.clone());
        None
    }

    /// Returns the index and the fault of each board that is left out.
    fn add_boards(&mut self, py: Python<'_>, cells: &[u8]) -> Vec<(usize, String)> {
        let mut faults = Vec::new();
        py.detach(|| {
            for (index, board) in cells.chunks(self.game.area() * size_of::<f64>()).enumerate() {
                match read_cells(self.game, board, None) {
                    Ok(position) => self.positions.push(position),
                    Err(fault) => faults.push((index, fault)),
                }
            }
        });
        faults
    }
}

/// Adds a row to `table`: value, mate, Pons's score and the best move; then, with `all_moves`, the value of each
/// move and its Pons's score.
pub fn add_row(
    table: &mut Vec<i16>,
    position: &inarow::Position,
    solution: Option<&Solution>,
    all_moves: bool,
) {
    const FIELDS: usize = 4;
    let (game, start) = (position.game(), table.len());
    let moves = if all_moves { move_count(game) } else { 0 };
    table.resize(start + FIELDS + 2 * moves, UNKNOWN);
    let Some(solution) = solution else { return };

    let number = |number: Option<i32>| number.map_or(UNKNOWN, |number| number as i16);
    let value = |score| result_of(score).unwrap_or(UNKNOWN);
    let pons = |score: Score| number(score.pons(position.empty_count()));
    let (fields, by_move) = table[start..].split_at_mut(FIELDS);
    let score = solution.score;
    let best = solution.best.map(|best| move_index(game, best) as i32);
    fields.copy_from_slice(&[
        value(score),
        number(score.mate().filter(|_| score.exact)),
        pons(score),
        number(best),
    ]);
    for &(played, score) in &solution.moves {
        let index = move_index(game, played);
        (by_move[index], by_move[moves + index]) = (value(score), pons(score));
    }
}
