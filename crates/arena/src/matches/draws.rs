//! Tells the openings that are proven draws from the others.

use anyhow::{Result, anyhow};

use inarow_core::common::{Signals, Value};
use inarow_core::game::{Game, Position};
use inarow_core::solve::{Query, Solver, Unsolved};

pub(super) struct DrawProver {
    solver: Solver,
    query: Query,
}

impl DrawProver {
    pub fn new(game: Game) -> Self {
        // Either takes some seconds. A node without gravity costs far more.
        let nodes = if game.has_gravity() { 200_000_000 } else { 5_000_000 };
        Self { solver: Solver::new(game), query: Query::weak().with_nodes(nodes) }
    }

    /// An opening that is too hard is an error. Passing over it would make the series depend on the solver's speed.
    pub fn is_draw(&self, opening: &Position, signals: &Signals) -> Result<bool> {
        match self.solver.solve_with(opening, &self.query, signals) {
            Ok(solution) => Ok(solution.score.value == Value::Draw),
            Err(Unsolved::Limit) => Err(anyhow!(
                "--drawn-openings: {} is too hard to solve after {} plies; use longer openings or a smaller board",
                opening.game(),
                opening.stone_count()
            )),
            Err(error) => Err(error.into()),
        }
    }
}
