//! Reviewing whole games, by the solver where it can and else by search.

use std::time::Duration;

use super::walk::{MoveReview, walk_back};
use crate::board::is_large;
use crate::engine::{Plan, Session};
use crate::framework::{Limits, Line, Score, Signals};
use crate::game::{Game, Move, Position};
use crate::notation::RecordedGame;
use crate::solve::{DEFAULT_HASH_MB, Evaluator, Query, Solution, Solver, SolverOptions};

/// For each position, if no limit is given.
const USUAL_TIME: Duration = Duration::from_millis(250);

/// Judges the moves of games, on the caller's thread.
///
/// ```
/// use inarow::{Game, Limits, Mark, Notation, Reviewer};
///
/// let game = Notation::Moves.read(Game::TICTACTOE, "b2 b1 a1 c3 a3 a2 c1")?;
/// let moves = Reviewer::new(Limits::default()).review(&game, 0);
/// assert_eq!(moves[1].mark, Some(Mark::ThrewDraw));
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Debug)]
pub struct Reviewer {
    limits: Limits,
    hash_mb: usize,
    session: Session,
    /// For the game at hand, once it is needed.
    solver: Option<Solver>,
}

impl Reviewer {
    /// Each position is searched within `limits`, or with none for 250 ms. Unless a depth will end the search, the
    /// solver is tried first.
    pub fn new(limits: Limits) -> Self {
        let limits = if limits == Limits::default() { Limits::movetime(USUAL_TIME) } else { limits };
        let mut session = Session::default();
        session.settings_mut().move_overhead = Duration::ZERO;
        Self { limits, hash_mb: DEFAULT_HASH_MB, session, solver: None }
    }

    /// Sets the size of the tables, in megabytes.
    #[must_use]
    pub fn with_hash_mb(mut self, megabytes: usize) -> Self {
        (self.hash_mb, self.solver) = (self.session.set_hash(megabytes), None);
        self
    }

    /// Judges each move of `position`'s history, in the order of play. The first `opening_plies` were given.
    pub fn review(&mut self, position: &Position, opening_plies: usize) -> Vec<MoveReview> {
        self.review_with(position, opening_plies, &Signals::default()).unwrap_or_default()
    }

    /// As [`Reviewer::review`]; `None` if `signals` stop it.
    pub fn review_with(
        &mut self,
        position: &Position,
        opening_plies: usize,
        signals: &Signals,
    ) -> Option<Vec<MoveReview>> {
        // A game's review must not depend on the games before it.
        self.session.clear();
        let mut moves = Vec::new();
        let search = |position: &Position, among| self.best(position, among, signals);
        walk_back(position.clone(), opening_plies, search, |review| moves.push(review))?;
        moves.reverse();
        Some(moves)
    }

    /// Every move that keeps the result of an unfinished position, if the solver can tell in time.
    pub fn right_moves(&mut self, position: &Position, signals: &Signals) -> Option<Vec<Move>> {
        let query = self.limited(Query::weak());
        self.solver(position.game()).best_moves(position, &query, signals).ok()
    }

    /// A line for each fifth move that was offered in `game`, with its score for Black. The best comes first.
    pub fn judge_offers(&mut self, game: &RecordedGame, signals: &Signals) -> Vec<Line> {
        let mut four = game.main_line();
        (4..four.history().len()).for_each(|_| _ = four.undo());
        if game.offers.is_empty() { Vec::new() } else { self.lines(&four, game.offers.clone(), signals) }
    }

    /// A line for each of `moves`, the best first.
    pub(super) fn lines(&mut self, position: &Position, moves: Vec<Move>, signals: &Signals) -> Vec<Line> {
        self.session.settings_mut().multi_pv = moves.len();
        let report =
            self.session.search_with(position, &self.limits.clone().with_search_moves(moves), signals, drop);
        self.session.settings_mut().multi_pv = 1;
        report.lines
    }

    fn best(&mut self, position: &Position, among: Vec<Move>, signals: &Signals) -> Option<(Score, Move)> {
        // The solver is many times faster than a search, which also works out the whole line.
        let plan = Plan::new(position, &self.limits, Duration::ZERO);
        if among.is_empty() && !is_large(position.game()) && plan.uses_solvers {
            let query = self.limited(Query::exact().with_best_move());
            if let Ok(Solution { score, best: Some(best), .. }) =
                self.solver(position.game()).solve_with(position, &query, signals)
            {
                return Some((score, best));
            }
        }
        let report =
            self.session.search_with(position, &self.limits.clone().with_search_moves(among), signals, drop);
        report.lines.first().map(|line| (line.score, line.moves[0])).filter(|_| !signals.is_stopped())
    }

    /// The solver ignores a depth, so without nodes or a time it gets one second.
    fn limited(&self, query: Query) -> Query {
        let Limits { nodes, movetime, .. } = self.limits;
        Query { nodes, movetime: movetime.or(nodes.is_none().then_some(Duration::from_secs(1))), ..query }
    }

    fn solver(&mut self, game: Game) -> &Solver {
        self.solver.take_if(|solver| solver.game() != game);
        self.solver.get_or_insert_with(|| {
            Solver::with_options(game, &SolverOptions::default().with_hash_mb(self.hash_mb))
        })
    }
}

impl Evaluator for Reviewer {
    type Answer = (Score, Move);
    const CAN_JOIN: bool = false;

    fn evaluate(&mut self, position: &Position, signals: &Signals) -> Option<(Score, Move)> {
        self.best(position, Vec::new(), signals)
    }
}
