//! Counting move sequences, to check move generation against other programs.

use super::Signals;
use crate::board::{Board, Spot, with_board};
use crate::game::{Move, Position};

/// For each legal move, the sequences of exactly `depth` moves that start with it. `None` if stopped.
pub(crate) fn perft(position: &Position, depth: u32, signals: &Signals) -> Option<Vec<(Move, u64)>> {
    if position.outcome().is_some() {
        return Some(Vec::new());
    }
    with_board!(position, |board| {
        let count =
            |spot| Some((board.to_move(spot), count_after(&mut board.clone(), spot, depth, signals)?));
        board.legal_moves().into_iter().map(count).collect()
    })
}

fn count_after<B: Board>(board: &mut B, spot: Spot, depth: u32, signals: &Signals) -> Option<u64> {
    if depth <= 1 {
        return Some(1);
    }
    if board.wins(spot) || depth > board.empty_count() {
        return Some(0);
    }
    if signals.is_stopped() {
        return None;
    }
    board.play(spot);
    let replies = board.legal_moves();
    let count = match depth {
        2 => Some(replies.len() as u64),
        _ => replies.iter().map(|&reply| count_after(board, reply, depth - 1, signals)).sum(),
    };
    board.undo(spot);
    count
}
