//! `inarow analyse`

use std::process::ExitCode;
use std::time::Duration;

use super::data::{Assessment, DataArgs, Goal, warn_of_smaller_table};
use super::limits::LimitArgs;
use super::output::progress_bar;
use inarow_core::engine::{Session, Settings};
use inarow_core::framework::{Limits, Signals, ThreatKind, ThreatOutcome};
use inarow_core::game::Position;
use inarow_core::search::Algorithm;
use inarow_core::solve::{DEFAULT_HASH_MB, Evaluator, Solution};

/// Search positions, one a line, within a limit; with none, for a second each
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo h8i9h10 | inarow analyse --game gomoku --notation pos --depth 4 --output jsonl"
)]
pub struct AnalyseArgs {
    #[command(flatten)]
    data: DataArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// The playing strength, from 0 (at random) to 10
    #[arg(long, value_name = "N", default_value_t = Settings::FULL_STRENGTH, value_parser = clap::value_parser!(u8).range(..=10))]
    level: u8,
    /// The search: the engine's own, or a textbook's
    #[arg(long, default_value = "tuned", ignore_case = true)]
    algorithm: Algorithm,
    /// Let a textbook's search score all wins alike, however quick
    #[arg(long)]
    no_win_distance: bool,
    /// Seek only a win by continuous fours
    #[arg(long, conflicts_with_all = ["vct", "all_moves", "level", "algorithm"])]
    vcf: bool,
    /// Seek only a win by continuous threats
    #[arg(long, conflicts_with_all = ["all_moves", "level", "algorithm"])]
    vct: bool,
}

pub fn run(
    AnalyseArgs { data, limits, level, algorithm, no_win_distance, vcf, vct }: AnalyseArgs,
) -> anyhow::Result<ExitCode> {
    let format = data.format(Goal::Analyse)?;
    let mut limits = limits.to_limits();
    if vcf || vct {
        let kind = if vcf { ThreatKind::Vcf } else { ThreatKind::Vct };
        kind.check(format.game)?;
        // One hard position must not hold up the rest for ever.
        if limits == Limits::default() {
            limits.movetime = Some(Duration::from_secs(1));
        }
        limits.threats = Some(kind);
    }
    let settings = Settings {
        multi_pv: if data.all_moves { format.game.area() } else { 1 },
        level,
        algorithm,
        win_distance: !no_win_distance,
        move_overhead: Duration::ZERO,
        ..data.settings()?
    };
    // Each thread has a whole table, so that an answer does not depend on their number.
    let hash_mb = data.hash.unwrap_or(DEFAULT_HASH_MB);
    let evaluator = |_| {
        let mut session = Session::default();
        warn_of_smaller_table(hash_mb, session.set_hash(hash_mb));
        *session.settings_mut() = settings.clone();
        LimitedEvaluator { session, limits: limits.clone() }
    };
    let evaluators = (0..data.threads.unwrap_or(1)).map(evaluator).collect();
    data.stream(format, &progress_bar("positions"), evaluators, |_| Ok(()))
}

struct LimitedEvaluator {
    session: Session,
    limits: Limits,
}

impl Evaluator for LimitedEvaluator {
    type Answer = Assessment;
    const CAN_JOIN: bool = false;

    fn evaluate(&mut self, position: &Position, signals: &Signals) -> Option<Assessment> {
        self.session.clear();
        let report = self.session.search_with(position, &self.limits, signals, drop);
        if report.threats == Some(ThreatOutcome::Unknown) {
            return None;
        }
        let scored =
            |first| report.lines.iter().find(|line| line.moves[0] == first).map(|line| (first, line.score));
        let solution = Solution {
            score: report.lines.first()?.score,
            best: report.best_move(),
            moves: position.legal_moves().into_iter().filter_map(scored).collect(),
        };
        Some(Assessment {
            solution: Some(solution),
            bounds: None,
            pv: report.lines[0].moves.clone(),
            threats: self.limits.threats.zip(report.threats),
        })
    }
}
