//! Bringing the cells' shapes up to date after a move.

use super::Grid;
use super::pattern::BothShapes;
use super::tactics::CELLS_IN_REACH;
use crate::bitboard::{SQUARES, Square};

impl Grid {
    /// Every empty cell on the lines through `square`, where the mover has just put a stone.
    pub(super) fn refresh_all(&mut self, square: Square) {
        let Self { tables, lines, cells, now, changes, .. } = self;
        for direction in 0..4 {
            lines.get_mut().for_each_neighbour(square, direction, |neighbour, both| {
                let cell = &mut cells[usize::from(neighbour)];
                let old = std::mem::replace(cell, cell.with(direction, both));
                changes.push((neighbour, old));
                now.replace(tables.patterns, neighbour, old, *cell);
            });
        }
    }

    /// Only the forcing shapes. A network needs no others, and a move changes few of them.
    pub(super) fn refresh_forcing(&mut self, square: Square) {
        let Self { tables, lines, cells, now, changes, side, .. } = self;
        let tables = &**tables;
        // Each change is written, and the next overwrites it unless it is one. A branch would often be mispredicted.
        let (mut found, mut count) = ([(0, BothShapes::NONE); CELLS_IN_REACH as usize + 1], 0);
        lines.get_mut().for_each_disturbed(*side, square, |neighbour, direction, both| {
            let cell = &mut cells[usize::from(neighbour) % SQUARES];
            let old = std::mem::replace(cell, cell.with(direction, tables.forcing[usize::from(both)]));
            found[count] = (neighbour, old);
            count += usize::from(old != *cell);
        });
        for &(neighbour, old) in &found[..count] {
            changes.push((neighbour, old));
            now.replace_threats(tables.patterns, neighbour, old, cells[usize::from(neighbour) % SQUARES]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::board::Board;
    use crate::game::Position;

    #[test]
    fn every_cell_keeps_its_forcing_shapes_as_a_board_fills() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for rule in [
            "gomoku 11x9",
            "gomoku 11x9 rule exact",
            "gomoku 11x9 rule caro",
            "gomoku 11x9 rule caro-exact",
            "renju 11x9",
        ] {
            let start = Grid::new(&Position::new(rule.parse().unwrap()));
            for _ in 0..100 {
                let (mut grid, mut squares) = (start.clone(), start.legal_moves());
                squares.shuffle(&mut random);
                // Stones go on after a five, to meet overlines too.
                for played in squares {
                    grid.play(played);
                    for (square, direction) in
                        grid.empty.iter().flat_map(|square| (0..4).map(move |line| (square, line)))
                    {
                        let fresh =
                            grid.tables.forcing[usize::from(grid.lines.borrow().shapes(square, direction))];
                        let cell = grid.cells[usize::from(square)];
                        assert_eq!(cell.with(direction, fresh), cell, "{rule}");
                    }
                }
            }
        }
    }
}
