//! Every unfinished position of the first plies, up to mirror images.

use std::collections::HashSet;

use super::plan::BookError;
use crate::bitboard::{Bitboard, Layout};
use crate::game::{Game, Player, Position};
use crate::solve::connect4::solver::Connect4Solver;

/// The ply after one of this size takes gigabytes to list, and weeks to solve.
const MOST_TO_EXPAND: usize = 8_000_000;

/// The mover's stones and all stones.
#[derive(Clone, Copy)]
pub(super) struct Occupancy(u128, u128);

/// The positions of each ply from 0 to `plies`. The order is part of the file format, as progress is recorded by
/// it: that of their first move sequences, central columns first, so that neighbours share most of a search.
pub(super) fn by_ply(
    solver: &Connect4Solver,
    game: Game,
    plies: usize,
) -> Result<Vec<Vec<Occupancy>>, BookError> {
    let layout = Layout::<u128>::new(game);
    let mut levels = vec![vec![Occupancy(0, 0)]];
    for ply in 0..plies {
        if levels[ply].len() > MOST_TO_EXPAND {
            return Err(BookError::TooDeep(game, ply));
        }
        let (mut seen, mut next) = (HashSet::new(), Vec::new());
        for &Occupancy(mover, occupied) in &levels[ply] {
            let mut moves: Vec<u32> =
                (layout.playable(occupied) & !layout.completions(mover)).indices().collect();
            moves.sort_by_key(|&index| game.off_centre(layout.cell(index))[0]);
            let children =
                moves.into_iter().map(|index| Occupancy(mover ^ occupied, occupied | u128::bit(index)));
            next.extend(
                children.filter(|&Occupancy(mover, occupied)| seen.insert(solver.key_of(mover, occupied))),
            );
        }
        levels.push(next);
    }
    Ok(levels)
}

impl Occupancy {
    pub fn to_position(self, game: Game) -> Position {
        let (Self(mover, occupied), layout) = (self, Layout::<u128>::new(game));
        let to_move = if occupied.count() % 2 == 0 { Player::X } else { Player::O };
        let owner = |index| if (mover & u128::bit(index)).any() { to_move } else { !to_move };
        let stones = occupied.indices().map(|index| (layout.cell(index), owner(index)));
        Position::from_stones(game, stones, Some(to_move)).expect("it arose in play")
    }
}
