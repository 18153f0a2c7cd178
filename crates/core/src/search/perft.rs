//! Counting move sequences, to check move generation against other programs.

use crate::bitboard::Square;
use crate::board::{Board, with_board};
use crate::framework::Signals;
use crate::game::{Move, Position};

/// The number of sequences of exactly `depth` legal moves. A game that ends sooner counts for nothing.
///
/// ```
/// use inarow::{Game, Position};
///
/// assert_eq!(inarow::perft(&Position::new(Game::CONNECT4), 7), 823_536);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    perft_by_move(position, depth, &Signals::default()).iter().flatten().map(|(_, count)| count).sum()
}

/// For each legal move, the sequences of exactly `depth` moves that start with it. `None` if stopped.
pub(crate) fn perft_by_move(position: &Position, depth: u32, signals: &Signals) -> Option<Vec<(Move, u64)>> {
    if position.outcome().is_some() {
        return Some(Vec::new());
    }
    with_board!(position, |board| {
        let count =
            |square| Some((board.move_at(square), count_after(&mut board.clone(), square, depth, signals)?));
        board.legal_moves().into_iter().map(count).collect()
    })
}

fn count_after<B: Board>(board: &mut B, square: Square, depth: u32, signals: &Signals) -> Option<u64> {
    if depth <= 1 {
        return Some(1);
    }
    if board.wins(square) || depth > board.empty_count() {
        return Some(0);
    }
    if signals.is_stopped() {
        return None;
    }
    board.play(square);
    let replies = board.legal_moves();
    let count = match depth {
        2 => Some(replies.len() as u64),
        _ => replies.iter().map(|&reply| count_after(board, reply, depth - 1, signals)).sum(),
    };
    board.undo(square);
    count
}
