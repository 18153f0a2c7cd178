//! What iterative deepening claims.

use super::*;

#[test]
fn deepening_claims_only_what_is_true() {
    for positions in late_positions() {
        let (mut oracle, mut session) = (Oracle::default(), Session::default());
        for (index, position) in positions.iter().enumerate() {
            let settings = Settings { multi_pv: [1, 3, 99][index % 3], ..Settings::default() };
            for depth in [1, 2, 4, 11] {
                let report = search(&mut session, position, &Limits::depth(depth), &settings);
                report.lines.iter().for_each(|line| check_line(&mut oracle, position, line));
                let claim = report.lines[0].score.pons(position.empty_count());
                assert!(claim.is_none_or(|score| score == oracle.score(position)), "{report:?}\n{position}");
            }
        }
    }
}

#[test]
fn moves_put_off_for_other_threads_change_no_result() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    for positions in late_positions() {
        let (mut oracle, table) = (Oracle::default(), TranspositionTable::new(1 << 16).unwrap());
        // As if other threads were in half of all nodes, and never came out.
        let _visits: Vec<_> = (0..1 << 15).map(|hash| table.abdada.visit(hash)).collect();
        for position in &positions {
            let task = Root::new(position, &[], 1, 0).unwrap();
            let line = with_board!(position, |board| {
                let mut deepening = IterativeDeepening::new(board, &task, Algorithm::Tuned, 2, &table, None);
                (0..position.empty_count())
                    .for_each(|_| deepening.deepen(&mut NodeCounter::new(&budget)).unwrap());
                whole_line(position, deepening.lines().remove(0), &GeneralSolver { table: &table }, &table)
            });
            check_line(&mut oracle, position, &line);
            let claim = line.score.pons(position.empty_count());
            assert!(claim.is_none_or(|score| score == oracle.score(position)), "{line:?}\n{position}");
        }
    }
}

#[test]
fn what_the_network_cache_holds_changes_no_search() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    let search = |position: &Position, cache: &NetworkCache| {
        let (root, table) =
            (Root::new(position, &[], 1, 0).unwrap(), TranspositionTable::new(1 << 18).unwrap());
        let mut counter = NodeCounter::new(&budget);
        with_board!(position, |board| {
            let mut deepening =
                IterativeDeepening::new(board, &root, Algorithm::Tuned, 1, &table, Some(cache));
            (0..9).for_each(|_| deepening.deepen(&mut counter).unwrap());
            format!("{:?}", (deepening.lines(), counter.nodes()))
        })
    };
    let mut large = NetworkCache::new(1 << 20).unwrap();
    // Each rule has a network of its own, so the second meets the first's answers unless they are cleared.
    for game in ["gomoku", "renju"] {
        let forgetful = NetworkCache::new(128).unwrap();
        large.clear();
        for moves in ["h8 i9 j7 h10", "h8 i9 j7 h10 g11", "c3 e4 d6"] {
            let position = position(game, moves);
            assert_eq!(search(&position, &large), search(&position, &forgetful), "{game} {moves}");
        }
    }
}

#[test]
fn mates_found_with_pruning_survive_every_defence() {
    let mut mates = 0;
    for game in ["gomoku 7x7", "renju 7x7", "tictactoe 6x6 k 4", "gomoku 7x6 rule caro"] {
        let (mut session, solver) = (Session::default(), Solver::new(game.parse().unwrap()));
        for position in random_games(game, 3) {
            let score =
                search(&mut session, &position, &Limits::depth(4), &Settings::default()).lines[0].score;
            let Some(mate) = score.mate().filter(|mate| mate.abs() <= 4) else { continue };
            let truth = solver.solve(&position, &Query::default()).unwrap().score;
            let is_no_later = |truth: i32| truth.signum() == mate.signum() && truth.abs() <= mate.abs();
            assert!(truth.mate().is_some_and(is_no_later), "{score} is {truth} in\n{position}");
            mates += 1;
        }
    }
    assert!(mates > 50, "only {mates} mates were met");
}

#[test]
fn a_proven_end_is_never_forgotten_at_a_later_depth() {
    let caro =
        "e9 f8 h9 i5 f10 h5 g9 f9 h8 e11 g7 g5 f5 g11 f6 i9 e5 d4 e7 h7 i6 e6 f4 f7 g3 d6 f3 f2 e3 d3 d8 d5";
    let random =
        ["gomoku 9x9", "renju 9x9", "connect4 9x7"].into_iter().flat_map(|game| random_games(game, 2));
    let mut proven = 0;
    for position in random.chain([position("gomoku 12x12 rule caro", caro)]) {
        let (mut session, mut results) = (Session::default(), Vec::new());
        session.set_hash(1);
        let note = |event| {
            if let Event::Report(report) = event {
                results.push(report.lines[0].score.mate().map(i32::signum));
            }
        };
        session.search_with(&position, &Limits::depth(8), &Signals::default(), note);
        results.dedup();
        assert!(matches!(results[..], [_] | [None, Some(_)]), "{results:?} in\n{position}");
        proven += usize::from(results.len() == 2);
    }
    assert!(proven > 5, "only {proven} proofs were met");
}
