//! The exact solvers.

use super::*;

#[test]
fn solving_ranks_every_move_exactly() {
    for positions in late_positions() {
        let (mut oracle, mut session) = (Oracle::default(), Session::default());
        for (index, position) in positions.iter().enumerate() {
            let settings = Settings { multi_pv: 99, seed: index as u64 % 2, ..Settings::default() };
            let lines = search(&mut session, position, &Limits::solve(), &settings).lines;
            lines.iter().for_each(|line| check_line(&mut oracle, position, line));
            let scores: Vec<i32> =
                lines.iter().filter_map(|line| line.score.pons(position.empty_count())).collect();
            assert!(
                scores.len() == position.legal_moves().len() && scores.iter().rev().is_sorted(),
                "\n{position}"
            );
        }
    }
}

#[test]
fn the_bulk_solver_agrees_strongly_and_weakly() {
    for positions in late_positions() {
        let (mut oracle, solver) = (
            Oracle::default(),
            Solver::with_options(positions[0].game(), &SolverOptions::default().with_hash_mb(1)),
        );
        for position in &positions {
            let solve = |query| solver.solve(position, &query).unwrap();
            let all = solve(Query { all_moves: true, ..Query::default() });
            for &(played, score) in &all.moves {
                assert_eq!(
                    score.pons(position.empty_count()),
                    Some(oracle.score_of(position, played)),
                    "\n{position}"
                );
            }
            let best = solve(Query { best_move: true, ..Query::default() });
            assert_eq!((best.score, best.best), (all.score, all.best), "\n{position}");
            let weak = solve(Query { weak: true, best_move: true, ..Query::default() });
            let result = oracle.score(position).signum();
            assert_eq!(weak.score.mate().map_or(0, i32::signum), result, "\n{position}");
            assert_eq!(oracle.score_of(position, weak.best.unwrap()).signum(), result, "\n{position}");
        }
    }
}

#[test]
fn the_two_provers_of_free_placement_answer_alike() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    for (game, games, most_empty) in [
        ("3x3", 40, 9),
        ("4x4", 20, 16),
        ("4x4 k 4", 10, 13),
        ("5x5 k 4", 40, 17),
        ("7x4 k 4", 40, 17),
        ("6x6 k 5", 20, 15),
        ("12x1", 20, 12),
        ("11x11 k 4", 4, 121),
    ] {
        let table = TranspositionTable::new(1 << 22).unwrap();
        let provers: [&dyn Prover; 2] = [&MnkSolver { table: &table }, &GeneralSolver { table: &table }];
        for position in random_games(&format!("tictactoe {game}"), games)
            .iter()
            .filter(|position| position.empty_count() <= most_empty)
        {
            let widest = Bounds::widest(position.empty_count() as u32);
            // On the large board only the questions about quick wins are affordable.
            let is_affordable =
                |target: &i32| most_empty < 100 || target - widest.lower < 3 || widest.upper - target < 3;
            for target in (widest.lower..=widest.upper).filter(is_affordable) {
                let mut counter = NodeCounter::new(&budget);
                let [windows, threats] =
                    provers.map(|prover| prover.ask(position, target, &mut counter).unwrap());
                assert_eq!(
                    windows.bound >= target,
                    threats.bound >= target,
                    "target {target} in\n{position}"
                );
                if let Some(played) = windows.by {
                    let check = ask_about(provers[1], position, played, windows.bound, &mut counter).unwrap();
                    assert!(check.bound >= windows.bound, "{windows:?} in\n{position}");
                }
            }
        }
    }
}
