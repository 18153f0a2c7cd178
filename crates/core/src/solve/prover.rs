//! Exact solving by null windows: yes-or-no questions to a prover, until the value is known.

use super::bounds::{Bounds, win_in};
use crate::framework::{NodeCounter, Stopped};
use crate::game::{Game, Move, Outcome, Position};

/// The answer to "is the score at least `target`?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    /// A lower bound if it reaches the target, else an upper bound.
    pub bound: i32,
    /// A move that achieves the lower bound.
    pub by: Option<Move>,
}

/// A search that proves scores. Threads that ask the same question share the work.
pub(crate) trait Prover: Sync {
    /// The score, if it is in a book.
    fn known(&self, _position: &Position) -> Option<i32> {
        None
    }

    /// The cheapest question to ask next. If `weak`, only win, draw or loss is wanted.
    fn next_target(&self, bounds: Bounds, _empty: u32, weak: bool) -> i32 {
        if weak { bounds.next_weak_target() } else { bounds.next_target() }
    }

    /// A better question than [`Self::next_target`] for the exact score, if the prover has an idea of it.
    fn guess(&self, _position: &Position, _bounds: Bounds) -> Option<i32> {
        None
    }

    /// Every legal move of an unfinished position, first those that are likeliest to reach `target` cheaply.
    fn moves_in_order(&self, position: &Position, _target: i32) -> Vec<Move> {
        central_first(position)
    }

    /// `position` is unfinished, and `target` is within [`Bounds::widest`].
    fn ask(&self, position: &Position, target: i32, counter: &mut NodeCounter) -> Result<Answer, Stopped>;

    /// The score of an unfinished position, as [`narrow`] gives it.
    fn value(&self, position: &Position, weak: bool, counter: &mut NodeCounter) -> Result<Bounds, Stopped> {
        let guess = |bounds| self.guess(position, bounds);
        narrow(self, position.empty_count() as u32, weak, counter, guess, |target, _, counter| {
            self.ask(position, target, counter)
        })
    }
}

/// Narrows the bounds of a position with `empty` cells to the exact score or, if `weak`, to all the scores with the same result.
pub(super) fn narrow(
    prover: &(impl Prover + ?Sized),
    empty: u32,
    weak: bool,
    counter: &mut NodeCounter,
    guess: impl Fn(Bounds) -> Option<i32>,
    mut ask: impl FnMut(i32, Bounds, &mut NodeCounter) -> Result<Answer, Stopped>,
) -> Result<Bounds, Stopped> {
    let mut bounds = Bounds::widest(empty);
    while !(bounds.is_exact() || weak && bounds.is_decided()) {
        let guessed = if weak { None } else { guess(bounds) };
        let target = guessed.unwrap_or_else(|| prover.next_target(bounds, empty, weak));
        counter.note_bounds(|| bounds.range(empty));
        bounds.learn(target, ask(target, bounds, counter)?.bound);
    }
    Ok(bounds.widened_if(weak, empty))
}

/// As [`Prover::value`], when the most central of the best moves is to be found next. A question that may be the last is
/// asked of the moves in that order, which saves a proof for some other move.
pub(super) fn value_before_best_move(
    prover: &dyn Prover,
    position: &Position,
    weak: bool,
    counter: &mut NodeCounter,
) -> Result<Bounds, Stopped> {
    /// With fewer, a question for each move costs more than it saves. So it does without gravity, as most are pruned.
    const LEAST_EMPTY: u32 = 30;
    let empty = position.empty_count() as u32;
    if empty < LEAST_EMPTY || !position.game().has_gravity() || prover.known(position).is_some() {
        return prover.value(position, weak, counter);
    }
    let guess = |bounds| prover.guess(position, bounds);
    narrow(prover, empty, weak, counter, guess, |target, bounds, counter| match target == bounds.upper {
        true => ask_among(prover, position, &central_first(position), target, counter),
        false => prover.ask(position, target, counter),
    })
}

/// What is known of an unfinished position before any question.
fn first_bounds(prover: &dyn Prover, position: &Position) -> Bounds {
    prover.known(position).map_or(Bounds::widest(position.empty_count() as u32), Bounds::exactly)
}

/// As [`Prover::ask`], for the score that the mover gets by `played`.
pub(crate) fn ask_about(
    prover: &dyn Prover,
    position: &Position,
    played: Move,
    target: i32,
    counter: &mut NodeCounter,
) -> Result<Answer, Stopped> {
    let next = position.play(played).expect("the move is legal");
    let reply = first_bounds(prover, &next);
    let bound = match next.outcome() {
        Some(Outcome::Win(_)) => win_in(1, position.empty_count() as u32),
        Some(Outcome::Draw) => 0,
        None if -reply.upper >= target => -reply.upper,
        None if -reply.lower < target => -reply.lower,
        None => -prover.ask(&next, 1 - target, counter)?.bound,
    };
    Ok(Answer { bound, by: (bound >= target).then_some(played) })
}

/// As [`Prover::value`], for the score that the mover gets by `played`.
pub(super) fn value_of(
    prover: &dyn Prover,
    position: &Position,
    played: Move,
    weak: bool,
    counter: &mut NodeCounter,
) -> Result<Bounds, Stopped> {
    let (next, empty) = (position.play(played).expect("the move is legal"), position.empty_count() as u32);
    let score = match next.outcome() {
        Some(Outcome::Win(_)) => win_in(1, empty),
        Some(Outcome::Draw) => 0,
        None => -prover.value(&next, weak, counter)?.lower,
    };
    Ok(Bounds::exactly(score).widened_if(weak, empty))
}

/// The first of `moves` that scores at least `target`, or an upper bound on them all.
pub(super) fn ask_among(
    prover: &dyn Prover,
    position: &Position,
    moves: &[Move],
    target: i32,
    counter: &mut NodeCounter,
) -> Result<Answer, Stopped> {
    let mut bound = i32::MIN;
    for (&played, refuted) in moves.iter().zip(0..) {
        let answer = counter.below_move(refuted, moves.len() as u32, |counter| {
            ask_about(prover, position, played, target, counter)
        })?;
        if answer.bound >= target {
            return Ok(answer);
        }
        bound = bound.max(answer.bound);
    }
    Ok(Answer { bound, by: None })
}

pub(super) fn central_first(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves();
    moves.sort_by_key(|&played| preference(position.game(), played));
    moves
}

/// Lower for a move nearer the centre, then further left, then lower down.
pub(super) fn preference(game: Game, played: Move) -> (usize, usize, usize) {
    let (column, row) = (played.cell().column(), played.cell().row());
    let [across, up] = game.off_centre(played.cell());
    let up = if game.has_gravity() { 0 } else { up };
    (across * across + up * up, column, row)
}
