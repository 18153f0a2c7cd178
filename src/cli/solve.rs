//! `inarow solve`

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::data::{DataArgs, Goal};
use super::output::progress_bar;
use super::status::tell;
use inarow_core::common::Effort;
use inarow_core::engine::Settings;
use inarow_core::solve::{ExactJudge, Query, Solver, SolverOptions};

/// A position that takes longer than this shows its progress, and again at that interval.
const PROGRESS_SECONDS: u64 = 10;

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
    let (progress, started, due) = (progress_bar("positions"), Instant::now(), AtomicU64::new(0));
    let watcher = |effort: Effort| {
        // Of all the threads, only the first to see that a line is due writes it.
        let next = |due| {
            Some(started.elapsed().as_secs()).filter(|&now| now >= due).map(|now| now + PROGRESS_SECONDS)
        };
        if effort.elapsed.as_secs() >= PROGRESS_SECONDS
            && due.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).is_ok()
        {
            progress.suspend(|| tell(&progress_line(effort, query.all_moves)));
        }
    };
    data.stream(format, &progress, || ExactJudge { solver: &solver, query, watcher: Some(&watcher) })
}

fn progress_line(effort: Effort, is_after_a_move: bool) -> String {
    let subject = if is_after_a_move { "the reply to a move scores" } else { "the score is" };
    let bounds = effort.bounds.map(|bounds| format!("; {subject} {bounds}")).unwrap_or_default();
    format!("progress: {} nodes a thread in {} s{bounds}", HumanCount(effort.nodes), effort.elapsed.as_secs())
}
