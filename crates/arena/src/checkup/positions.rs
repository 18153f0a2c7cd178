//! Awkward positions for any game. Each is unfinished and is reached by legal moves, so a match could ask about it.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use inarow_core::game::{Cell, Game, Player, Position, random_opening};

/// The orders in which a board is filled before we give up. Some games cannot be filled without a line.
const TRIES: u64 = 200;

pub(super) fn short_opening(game: Game, plies: usize) -> Position {
    random_opening(game, plies, 5, &mut ChaCha8Rng::seed_from_u64(1))
}

/// Boards on which the moves that a careless bot likes are taken: the centre, the first and the last.
pub(super) fn crowded(game: Game) -> Vec<Position> {
    let (width, height) = (game.width(), game.height());
    let is_favourite = |index: usize, length: usize| [0, length / 2, length - 1].contains(&index);
    let is_free = |cell: Cell| {
        !is_favourite(cell.column(), width) || !game.has_gravity() && !is_favourite(cell.row(), height)
    };
    let one_column = |cell: Cell| cell.column() == 1.min(width - 1);
    [fill(game, is_free, &[]), fill(game, one_column, &[])].into_iter().flatten().collect()
}

/// Boards with one empty cell, in each of the top corners.
pub(super) fn last_cells(game: Game) -> Vec<Position> {
    let corners = [game.width() - 1, 0].map(|column| game.cell(column, game.height() - 1));
    corners.into_iter().filter_map(|corner| fill(game, |cell| Some(cell) == corner, &[])).collect()
}

/// Positions of Renju in which a point is forbidden to Black, who is not lost.
pub(super) fn forbidden_points(game: Game) -> Vec<Position> {
    // Black's stones around the centre, which would make a double three, a double four and an overline.
    let shapes: [&[(i32, i32)]; 3] = [
        &[(-2, 0), (-1, 0), (0, -1), (0, -2)],
        &[(-3, 0), (-1, 0), (1, 0), (3, 0)],
        &[(-3, 0), (-2, 0), (-1, 0), (1, 0), (2, 0)],
    ];
    let tempting = shapes.into_iter().map(|shape| around_the_centre(game, shape));
    let positions = tempting.chain([mostly_forbidden(game)]).flatten();
    positions.filter(|position| !position.forbidden_cells().is_empty()).collect()
}

fn around_the_centre(game: Game, shape: &[(i32, i32)]) -> Option<Position> {
    let (right, top) = (game.width() - 1, game.height() - 1);
    let centre = game.cell(game.width() / 2, game.height() / 2)?;
    let far_away = [(0, 0), (right, 0), (0, top), (right, top), (right / 2, top)];
    let mut position = Position::new(game);
    for (&offset, (column, row)) in shape.iter().zip(far_away) {
        for cell in [game.step(centre, offset, 1)?, game.cell(column, row)?] {
            position.push(position.place_on(cell).ok()?).ok()?;
        }
    }
    Some(position)
}

/// A board that is full but for three gaps in overlines and a legal point or two. It catches a bot that takes the first
/// free cell, or any.
fn mostly_forbidden(game: Game) -> Option<Position> {
    let rows = [0, game.height() / 2, game.height() - 1];
    let cells = |columns: &[usize], rows: &[usize]| -> Option<Vec<Cell>> {
        rows.iter().flat_map(|&row| columns.iter().map(move |&column| game.cell(column, row))).collect()
    };
    // Black must be to move, so an even number of cells is filled.
    let legal_rows = [game.height() / 4, 3 * game.height() / 4];
    let legal = cells(&[game.width() - 1], &legal_rows[..1 + game.area() % 2])?;
    let holes = [cells(&[3], &rows)?, legal].concat();
    fill(game, |cell| holes.contains(&cell), &cells(&[0, 1, 2, 4, 5], &rows)?)
}

/// Fills every cell that is not to stay free, without ending the game. X takes `for_x` first.
fn fill(game: Game, stays_free: impl Fn(Cell) -> bool, for_x: &[Cell]) -> Option<Position> {
    // This pattern has no three in a row, so each side keeps to its cells of it while it can.
    let owner = |cell: Cell| [Player::X, Player::O][(cell.column() / 2 + cell.row()) % 2];
    (0..TRIES).find_map(|seed| {
        let mut cells: Vec<Cell> = game.cells().filter(|&cell| !stays_free(cell)).collect();
        cells.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let mut wishes = [Player::X, Player::O].map(|side| {
            let mut wishes = cells.clone();
            wishes.sort_by_key(|cell| (for_x.contains(cell) != (side == Player::X), owner(*cell) != side));
            wishes
        });
        let mut position = Position::new(game);
        for _ in 0..cells.len() {
            let wishes = &mut wishes[position.to_move() as usize];
            let child = |(index, &cell): (usize, &Cell)| {
                let child = position.play(position.place_on(cell).ok()?).ok()?;
                child.outcome().is_none().then_some((index, child))
            };
            let (index, child) = wishes.iter().enumerate().find_map(child)?;
            wishes.remove(index);
            position = child;
        }
        position.outcome().is_none().then_some(position)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_games_have_every_awkward_position() {
        for name in ["connect4", "connect4 9x7 k 5", "tictactoe", "gomoku 20x20", "renju"] {
            let game: Game = name.parse().unwrap();
            let moves = |positions: Vec<Position>| {
                positions.iter().map(|it| it.legal_moves().len()).collect::<Vec<_>>()
            };
            assert_eq!(moves(last_cells(game)), [1, 1], "{name}");
            let column = if game.has_gravity() { 1 } else { game.height() };
            assert_eq!(moves(crowded(game)).last(), Some(&column), "{name}");
        }
        let forbidden = forbidden_points(Game::RENJU);
        assert_eq!(forbidden.iter().map(|it| it.forbidden_cells().len()).collect::<Vec<_>>(), [1, 1, 1, 3]);
    }
}
