//! `inarow analyse`

use std::process::ExitCode;
use std::time::Duration;

use super::data::{DataArgs, Goal};
use crate::common::{Limits, Signals};
use crate::engine::{Session, Settings};
use crate::game::Position;
use crate::solve::{Judge, Solution};

/// Search positions, one a line, within a limit; with none, for a second each
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo h8i9h10 | inarow analyse --game gomoku --notation pos --depth 4 --output jsonl"
)]
pub struct AnalyseArgs {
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

pub fn run(AnalyseArgs { data, depth, nodes, movetime }: AnalyseArgs) -> anyhow::Result<ExitCode> {
    let format = data.format(Goal::Analyse)?;
    let movetime = movetime.map(|time| Duration::from_millis(time.into()));
    let limits = Limits { depth, nodes, movetime, ..Limits::default() };
    let settings = Settings {
        multi_pv: if data.all_moves { data.game.area() } else { 1 },
        move_overhead: Duration::ZERO,
        ..data.settings()?
    };
    // Each thread has a whole table, so that an answer does not depend on their number.
    data.stream(format, || {
        let mut session = Session::default();
        data.warn_of_smaller_table(session.set_hash(data.hash));
        *session.settings_mut() = settings.clone();
        LimitedJudge { session, limits: limits.clone() }
    })
}

struct LimitedJudge {
    session: Session,
    limits: Limits,
}

impl Judge for LimitedJudge {
    type Ruling = Solution;
    const CAN_JOIN: bool = false;

    fn judge(&mut self, position: &Position, signals: &Signals) -> Option<Solution> {
        self.session.clear();
        let report = self.session.search_with(position, &self.limits, signals, drop);
        let scored =
            |first| report.lines.iter().find(|line| line.moves[0] == first).map(|line| (first, line.score));
        Some(Solution {
            score: report.lines.first()?.score,
            best: report.best_move(),
            moves: position.legal_moves().into_iter().filter_map(scored).collect(),
        })
    }
}
