//! A search for a win by threats and nothing else: `go vcf` and `go vct`.

use super::reporter::Reporter;
use crate::board::with_board;
use crate::eval::EVAL_LIMIT;
use crate::framework::{
    Event, Limits, Line, NodeCounter, Report, Root, Score, ThreatKind, ThreatOutcome, Value,
};
use crate::game::Move;
use crate::search::{Algorithm, IterativeDeepening};
use crate::threats::{ThreatSearch, ThreatTable};

/// Unless the search is `infinite`, shortening a win takes at most the nodes that the first win did, and this many more.
const SHORTENING_NODES: u64 = 2_000_000;
/// The depth of the search for a move to name when there is no win.
const FALLBACK_DEPTH: u32 = 4;

/// Reports each win as it is found or shortened, until there is one for each line wanted. Returns the last report.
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
    let longest = limits.depth.into_iter().chain(limits.mate.map(|moves| moves.saturating_mul(2))).min();
    let (mut wins, mut untried) = (Vec::<Line>::new(), root.moves.clone());
    while wins.len() < root.multi_pv {
        let first_moves: Option<&[Move]> = (root.is_restricted || !wins.is_empty()).then_some(&untried);
        let mut search =
            ThreatSearch::new(root.position, root.position.to_move(), kind, first_moves, table, threads);
        search.limit_length(longest.unwrap_or(u32::MAX));
        counter.allow(u64::MAX);
        let nodes_before = counter.nodes();
        match search.improve(reporter.budget, &mut counter) {
            Ok(true) => {}
            _ if !wins.is_empty() => break,
            Ok(false) if longest.is_none_or(|plies| plies as usize > root.position.empty_count() + 1) => {
                return report_no_win(ThreatOutcome::RuledOut, root, reporter, counter);
            }
            _ => return report_no_win(ThreatOutcome::Unknown, root, reporter, counter),
        }
        if !limits.infinite {
            counter.allow(counter.nodes() - nodes_before + SHORTENING_NODES);
        }
        let shortest = loop {
            let line = search.best.clone().expect("a win was found");
            if limits.mate.is_some() {
                break line;
            }
            report_wins([&wins[..], std::slice::from_ref(&line)].concat(), reporter, &mut counter);
            if reporter.budget.is_spent() || search.improve(reporter.budget, &mut counter) != Ok(true) {
                break line;
            }
        };
        untried.retain(|&played| played != shortest.moves[0]);
        wins.push(shortest);
    }
    // The last report has all the work that was done.
    report_wins(wins, reporter, &mut counter)
}

fn report_wins(mut wins: Vec<Line>, reporter: &Reporter, counter: &mut NodeCounter) -> Report {
    wins.sort_by_key(|line| line.score.mate());
    send(ThreatOutcome::Win, wins[0].moves.len() as u32, wins, reporter, counter)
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
    send(outcome, depth, vec![line], reporter, &mut counter)
}

fn send(
    outcome: ThreatOutcome,
    depth: u32,
    lines: Vec<Line>,
    reporter: &Reporter,
    counter: &mut NodeCounter,
) -> Report {
    counter.flush();
    let (effort, seldepth) = (reporter.effort(), depth.max(lines[0].moves.len() as u32));
    let report = Report { depth, seldepth, effort, lines, threats: Some(outcome) };
    reporter.send(Event::Report(report.clone()));
    report
}
