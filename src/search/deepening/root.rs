//! The root's moves: their first order, and the ends of their lines.

use std::cmp::Reverse;

use crate::board::{Board, Choices, Omitted, Spot, Verdict};
use crate::search::Value;
use crate::search::points::{self, INFINITE, Points};

#[derive(Clone)]
pub(super) struct RootMove {
    /// Starts with the move. Complete only for the best `multi_pv` moves.
    pub line: Vec<Spot>,
    pub points: Points,
    /// Whether the board thinks it worth a look while another move holds.
    pub is_candidate: bool,
    /// How far its promise is below the best one.
    pub lag: i32,
    /// The most that it can score: [`INFINITE`] unless it is proven to lose.
    pub ceiling: Points,
    /// The seed's choice among equal scores is the move with the most luck.
    pub luck: usize,
}

/// `spots` in the order that the board likes, so that even the first is a sound move with no search at all.
pub(super) fn first_order<B: Board>(board: &B, spots: Vec<Spot>) -> Vec<RootMove> {
    let mut choices = Choices::new();
    let verdict = board.verdict();
    let omitted = if verdict.is_none() { Some(board.choices(&mut choices)) } else { None };
    let promise = |spot| match verdict {
        Some(Verdict::Win { by, .. }) if by == spot || board.wins(spot) => Some(0),
        _ => choices.iter().find(|choice| choice.spot == spot).map(|choice| choice.promise),
    };
    let mut rated: Vec<(Option<i16>, Spot)> = spots.into_iter().map(|spot| (promise(spot), spot)).collect();
    let off_centre =
        |spot| board.game().off_centre(board.cell(spot)).iter().map(|far| far * far).sum::<usize>();
    rated.sort_by_key(|&(promise, spot)| (Reverse(promise), off_centre(spot)));
    let best_promise = rated.first().and_then(|&(promise, _)| promise);
    let estimate = board.evaluate();
    let root_move = |(promise, spot): (Option<i16>, Spot)| RootMove {
        line: vec![spot],
        points: estimate,
        lag: best_promise.zip(promise).map_or(0, |(best, own)| i32::from(best) - i32::from(own)),
        is_candidate: promise.is_some() || omitted != Some(Omitted::Unproven),
        ceiling: match (promise, omitted) {
            (None, Some(Omitted::Lose { plies })) => -points::win_at(plies),
            _ => INFINITE,
        },
        luck: 0,
    };
    rated.into_iter().map(root_move).collect()
}

/// `line` with the last moves of a forced end added; the search stops where the board can see them.
pub(super) fn played_out<B: Board>(mut board: B, mut line: Vec<Spot>, value: Value) -> Vec<Spot> {
    let plies = match value {
        Value::Win(plies) | Value::Loss(plies) => plies,
        Value::Draw => board.empty_count(),
        Value::Estimate(_) => 0,
    };
    for ply in 0..plies as usize {
        if ply == line.len() {
            let next = match board.verdict() {
                Some(Verdict::Win { by, .. }) => Some(by),
                _ => first_order(&board, board.legal_moves().to_vec()).first().map(|root| root.line[0]),
            };
            line.extend(next);
        }
        match line.get(ply) {
            Some(&spot) if !board.wins(spot) => board.play(spot),
            _ => break,
        }
    }
    line
}
