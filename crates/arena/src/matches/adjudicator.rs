//! Proves the result of a game in play. It never looks at what the players say.

use inarow_core::board::is_large;
use inarow_core::engine::Session;
use inarow_core::framework::{Limits, Signals, ThreatKind, ThreatOutcome, Value};
use inarow_core::game::{Game, Outcome, Position};
use inarow_core::solve::{Query, Solver, SolverOptions};

const HASH_MB: usize = 4;

/// Made anew for each game, so that where a game ends does not depend on the games before it.
pub(super) struct Adjudicator {
    solver: Solver,
    /// On a large board, wins by threats are proved far sooner than any other.
    threats: Option<Session>,
    nodes: u64,
}

impl Adjudicator {
    /// Each solver gets `nodes` for a position.
    pub fn new(game: Game, nodes: u64) -> Self {
        // With the book, every game of Connect Four would end before its first move.
        let options = SolverOptions::default().with_hash_mb(HASH_MB).with_book(false);
        let threats = (is_large(game) && ThreatKind::Vct.check(game).is_ok()).then(|| {
            let mut session = Session::default();
            session.set_hash(HASH_MB);
            session
        });
        Self { solver: Solver::with_options(game, &options), threats, nodes }
    }

    /// The result of an unfinished position under best play, if it can be proved.
    pub fn result(&mut self, position: &Position, signals: &Signals) -> Option<Outcome> {
        let mover = position.to_move();
        if let Some(session) = &mut self.threats {
            // With `mate` it stops at the first win, and does not seek a shorter one.
            let limits = Limits::threats(ThreatKind::Vct).with_nodes(self.nodes).with_mate(u32::MAX);
            if session.search_with(position, &limits, signals, drop).threats == Some(ThreatOutcome::Win) {
                return Some(Outcome::Win(mover));
            }
        }
        let query = Query::weak().with_nodes(self.nodes);
        match self.solver.solve_with(position, &query, signals).ok()?.score.value {
            Value::Win(_) => Some(Outcome::Win(mover)),
            Value::Loss(_) => Some(Outcome::Win(!mover)),
            Value::Draw => Some(Outcome::Draw),
            Value::Estimate(_) => None,
        }
    }
}
