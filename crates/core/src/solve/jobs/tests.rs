//! A solve by jobs against a plain one.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Job, JobTree, Orders};
use crate::framework::Signals;
use crate::game::Position;
use crate::game::testing::{position, random_games};
use crate::solve::{Query, Solution, Solver, SolverOptions};

fn solver(position: &Position) -> Solver {
    Solver::with_options(position.game(), &SolverOptions::default().with_hash_mb(1))
}

/// Results come in any order, and now and then the driver is restarted. Also gives the jobs run and cancelled.
fn by_jobs(position: &Position, query: Query, workers: usize, restarts: f64) -> (Solution, [usize; 2]) {
    let fresh = || {
        let mut tree = JobTree::new(position.clone(), query);
        tree.least_nodes = 20;
        tree
    };
    let (mut tree, mut running, mut counts) = (fresh(), Vec::<(u64, Job)>::new(), [0; 2]);
    let (solvers, mut random) = ([solver(position), solver(position)], ChaCha8Rng::seed_from_u64(1));
    loop {
        match tree.orders(workers) {
            Orders::Done(solution) => return (solution, counts),
            Orders::Work { cancel, start } => {
                running.retain(|(number, _)| !cancel.contains(number));
                running.extend(start);
                counts = [counts[0] + 1, counts[1] + cancel.len()];
            }
        }
        assert!((1..=workers).contains(&running.len()));
        let (number, job) = running.swap_remove(random.random_range(0..running.len()));
        tree.report(number, &job.run(&solvers[random.random_range(0..2)], &Signals::default()));
        if random.random_bool(restarts) {
            let saved = tree.checkpoint();
            (tree, running) = (fresh(), Vec::new());
            tree.resume(&saved).unwrap();
        }
    }
}

#[test]
fn jobs_give_the_solution_that_one_solver_does() {
    let queries = [Query::exact().with_best_move(), Query::weak().with_all_moves()];
    let (mut positions, mut cancelled) =
        (vec![position("connect4 5x4", ""), position("connect4 4x5", "")], 0);
    for (game, empty) in
        [("connect4 9x4", 18), ("connect4 5x4 k 3", 16), ("tictactoe 4x3", 11), ("renju 5x5", 8)]
    {
        let is_small = |position: &Position| [empty, empty - 3, 1].contains(&position.empty_count());
        positions.extend(random_games(game, 6).into_iter().filter(is_small));
    }
    for (number, position) in positions.iter().enumerate() {
        let query = queries[number % 2];
        let (solution, [_, cancels]) = by_jobs(position, query, 1 + 7 * (number % 3 != 2) as usize, 0.05);
        assert_eq!(solution, solver(position).solve(position, &query).unwrap(), "\n{position}");
        cancelled += cancels;
    }
    assert!(cancelled > 0);
}

#[test]
fn a_restart_after_every_job_still_ends() {
    let start = position("connect4 5x4", "");
    let ((_, [plain, _]), (solution, [restarted, _])) =
        (by_jobs(&start, Query::exact(), 1, 0.0), by_jobs(&start, Query::exact(), 1, 1.0));
    assert_eq!(solution.score.to_string(), "cp 0 exact");
    assert!(plain > 20 && restarted < 2 * plain, "{plain} {restarted}");
}

#[test]
fn a_checkpoint_of_another_position_is_refused() {
    let saved = JobTree::new(position("connect4", "3"), Query::exact()).checkpoint();
    let mut tree = JobTree::new(position("connect4", "2"), Query::exact());
    assert_eq!(tree.resume(&saved), Err("it is of another position"));
    assert_eq!(tree.resume(&saved[..saved.len() - 1]), Err("it is damaged"));
}
