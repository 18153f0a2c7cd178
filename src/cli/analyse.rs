//! `inarow analyse`

use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::solve::data::{DataArgs, Judge, Task};
use crate::game::Position;
use crate::search::{Limits, Searcher, Settings, Signals, Solution};

/// Search positions, one a line, within a limit; with none, for a second each
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo h8i9h10 | inarow analyse --game gomoku --notation pos --depth 4 --output jsonl"
)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
}

pub fn run(Args { data, depth, nodes, movetime }: Args) -> anyhow::Result<ExitCode> {
    let format = data.format(Task::Analyse)?;
    let movetime = movetime.map(|time| Duration::from_millis(time.into()));
    let limits = Limits { depth, nodes, movetime, ..Limits::default() };
    let settings = Settings {
        multi_pv: if data.all_moves { data.game.area() } else { 1 },
        move_overhead: Duration::ZERO,
        ..data.settings()?
    };
    // Each thread has a whole table, so that an answer does not depend on their number.
    data.stream(format, || {
        let mut searcher = Searcher::default();
        data.warn_of_smaller_table(searcher.set_hash(data.hash));
        Limited { searcher, limits: limits.clone(), settings: settings.clone() }
    })
}

struct Limited {
    searcher: Searcher,
    limits: Limits,
    settings: Settings,
}

impl Judge for Limited {
    const CAN_JOIN: bool = false;

    fn judge(&mut self, position: &Position, signals: &Signals) -> Option<Solution> {
        self.searcher.clear();
        let report =
            self.searcher.search(position, &self.limits, &self.settings, signals, Instant::now(), &mut drop);
        let scored =
            |first| report.lines.iter().find(|line| line.moves[0] == first).map(|line| (first, line.score));
        Some(Solution {
            score: report.lines.first()?.score,
            best: report.best_move(),
            moves: position.legal_moves().into_iter().filter_map(scored).collect(),
        })
    }
}
