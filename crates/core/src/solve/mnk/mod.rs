//! The m,n,k solver, for freestyle games of up to 128 cells, where an extra stone never hurts its owner.
//!
//! It asks whether the attacker can force a line within so many of his moves, and sees a position only as the lines
//! that can still be completed in time. It first tries the Maker-Breaker relaxation, in which the defender can only
//! block. Pairings and relevance zones are sound there, and a defender who holds by blocking holds in the real game.

mod attack;
mod depth_first;
mod open_lines;
mod pairing;
mod proof_numbers;
mod symmetry;
#[cfg(test)]
mod tests;

use attack::{AttackState, Role};
use depth_first::{DepthFirstSearch, Settled};
use open_lines::{Cells, MAX_AREA};
use symmetry::cell_at;

use super::bounds::{Bounds, plies_of, win_in};
use super::prover::{Answer, Prover};
use crate::framework::{NodeCounter, Stopped, TranspositionTable};
use crate::game::{Game, Move, Position};

pub(crate) struct MnkSolver<'a> {
    pub table: &'a TranspositionTable,
}

impl MnkSolver<'_> {
    pub fn serves(game: Game) -> bool {
        !game.has_gravity() && game.has_plain_lines() && game.area() <= MAX_AREA
    }
}

impl Prover for MnkSolver<'_> {
    fn next_target(&self, bounds: Bounds, empty: u32, _weak: bool) -> i32 {
        bounds.quickest_target(empty)
    }

    fn ask(&self, position: &Position, target: i32, counter: &mut NodeCounter) -> Result<Answer, Stopped> {
        let (game, empty) = (position.game(), position.empty_count() as u32);
        let (mover, plies) = match target {
            1.. => (Role::Attacker, plies_of(target, empty)),
            _ => (Role::Defender, plies_of(target - 1, empty)),
        };
        let mut search = DepthFirstSearch::new(self.table, counter);
        let Settled { win, by } = if game.area() <= u64::BITS as usize {
            settle(&mut search, &AttackState::<u64>::new(position, mover, plies), mover)?
        } else {
            settle(&mut search, &AttackState::<u128>::new(position, mover, plies), mover)?
        };
        let bound = match mover {
            Role::Attacker => win.map_or(target - 1, |moves| win_in(2 * moves - 1, empty)),
            Role::Defender => win.map_or(target, |moves| -win_in(2 * moves, empty)),
        };
        let by = by.map_or_else(|| position.legal_moves()[0], |index| Move::new(game, cell_at(game, index)));
        Ok(Answer { bound, by: (bound >= target).then_some(by) })
    }
}

/// Depth-first search is several times quicker at showing that a defence holds, and proof numbers at finding a
/// long win. Where either may be needed they take turns, and each goes on from the table.
fn settle<W: Cells>(
    search: &mut DepthFirstSearch,
    state: &AttackState<W>,
    mover: Role,
) -> Result<Settled, Stopped> {
    const FIRST_TURN: u64 = 100_000;
    let by_blocking = search.depth_first(&state.maker_breaker(), mover)?;
    if by_blocking.win.is_none() || state.only_blocks() {
        return Ok(by_blocking);
    }
    if state.has_deadline(mover) {
        return search.depth_first(state, mover);
    }
    let mut turn = FIRST_TURN;
    loop {
        if let Some(finding) = search.within(turn, |search| search.depth_first(state, mover))? {
            return Ok(finding);
        }
        if let Some(finding) = search.within(turn, |search| search.by_proof_numbers(state, mover))? {
            return Ok(finding);
        }
        turn = turn.saturating_mul(2);
    }
}
