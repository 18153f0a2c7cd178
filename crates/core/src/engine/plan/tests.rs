//! A limit only ends a search sooner.

use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::Session;
use crate::framework::{Clock, Limits, Report, ThreatKind};
use crate::game::testing::{position, random_games};
use crate::game::{Game, Position};
use crate::solve::{Query, Solver};

const HOURS: Duration = Duration::from_secs(100_000);

fn search(position: &Position, limits: &Limits) -> Report {
    let mut session = Session::default();
    session.set_hash(4);
    session.search(position, limits)
}

#[test]
fn a_limit_that_is_never_reached_changes_neither_move_nor_score() {
    let mut random = ChaCha8Rng::seed_from_u64(23);
    for game in ["connect4", "connect4 9x7", "tictactoe", "tictactoe 5x5 k 4", "gomoku 9x9", "renju"] {
        for position in random_games(game, 3).sample(&mut random, 8) {
            let (depth, nodes) = (random.random_range(1..=5), random.random_range(1..20_000));
            let by_depth = Limits::depth(depth);
            let mut bases = vec![by_depth.clone(), Limits::nodes(nodes), Limits::solve().with_nodes(nodes)];
            bases.push(Limits::default().with_mate(2).with_nodes(nodes));
            for base in bases {
                let answer = |limits: &Limits| {
                    let best = search(position, limits).lines.swap_remove(0);
                    (best.moves[0], best.score)
                };
                let other = if base == by_depth {
                    base.clone().with_nodes(1 << 40)
                } else {
                    base.clone().with_depth(99)
                };
                let timed =
                    [base.clone().with_movetime(HOURS), base.clone().with_clock(Clock::new(HOURS, HOURS))];
                let expected = answer(&base);
                for limits in timed.iter().chain([&other]) {
                    assert_eq!(answer(limits), expected, "{limits:?}\n{position}");
                }
            }
        }
    }
}

#[test]
fn an_idle_depth_or_number_of_nodes_keeps_the_book() {
    let clock = Limits::default().with_clock(Clock::new(HOURS, Duration::ZERO));
    for limits in [Limits::movetime(HOURS).with_depth(99), clock.with_nodes(100_000_000), Limits::depth(99)] {
        let best = search(&Position::new(Game::CONNECT4), &limits).lines.swap_remove(0);
        assert_eq!(format!("{} {}", best.moves[0], best.score), "3 mate 21 exact", "{limits:?}");
    }
}

#[test]
fn a_small_depth_knows_nothing_deeper_however_short_the_time() {
    let limits = Limits::depth(8).with_clock(Clock::new(Duration::from_millis(12), Duration::ZERO));
    assert!(
        !super::Plan::new(&Position::new(Game::CONNECT4), &limits, Duration::from_millis(10)).uses_solvers
    );
    assert_eq!(search(&Position::new(Game::CONNECT4), &Limits::depth(8)).lines[0].score.mate(), None);
}

#[test]
fn nodes_are_a_budget_for_the_threat_solver_too() {
    let moves = "j12 i11 k12 j11 n12 k11 h11 h10 i10 l10 k9 m10 l9 h9 m9 i9 h8 j9 i8 l8 k8 h7 m8 j7 k7";
    let score = search(&position("renju", moves), &Limits::nodes(50_000)).lines[0].score;
    assert!(score.mate().is_some_and(|moves| moves > 0), "{score}");
}

#[test]
fn multi_pv_lists_each_move_that_wins_by_fours() {
    let mut session = Session::default();
    session.settings_mut().multi_pv = 5;
    let report = session.search(&position("renju", "h8 a1 h9 a4 h10 a7"), &Limits::threats(ThreatKind::Vcf));
    let mut wins: Vec<String> =
        report.lines.iter().map(|line| format!("{} {}", line.moves[0], line.score)).collect();
    wins.sort();
    assert_eq!(wins, ["h11 mate 2", "h7 mate 2"]);
}

#[test]
fn a_solve_that_gives_up_has_true_bounds() {
    let (start, signals) = (position("connect4 6x5", ""), Default::default());
    for query in [Query::exact(), Query::exact().with_all_moves()] {
        let range =
            Solver::new(start.game()).attempt(&start, &query.with_nodes(30_000), &signals, None).unwrap_err();
        let text = range.to_string();
        assert!(
            (text.starts_with("from mate -") || text.starts_with("from draw")) && !text.contains("to mate -"),
            "the board is a draw, not {text}"
        );
        assert!(query.all_moves || text != "from mate -1 to mate 1", "{text}");
    }
}

#[test]
fn the_longest_game_does_not_overflow_a_small_stack() {
    let work = || {
        let start = position("connect4 26x26 k 26", "");
        assert!(search(&start, &Limits::solve().with_nodes(20_000)).best_move().is_some());
        let column = position("connect4 1x26 k 26", "");
        assert!(Solver::new(column.game()).solve(&column, &Query::exact()).is_ok());
        let _ = Solver::new(start.game()).solve(&start, &Query::weak().with_nodes(200_000));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}
