//! The bench signature: a node count that changes only when the search does.

use super::session::Session;
use crate::common::{Effort, Limits};
use crate::game::Position;
use crate::platform::Instant;

/// The game, the moves, and the depth; `None` solves.
const CASES: [(&str, &str, Option<u32>); 10] = [
    ("connect4", "", Some(14)),
    ("connect4", "3 3 3 3 2 4 4 1 2 2", None),
    ("connect4 9x5", "4 4 4 3 3 5 5 3 2 6 6 4 1 1 7 2", None),
    ("connect4 10x6", "4 5 5 4 4 5 3 6 6 3 3 6 5 4 2 1 7 8 2 2 7 7", None),
    ("connect4 9x7 k 5", "4 4 3", Some(10)),
    ("connect4 12x12", "5 6", Some(6)),
    ("tictactoe 4x4 k 4", "b2 c3", None),
    ("gomoku", "h8 i9 j7 h10", Some(10)),
    ("gomoku 20x20 rule caro", "j10 k11 l10 k10", Some(8)),
    ("renju", "h8 h9 j10 i9 g9", Some(10)),
];

/// Searches fixed positions on one thread, each from cleared tables.
pub fn bench() -> Effort {
    let started = Instant::now();
    let mut session = Session::default();
    // Small, as a session that runs the bench has tables of its own.
    session.set_hash(16);
    session.settings_mut().own_book = false;
    let mut nodes = 0;
    for (game, moves, depth) in CASES {
        let mut position = Position::new(game.parse().expect("the game is known"));
        for word in moves.split_whitespace() {
            position.parse_move(word).and_then(|played| position.push(played)).expect("the move is legal");
        }
        session.clear();
        let limits = depth.map_or_else(Limits::solve, Limits::depth);
        let report = session.search(&position, &limits);
        log::info!("{game}: {:?}", report.effort);
        nodes += report.effort.nodes;
    }
    Effort { nodes, elapsed: started.elapsed(), ..Effort::default() }
}
