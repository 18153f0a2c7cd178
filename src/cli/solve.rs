//! `inarow solve`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::checkpoint::Checkpoint;
use super::data::{Assessment, DataArgs, Goal, all_cores, warn_of_smaller_table};
use super::limits::milliseconds;
use super::output::{progress_bar, tell};
use inarow_core::engine::Settings;
use inarow_core::framework::{Effort, Signals};
use inarow_core::game::Position;
use inarow_core::solve::{DEFAULT_HASH_MB, Evaluator, Query, Solver, SolverOptions};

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
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Save the work here every minute, and go on from it if it is there. It belongs to the first position
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

pub fn run(SolveArgs { data, weak, movetime, checkpoint }: SolveArgs) -> anyhow::Result<ExitCode> {
    let format = data.format(if weak { Goal::WeakSolve } else { Goal::Solve })?;
    // Finding the best of equal moves costs time, which is saved when it is not shown.
    let query =
        Query { weak, best_move: !format.is_pons(), all_moves: data.all_moves, nodes: None, movetime };
    let Settings { own_book: book, book_file, .. } = data.settings()?;
    let (hash_mb, threads) = (data.hash.unwrap_or(DEFAULT_HASH_MB), data.threads.unwrap_or_else(all_cores));
    let options = SolverOptions { hash_mb, grows: data.hash.is_none(), threads, book, book_file };
    let solver = Arc::new(Solver::with_options(format.game, &options));
    warn_of_smaller_table(hash_mb, solver.options().hash_mb);
    let (progress, started, due) = (progress_bar("positions"), Instant::now(), AtomicU64::new(0));
    let watcher = |position: &Position, effort: Effort| {
        // Of all the threads, only the first to see that a line is due writes it.
        let next = |due| {
            Some(started.elapsed().as_secs()).filter(|&now| now >= due).map(|now| now + PROGRESS_SECONDS)
        };
        if effort.elapsed.as_secs() >= PROGRESS_SECONDS
            && due.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).is_ok()
        {
            let (nodes, seconds) = (HumanCount(effort.nodes), effort.elapsed.as_secs());
            let (fen, standing) = (position.fen(), effort.standing());
            progress.suspend(|| {
                tell(&format!("progress on {fen}: {nodes} nodes a thread in {seconds} s{standing}"))
            });
        }
    };
    let evaluators =
        (0..threads).map(|_| BoundingEvaluator { solver: &solver, query, watcher: &watcher }).collect();
    let Some(checkpoint) = checkpoint.as_deref().map(Checkpoint::claim).transpose()?.map(Arc::new) else {
        return data.stream(format, &progress, evaluators, |_| Ok(()));
    };
    let shared = (Arc::clone(&checkpoint), Arc::clone(&solver));
    let begin = move |position: &Position| shared.0.begin(&shared.1, position);
    checkpoint.keep_during(&solver, || data.stream(format, &progress, evaluators, begin))
}

struct BoundingEvaluator<'a> {
    solver: &'a Solver,
    query: Query,
    watcher: &'a (dyn Fn(&Position, Effort) + Sync),
}

impl Evaluator for BoundingEvaluator<'_> {
    type Answer = Assessment;
    const CAN_JOIN: bool = true;

    fn evaluate(&mut self, position: &Position, signals: &Signals) -> Option<Assessment> {
        match self.solver.attempt(
            position,
            &self.query,
            signals,
            Some(&|effort| (self.watcher)(position, effort)),
        ) {
            Ok(solution) => Some(Assessment { solution: Some(solution), ..Assessment::default() }),
            Err(_) if signals.is_stopped() => None,
            Err(bounds) => Some(Assessment { bounds: Some(bounds), ..Assessment::default() }),
        }
    }

    fn prepare_to_join(&mut self, signals: &Signals) {
        self.solver.prepare_to_join(signals);
    }
}
