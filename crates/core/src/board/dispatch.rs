//! Choosing the board type for a game.

use super::grid::Grid;
use super::traits::Board;
use crate::game::{Game, Position};

/// Evaluates `$body` with `$board` bound to the fastest board that can hold `$position`.
#[macro_export]
macro_rules! with_board {
    ($position:expr, |$board:ident| $body:expr) => {{
        use $crate::bitboard::WideBitboard;
        use $crate::board::{Board, GravityBoard, Grid};
        let position: &$crate::game::Position = $position;
        let game = position.game();
        macro_rules! with {
            ($kind:ty) => {{
                let $board = <$kind as Board>::new(position);
                $body
            }};
        }
        match game.width() * (game.height() + 1) {
            _ if !game.has_gravity() => with!(Grid),
            ..=64 => with!(GravityBoard<u64>),
            65..=128 => with!(GravityBoard<u128>),
            _ => with!(GravityBoard<WideBitboard>),
        }
    }};
}
pub use with_board;

/// Builds the lookup tables that all boards of `game` share, so that no search pays for them on its clock.
pub(crate) fn prepare(game: Game) {
    if game.has_gravity() {
        return;
    }
    drop(<Grid as Board>::new(&Position::new(game)));
}
