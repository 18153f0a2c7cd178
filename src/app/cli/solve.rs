//! `inarow solve`

use std::process::ExitCode;
use std::time::Duration;

use super::data::{DataArgs, Goal};
use crate::engine::Settings;
use crate::solve::{ExactJudge, Query, Solver, SolverOptions};

/// Find the exact value of positions, one a line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '4455\\n44553\\n' | inarow solve --notation pons")]
pub struct SolveArgs {
    #[command(flatten)]
    data: DataArgs,
    /// Find only who wins, not how soon; faster
    #[arg(long)]
    weak: bool,
    /// Give up on a position after this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
}

pub fn run(args: SolveArgs) -> anyhow::Result<ExitCode> {
    let data = args.data;
    let format = data.format(if args.weak { Goal::WeakSolve } else { Goal::Solve })?;
    let query = Query {
        weak: args.weak,
        best_move: format.shows_best_move(),
        all_moves: data.all_moves,
        nodes: None,
        movetime: args.movetime.map(|time| Duration::from_millis(time.into())),
    };
    let Settings { own_book: book, book_file, .. } = data.settings()?;
    let solver = Solver::with_options(
        data.game,
        &SolverOptions { hash_mb: data.hash, threads: data.threads, book, book_file },
    );
    data.warn_of_smaller_table(solver.options().hash_mb);
    data.stream(format, || ExactJudge { solver: &solver, query })
}
