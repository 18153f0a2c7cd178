//! `inarow solve`, and in its submodules what it shares with `inarow analyse`.

pub(super) mod data;
mod queue;
mod row;
mod stream;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use data::{DataArgs, Judge, Task};

use crate::game::Position;
use crate::search::{Question, Settings, Signals, Solution, Solver};

/// Find the exact value of positions, one a line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '4455\\n44553\\n' | inarow solve --notation pons")]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// Find only who wins, not how soon; faster
    #[arg(long)]
    weak: bool,
    /// Give up on a position after this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let data = args.data;
    let format = data.format(if args.weak { Task::WeakSolve } else { Task::Solve })?;
    let question = Question {
        weak: args.weak,
        best_move: format.shows_best_move(),
        all_moves: data.all_moves,
        movetime: args.movetime.map(|time| Duration::from_millis(time.into())),
    };
    let solver = Solver::new(data.game, data.hash, Settings { threads: data.threads, ..data.settings()? });
    data.warn_of_smaller_table(solver.hash_mb());
    let judge = Arc::new(Exact { solver, question });
    data.stream(format, || Arc::clone(&judge))
}

struct Exact {
    solver: Solver,
    question: Question,
}

impl Judge for Arc<Exact> {
    const CAN_JOIN: bool = true;

    fn judge(&mut self, position: &Position, signals: &Signals) -> Option<Solution> {
        self.solver.solve(position, &self.question, signals)
    }
}
