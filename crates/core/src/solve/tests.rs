//! Tables that are saved, restored and enlarged.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::hash::{HashTables, Purpose};
use super::prover::ask_among;
use super::{Query, Solver, SolverOptions};
use crate::framework::{Budget, NodeCounter, SearchPath, Signals};
use crate::game::Position;
use crate::game::testing::position;

fn entries(tables: &HashTables) -> BTreeSet<[u64; 3]> {
    let mut all = BTreeSet::new();
    tables.for_each_entry(&Cell::new(0), |entry, _| _ = all.insert(entry));
    all
}

fn nodes_of_a_question(tables: &HashTables, position: &Position, limit: u64) -> u64 {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals).with_nodes(Some(limit));
    let mut counter = NodeCounter::new(&budget);
    let _ = tables.prover(None).ask(position, 1, &mut counter);
    counter.nodes()
}

#[test]
fn entries_move_whole_to_a_table_of_another_size() {
    for game in ["connect4 6x5", "connect4 8x7", "connect4 13x4", "connect4 16x7", "tictactoe 5x5 k 4"] {
        let start = position(game, "");
        let [old, new] = [3, 7].map(|megabytes| HashTables::new(start.game(), megabytes, Purpose::SolveOnly));
        nodes_of_a_question(&old, &start, 20_000);
        old.dearest_entries().into_iter().for_each(|entry| new.restore(entry));
        assert!(entries(&old).len() > 100 && entries(&old) == entries(&new), "{game}");
        // A key that was recovered wrongly would have bits beyond the board.
        let bits = start.game().width() * (start.game().height() + 1);
        let fits = |[low, high, _]: [u64; 3]| {
            (u128::from(high) << 64 | u128::from(low)).unbounded_shr(bits as u32) == 0
        };
        assert!(!start.game().has_gravity() || entries(&old).into_iter().all(fits), "{game}");
    }
}

#[test]
fn a_restored_table_saves_the_work() {
    for game in ["connect4 6x5", "connect4 5x4 k 5", "tictactoe 5x5 k 4"] {
        let start = position(game, "");
        let [old, new] = [8, 5].map(|megabytes| HashTables::new(start.game(), megabytes, Purpose::SolveOnly));
        let first = nodes_of_a_question(&old, &start, u64::MAX);
        old.dearest_entries().into_iter().for_each(|entry| new.restore(entry));
        assert!(nodes_of_a_question(&new, &start, u64::MAX) < first / 10, "{game}");
    }
}

#[test]
fn the_moves_refuted_at_the_root_count_as_settled() {
    let (start, signals, path) = (position("connect4 6x5", ""), Signals::default(), SearchPath::default());
    let (tables, budget) =
        (HashTables::new(start.game(), 8, Purpose::SolveOnly), Budget::unlimited(&signals));
    let mut counter = NodeCounter::new(&budget).with_path(&path);
    // The game is a draw, so the last of these three is searched after two have failed.
    let answer = ask_among(&*tables.prover(None), &start, &start.legal_moves()[..3], 1, &mut counter);
    assert_eq!(answer.unwrap().by, None);
    assert!(path.settled() >= Some(666), "{path:?}");
}

#[test]
fn the_progress_of_solving_every_move_counts_the_moves() {
    let start = position("connect4 6x6", "");
    let (solver, last) = (Solver::new(start.game()), Cell::default());
    let query = Query::exact().with_all_moves();
    solver.attempt(&start, &query, &Signals::default(), Some(&|effort| last.set(effort))).unwrap();
    // The last three moves mirror the first three, so they may cost too little to be reported.
    let counts = (2..6).map(|solved| format!("; {solved} of 6 moves solved"));
    assert!(counts.into_iter().any(|count| last.get().standing().contains(&count)), "{:?}", last.get());
}

#[test]
fn a_table_that_grows_gives_the_same_answer() {
    let start = position("connect4 9x4", "");
    for threads in [1, 3] {
        let options = SolverOptions::default().with_hash_mb(1).with_growth(true).with_threads(threads);
        let solver = Solver::with_options(start.game(), &options);
        let solution = solver.solve(&start, &Query::exact()).unwrap();
        assert_eq!(solution.score.to_string(), "mate -18 exact");
        // A megabyte has room for fewer entries, of which a checkpoint has 24 bytes each.
        assert!(solver.checkpoint(&start).len() > 24 << 17);
    }
}
