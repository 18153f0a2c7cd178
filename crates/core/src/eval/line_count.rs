//! The textbook's evaluation: a cell is worth the number of winning lines through it.

use crate::game::{Cell, DIRECTIONS, Game, Position};

/// The number of lines through each stone's cell: the mover's, less the opponent's.
pub(crate) fn leaf_value(position: &Position) -> i32 {
    let game = position.game();
    let sign =
        |cell| position.stone(cell).map_or(0, |player| if player == position.to_move() { 1 } else { -1 });
    game.cells().map(|cell| sign(cell) * lines_through(game, cell)).sum()
}

/// The number of k-cell lines that pass through `cell`.
pub(crate) fn lines_through(game: Game, cell: Cell) -> i32 {
    let k = game.k() as i32;
    let room =
        |direction, sign: i32| (1..k).take_while(|i| game.step(cell, direction, sign * i).is_some()).count();
    let lines = |direction| (room(direction, -1) + room(direction, 1) + 2).saturating_sub(game.k());
    DIRECTIONS.into_iter().map(lines).sum::<usize>() as i32
}
