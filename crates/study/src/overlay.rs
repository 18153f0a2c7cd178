//! The threats that explain a position, found by the plain rules.

use serde::Serialize;

use inarow_core::game::{Cell, DIRECTIONS, Game, Move, Player, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum MarkKind {
    /// The side to move wins here.
    Win,
    /// The other side would win here, so the side to move has to take the cell.
    Block,
    /// With gravity, a stone would win here once the cells below are filled. Rows count from 1.
    Odd,
    Even,
    /// A stone here would threaten to win on two cells.
    Double,
    /// A stone here would threaten to win on one cell, and so forces the reply.
    Forcing,
}

#[derive(Debug, Serialize)]
pub(super) struct ThreatView {
    cell: String,
    side: char,
    kind: MarkKind,
}

/// The threats of both sides, those of the side to move first.
pub(super) fn threats(position: &Position) -> Vec<ThreatView> {
    let (game, mover) = (position.game(), position.to_move());
    let stones: Vec<(Cell, Player)> =
        game.cells().filter_map(|cell| Some((cell, position.stone(cell)?))).collect();
    let playable: Vec<Cell> = position.legal_moves().into_iter().map(Move::cell).collect();
    let mut threats = Vec::new();
    for side in [mover, !mover] {
        let Some(board) = turn_of(side, game, &stones).filter(|_| position.outcome().is_none()) else {
            continue;
        };
        let wins = winning_cells(&board);
        let mut add = |cell: Cell, kind| {
            threats.push(ThreatView {
                cell: cell.to_string(),
                side: if side == Player::X { 'x' } else { 'o' },
                kind,
            });
        };
        for &cell in &wins {
            let kind = match () {
                () if game.has_gravity() && !playable.contains(&cell) => {
                    [MarkKind::Odd, MarkKind::Even][cell.row() % 2]
                }
                () if side == mover => MarkKind::Win,
                () => MarkKind::Block,
            };
            add(cell, kind);
        }
        if game.has_gravity() || !wins.is_empty() {
            continue;
        }
        for cell in game.cells().filter(|&cell| could_threaten(&board, cell) && board.foul(cell).is_none()) {
            let next = turn_of(side, game, &[&stones[..], &[(cell, side)]].concat());
            match next.map_or(0, |next| winning_cells(&next).len()) {
                0 => {}
                1 => add(cell, MarkKind::Forcing),
                _ => add(cell, MarkKind::Double),
            }
        }
    }
    threats
}

/// The stones with `side` to move, and without gravity, so that every empty cell can be tried.
fn turn_of(side: Player, game: Game, stones: &[(Cell, Player)]) -> Option<Position> {
    let weightless = Game::new(game.width(), game.height(), game.k(), false, game.rule()).ok()?;
    Position::from_any_stones(weightless, stones.iter().copied(), side).ok()
}

fn winning_cells(board: &Position) -> Vec<Cell> {
    board.game().cells().filter(|&cell| board.wins_on(board.to_move(), cell)).collect()
}

/// Whether a line through the empty `cell` has stones enough for the mover to complete it in two moves.
fn could_threaten(board: &Position, cell: Cell) -> bool {
    let (game, reach) = (board.game(), board.game().k() as i32 - 1);
    board.stone(cell).is_none()
        && DIRECTIONS.into_iter().any(|direction| {
            let line = (-reach..=reach).filter_map(|distance| game.step(cell, direction, distance));
            line.filter(|&near| board.stone(near) == Some(board.to_move())).count() + 2 >= game.k()
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use inarow_core::game::testing::position;

    fn found(game: &str, moves: &str) -> Vec<String> {
        let describe = |ThreatView { cell, side, kind }| format!("{side} {kind:?} {cell}");
        threats(&position(game, moves)).into_iter().map(describe).collect()
    }

    #[test]
    fn a_threat_above_an_empty_cell_is_named_by_its_row() {
        assert_eq!(found("connect4", "0 0 1 1 2 2"), ["x Win d1", "o Even d2"]);
        assert_eq!(found("connect4", "0 0 1 1 2"), ["x Block d1"]);
    }

    #[test]
    fn an_open_three_threatens_an_open_four() {
        let expected = ["x Forcing f8", "x Double g8", "x Double k8", "x Forcing l8"];
        assert_eq!(found("gomoku", "h8 a1 i8 a15 j8"), expected);
    }

    #[test]
    fn an_overline_is_a_threat_only_where_it_wins() {
        let six = "c8 a1 d8 a3 e8 a15 g8 o1 h8 o15";
        assert_eq!(found("gomoku", six), ["x Win f8"]);
        assert!(!found("renju", six).iter().any(|threat| threat.ends_with("f8")));
    }
}
