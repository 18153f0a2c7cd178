//! What can be asked about a position, and the questions to a prover that find it out.

use std::time::Duration;

use super::bounds::Bounds;
use super::prover::{
    Prover, ask_about, ask_among, central_first, preference, value_before_best_move, value_of,
};
use crate::framework::{NodeCounter, Score, Stopped, setters};
use crate::game::{Move, Position};

/// What to find out about a position, and how much that may cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Query {
    /// Win, draw or loss is enough, which is faster. A win or loss then has the longest distance possible, and its
    /// score is not `exact`.
    pub weak: bool,
    /// Whether to find a best move.
    pub best_move: bool,
    /// Whether to find the value of every legal move, and with them a best move.
    pub all_moves: bool,
    /// Give a position up after this time.
    pub movetime: Option<Duration>,
    /// Give a position up once a thread has spent this many nodes on it.
    pub nodes: Option<u64>,
}

impl Query {
    /// Who wins and how soon, however long that takes.
    pub fn exact() -> Self {
        Self::default()
    }

    /// Only who wins.
    pub fn weak() -> Self {
        Self { weak: true, ..Self::default() }
    }

    setters! {
        /// Asks for a best move too.
        with_best_move() => best_move: true;
        /// Asks for the value of every legal move too.
        with_all_moves() => all_moves: true;
        /// Gives a position up after this time.
        with_movetime(time: Duration) => movetime: Some(time);
        /// Gives a position up after this many nodes.
        with_nodes(nodes: u64) => nodes: Some(nodes);
    }
}

/// The answer to a [`Query`]. It never depends on the threads, or on what was solved before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solution {
    /// The value for the side to move.
    pub score: Score,
    /// The most central, then the leftmost, then the lowest of the best moves, if asked for and the game goes on.
    pub best: Option<Move>,
    /// What each legal move scores for the side that plays it, if asked for.
    pub moves: Vec<(Move, Score)>,
}

impl Solution {
    /// The solution of `position`, if its game is over.
    pub fn at_the_end(position: &Position) -> Option<Self> {
        Score::at_the_end(position).map(|score| Self { score, best: None, moves: Vec::new() })
    }
}

/// Answers `query` about an unfinished position.
pub(super) fn answer(
    prover: &dyn Prover,
    position: &Position,
    query: &Query,
    counter: &mut NodeCounter,
) -> Result<Solution, Stopped> {
    let empty = position.empty_count() as u32;
    let to_score = |bounds: Bounds| bounds.score(empty).expect("the result is known");

    let (mut moves, mut proven) = (Vec::new(), Bounds::widest(empty));
    if query.all_moves {
        let legal = position.legal_moves();
        for &played in &legal {
            counter.note_moves_solved(moves.len(), legal.len());
            let value =
                counter.without_bounds(|counter| value_of(prover, position, played, query.weak, counter))?;
            moves.push((played, value));
            proven.lower = proven.lower.max(value.lower);
            counter.note_bounds(|| proven.range(empty));
        }
    }
    let bounds = match moves.iter().map(|&(_, bounds)| bounds).max_by_key(|bounds| bounds.lower) {
        Some(best) => best,
        None if query.best_move => value_before_best_move(prover, position, query.weak, counter)?,
        None => prover.value(position, query.weak, counter)?,
    };
    counter.note_bounds(|| bounds.range(empty));

    let best = if query.all_moves {
        let best_moves = moves.iter().filter(|(_, other)| *other == bounds).map(|&(played, _)| played);
        best_moves.min_by_key(|&played| preference(position.game(), played))
    } else if query.best_move {
        ask_among(prover, position, &central_first(position), bounds.lower, counter)?.by
    } else {
        None
    };
    let moves = moves.into_iter().map(|(played, bounds)| (played, to_score(bounds))).collect();
    let mut solution = Solution { score: to_score(bounds), best, moves };
    if query.weak {
        let scores = solution.moves.iter_mut().map(|(_, score)| score).chain([&mut solution.score]);
        scores.filter(|score| score.mate().is_some()).for_each(|score| score.exact = false);
    }
    Ok(solution)
}

/// Every move that keeps the value of an unfinished position; if `weak`, its result.
pub(super) fn best_moves(
    prover: &dyn Prover,
    position: &Position,
    weak: bool,
    counter: &mut NodeCounter,
) -> Result<Vec<Move>, Stopped> {
    let (target, mut best) = (prover.value(position, weak, counter)?.lower, Vec::new());
    for played in position.legal_moves() {
        best.extend(ask_about(prover, position, played, target, counter)?.by);
    }
    Ok(best)
}
