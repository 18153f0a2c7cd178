//! The bench signature: a node count that changes only when the search does.

use super::session::Session;
use crate::framework::{Effort, Limits, ThreatKind};
use crate::game::testing::position;
use crate::platform::Instant;

/// The game, the moves and the question.
fn cases() -> [(&'static str, &'static str, Limits); 12] {
    let by_threats = |kind| Limits::threats(kind).with_nodes(40_000);
    [
        ("connect4", "", Limits::depth(14)),
        ("connect4", "3 3 3 3 2 4 4 1 2 2", Limits::solve()),
        ("connect4 9x5", "4 4 4 3 3 5 5 3 2 6 6 4 1 1 7 2", Limits::solve()),
        ("connect4 10x6", "4 5 5 4 4 5 3 6 6 3 3 6 5 4 2 1 7 8 2 2 7 7", Limits::solve()),
        ("connect4 9x7 k 5", "4 4 3", Limits::depth(10)),
        ("connect4 12x12", "5 6", Limits::depth(6)),
        ("tictactoe 4x4 k 4", "b2 c3", Limits::solve()),
        ("gomoku", "h8 i9 j7 h10", Limits::depth(10)),
        ("gomoku 20x20 rule caro", "j10 k11 l10 k10", Limits::depth(8)),
        ("renju", "h8 h9 j10 i9 g9", Limits::depth(10)),
        ("gomoku", "h8 h7 i9 g7 j8 f5", by_threats(ThreatKind::Vct)),
        (
            "renju",
            "j12 i11 k12 j11 n12 k11 h11 h10 i10 l10 k9 m10 l9 h9 m9 i9 h8 j9 i8 l8 k8 h7 m8 j7 k7",
            by_threats(ThreatKind::Vcf),
        ),
    ]
}

/// Searches fixed positions on one thread, each from cleared tables.
pub fn bench() -> Effort {
    let started = Instant::now();
    let mut session = Session::default();
    // Small, as a session that runs the bench has tables of its own.
    session.set_hash(16);
    session.settings_mut().own_book = false;
    let mut nodes = 0;
    for (game, moves, limits) in cases() {
        session.clear();
        let report = session.search(&position(game, moves), &limits);
        log::info!("{game}: {:?}", report.effort);
        nodes += report.effort.nodes;
    }
    Effort { nodes, elapsed: started.elapsed(), ..Effort::default() }
}
