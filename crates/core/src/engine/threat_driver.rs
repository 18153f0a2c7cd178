//! A search for a win by threats and nothing else: `go vcf` and `go vct`.

use super::reporter::Reporter;
use crate::board::with_board;
use crate::common::{
    Event, Limits, Line, NodeCounter, Report, Root, Score, ThreatKind, ThreatOutcome, Value,
};
use crate::eval::EVAL_LIMIT;
use crate::search::{Algorithm, IterativeDeepening};
use crate::threats::{ThreatSearch, ThreatTable};

/// With no limit to end it, shortening takes the nodes that the first win did, and this many more.
const SHORTENING_NODES: u64 = 2_000_000;
/// The depth of the search for a move to name when there is no win.
const FALLBACK_DEPTH: u32 = 4;

/// Reports the first win and each shorter one, and returns the last report.
pub(super) fn seek_threats(
    kind: ThreatKind,
    root: &Root,
    limits: &Limits,
    threads: usize,
    table: &ThreatTable,
    reporter: &Reporter,
    mut counter: NodeCounter,
) -> Report {
    if kind.check(root.position.game()).is_err() {
        return report_no_win(ThreatOutcome::Unserved, root, reporter, counter);
    }
    let first_moves = root.is_restricted.then_some(&root.moves[..]);
    let mut search =
        ThreatSearch::new(root.position, root.position.to_move(), kind, first_moves, table, threads)
            .with_network(root.network);
    let longest = limits.depth.into_iter().chain(limits.mate.map(|moves| moves.saturating_mul(2))).min();
    search.limit_length(longest.unwrap_or(u32::MAX));
    match search.improve(reporter.budget, &mut counter) {
        Ok(true) => {}
        Ok(false) if longest.is_none_or(|plies| plies as usize > root.position.empty_count() + 1) => {
            return report_no_win(ThreatOutcome::RuledOut, root, reporter, counter);
        }
        _ => return report_no_win(ThreatOutcome::Unknown, root, reporter, counter),
    }
    if limits.movetime.is_none() && limits.nodes.is_none() && !limits.infinite {
        counter.allow(counter.nodes() + SHORTENING_NODES);
    }
    // The last report repeats the line, with all the work that was done.
    let mut is_shortening = true;
    loop {
        let line = search.best.clone().expect("a win was found");
        let report = send(ThreatOutcome::Win, line.moves.len() as u32, line, reporter, &mut counter);
        if !is_shortening || limits.mate.is_some() {
            return report;
        }
        is_shortening =
            !reporter.budget.is_spent() && search.improve(reporter.budget, &mut counter) == Ok(true);
    }
}

/// A caller still needs a move, so a shallow search finds one if there is time.
fn report_no_win(
    outcome: ThreatOutcome,
    root: &Root,
    reporter: &Reporter,
    mut counter: NodeCounter,
) -> Report {
    let (depth, mut line) = with_board!(root.position, |board| {
        let board = board.with_network(root.network);
        let mut deepening =
            IterativeDeepening::new(board, root, Algorithm::Tuned, 1, &reporter.tables.general, None);
        let last_depth = FALLBACK_DEPTH.min(root.position.empty_count() as u32);
        while deepening.depth < last_depth && deepening.deepen(&mut counter).is_ok() {}
        (deepening.depth, deepening.lines().swap_remove(0))
    });
    // Here a mate always means a win of the kind that was asked for.
    if let Some(mate) = line.score.mate() {
        line.score = Score { value: Value::Estimate(mate.signum() * 2 * EVAL_LIMIT), exact: false };
    }
    send(outcome, depth, line, reporter, &mut counter)
}

fn send(
    outcome: ThreatOutcome,
    depth: u32,
    line: Line,
    reporter: &Reporter,
    counter: &mut NodeCounter,
) -> Report {
    counter.flush();
    let (effort, seldepth) = (reporter.effort(), depth.max(line.moves.len() as u32));
    let report = Report { depth, seldepth, effort, lines: vec![line], threats: Some(outcome) };
    reporter.send(Event::Report(report.clone()));
    report
}
