//! The unfinished positions of the first plies, up to mirror images.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::plan::{BookError, BookPlan};
use crate::bitboard::{Bitboard, Layout};
use crate::game::{Game, Player, Position};
use crate::solve::connect4::solver::Connect4Solver;

/// The ply after one of this size takes gigabytes to list, and weeks to solve.
const MOST_TO_EXPAND: usize = 8_000_000;

/// A position that a book might hold.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    mover: u128,
    occupied: u128,
    /// How often a game of random columns reaches it or its mirror image.
    pub chance: f64,
}

/// The positions of each ply of `plan`. The order is part of the file format, as progress is recorded by it: that of
/// their first move sequences, central columns first, so that neighbours share most of a search.
pub(super) fn by_ply(solver: &Connect4Solver, plan: BookPlan) -> Result<Vec<Vec<Candidate>>, BookError> {
    let mut levels = vec![vec![Candidate { mover: 0, occupied: 0, chance: 1.0 }]];
    for ply in 0..plan.plies.into() {
        if levels[ply].len() > MOST_TO_EXPAND {
            return Err(BookError::TooDeep(plan.game, ply));
        }
        let next = children(solver, &levels[ply]);
        levels.push(match plan.likeliest {
            Some(count) => likeliest(&next, count.get() as usize),
            None => next,
        });
    }
    Ok(levels)
}

fn children(solver: &Connect4Solver, parents: &[Candidate]) -> Vec<Candidate> {
    let (layout, game) = (&solver.layout, solver.layout.game);
    let (mut places, mut children) = (HashMap::new(), Vec::new());
    for &Candidate { mover, occupied, chance } in parents {
        let mut moves: Vec<u32> =
            (layout.playable(occupied) & !layout.completions(mover)).indices().collect();
        moves.sort_by_key(|&index| game.off_centre(layout.cell(index))[0]);
        for index in moves {
            let (mover, occupied) = (mover ^ occupied, occupied | u128::bit(index));
            let place = *places.entry(solver.key_of(mover, occupied)).or_insert_with(|| {
                children.push(Candidate { mover, occupied, chance: 0.0 });
                children.len() - 1
            });
            children[place].chance += chance / game.width() as f64;
        }
    }
    children
}

/// The `count` likeliest of `level`, in its order. Of equals, the earlier are kept.
fn likeliest(level: &[Candidate], count: usize) -> Vec<Candidate> {
    let mut places: Vec<usize> = (0..level.len()).collect();
    // The bits of positive numbers are in the order of their values.
    places.sort_by_key(|&place| Reverse(level[place].chance.to_bits()));
    places.truncate(count);
    places.sort_unstable();
    places.into_iter().map(|place| level[place]).collect()
}

impl Candidate {
    pub fn to_position(self, game: Game) -> Position {
        let (Self { mover, occupied, .. }, layout) = (self, Layout::<u128>::new(game));
        let to_move = if occupied.count() % 2 == 0 { Player::X } else { Player::O };
        let owner = |index| if (mover & u128::bit(index)).any() { to_move } else { !to_move };
        let stones = occupied.indices().map(|index| (layout.cell(index), owner(index)));
        Position::from_stones(game, stones, Some(to_move)).expect("it arose in play")
    }
}
