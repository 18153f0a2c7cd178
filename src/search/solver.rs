//! Exact values in bulk: no deepening, no lines, and answers that never depend on what came before.

use std::time::{Duration, Instant};

use super::clock::Allowance;
use super::exact::{Bounds, Prover, ask_about, ask_among, narrow};
use super::meter::{Budget, Meter, Stopped};
use super::tables::{Purpose, Tables};
use super::{Score, Settings, Signals};
use crate::game::{Game, Move, Position};

/// What to find out about a position.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Question {
    /// Win, draw or loss is enough. A win or loss then comes with the longest distance possible.
    pub weak: bool,
    pub best_move: bool,
    pub all_moves: bool,
    pub movetime: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub score: Score,
    /// The most central, then the leftmost, then the lowest of the best moves, if asked for.
    pub best: Option<Move>,
    /// What each legal move scores for the side that plays it, if asked for.
    pub moves: Vec<(Move, Score)>,
}

/// One table for any number of threads and positions of one game.
pub(crate) struct Solver {
    tables: Tables,
    settings: Settings,
}

impl Solver {
    /// Of `settings`, only the book counts, and `threads`: how many may call [`Solver::solve`] at once.
    pub fn new(game: Game, hash_mb: usize, settings: Settings) -> Self {
        Self { tables: Tables::new(game, hash_mb, Purpose::SolveOnly), settings }
    }

    /// The size really in use.
    pub fn hash_mb(&self) -> usize {
        self.tables.megabytes
    }

    /// Solves an unfinished position; `None` if stopped or out of time. Threads that make the same call share
    /// out the work, and all get the same answer.
    pub fn solve(&self, position: &Position, question: &Question, signals: &Signals) -> Option<Solution> {
        let allowance = question.movetime.map_or(Allowance::UNLIMITED, Allowance::fixed);
        let budget = Budget::new(signals, Instant::now(), allowance);
        let mut meter = Meter::new(&budget);
        let solve = |prover: &dyn Prover| solve(prover, position, question, &mut meter);
        let solution = self
            .tables
            .with_prover(self.settings.threads, self.settings.book_for(position.game()), solve)
            .ok();
        log::debug!("{} nodes", meter.nodes());
        solution
    }
}

fn solve(
    prover: &dyn Prover,
    position: &Position,
    question: &Question,
    meter: &mut Meter,
) -> Result<Solution, Stopped> {
    let empty = position.empty_count() as u32;
    let to_score = |bounds: Bounds| bounds.score(empty).expect("the result is known");

    let mut moves = Vec::new();
    if question.all_moves {
        for played in position.legal_moves() {
            let ask = |target| ask_about(prover, position, played, target, meter);
            moves.push((played, narrow(prover, empty, question.weak, ask)?));
        }
    }
    let bounds = match moves.iter().map(|&(_, bounds)| bounds).max_by_key(|bounds| bounds.lower) {
        Some(best) => best,
        None => prover.value(position, question.weak, meter)?,
    };

    let best = if question.all_moves {
        let best_moves = moves.iter().filter(|(_, other)| *other == bounds).map(|&(played, _)| played);
        best_moves.min_by_key(|&played| preference(position.game(), played))
    } else if question.best_move {
        let mut candidates = position.legal_moves();
        candidates.sort_by_key(|&played| preference(position.game(), played));
        ask_among(prover, position, &candidates, bounds.lower, meter)?.by
    } else {
        None
    };
    let moves = moves.into_iter().map(|(played, bounds)| (played, to_score(bounds))).collect();
    let mut solution = Solution { score: to_score(bounds), best, moves };
    if question.weak {
        let scores = solution.moves.iter_mut().map(|(_, score)| score).chain([&mut solution.score]);
        scores.filter(|score| score.mate().is_some()).for_each(|score| score.exact = false);
    }
    Ok(solution)
}

/// Lower for a move nearer the centre, then further left, then lower down.
fn preference(game: Game, played: Move) -> (usize, usize, usize) {
    let (column, row) = (played.cell().column(), played.cell().row());
    let [across, up] = game.off_centre(played.cell());
    let up = if game.has_gravity() { 0 } else { up };
    (across * across + up * up, column, row)
}
