//! Bringing the cells' shapes up to date after a move.

use super::Grid;
use super::pattern::Shapes;
use super::shape::Shape;
use crate::bitboard::Square;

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

    /// Only the cells that make a four or are suspects, before the move or after it. The network needs no other,
    /// and most moves touch none. `made` is what the stone made.
    pub(super) fn refresh_tactics(&mut self, square: Square, made: Shapes) {
        let Self { tables, lines, cells, now, changes, side, empty, .. } = self;
        let (lines, side) = (&*lines.get_mut(), *side);
        let mut touched =
            (now.fours[0] | now.fours[1] | now.suspects) & tables.stars[usize::from(square)] & *empty;
        // Another cell can become one only on a line where the stone made a three or better. For Black in Renju an open
        // two will do, and an overline can appear on a line where no five fits.
        let can_foul = side == 0 && tables.game.has_fouls();
        let notable =
            u16::MAX << if can_foul { Shape::OpenThree } else { Shape::Four } as u8 | 1 << Shape::Foul as u8;
        let least = if can_foul { Shape::OpenTwo } else { Shape::Three };
        let is_crowded = |line| can_foul && lines.stones_near(side, square, line) >= 5;
        for direction in (0..4).filter(|&line| made.along(line) >= least || is_crowded(line)) {
            lines.for_each_neighbour(square, direction, |neighbour, both| {
                let shape = both >> (4 * side) & 15;
                touched.insert_if(neighbour, notable >> shape & 1 == 1);
            });
        }
        for neighbour in touched.iter() {
            let new = lines.all_shapes(neighbour);
            let old = std::mem::replace(&mut cells[usize::from(neighbour)], new);
            changes.push((neighbour, old));
            now.replace_threats(tables.patterns, neighbour, old, new);
        }
    }
}
