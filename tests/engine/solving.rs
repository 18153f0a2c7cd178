//! Exact values, against published results.

use std::collections::BTreeSet;
use std::time::Duration;

use inarow::{Engine, Limits, Outcome, Player, Position};

use crate::pipe::{Pipe, answer, best_moves, run};

#[test]
fn small_games_have_their_published_results() {
    for (game, score, plies) in [
        ("tictactoe", "cp 0", 9),
        ("tictactoe 4x3", "mate 4", 7),
        ("tictactoe 4x4", "mate 3", 5),
        ("tictactoe 4x4 k 4", "cp 0", 16),
        ("tictactoe 5x5 k 4", "cp 0", 25),
        ("tictactoe 6x5 k 4", "mate 6", 11),
        ("tictactoe 11x11 k 4", "mate 6", 11),
        ("tictactoe 7x4 k 4", "cp 0", 28),
        ("tictactoe 6x6 k 5", "cp 0", 36),
        ("tictactoe 7x6 k 5", "cp 0", 42),
        ("connect4 4x4", "cp 0", 16),
        ("connect4 5x6", "cp 0", 30),
        ("connect4 6x4", "mate -12", 24),
        ("connect4 7x4", "cp 0", 28),
        ("connect4 8x4", "mate -16", 32),
        ("connect4 4x8", "cp 0", 32),
    ] {
        for threads in [1, 3] {
            let script = format!("newgame {game}\nsetoption name Threads value {threads}\ngo solve");
            assert!(
                run(&script).iter().rfind(|line| line.contains(" pv ")).unwrap().contains(" exact "),
                "{game}"
            );
            let solved = answer(&script);
            assert_eq!((solved.score.as_str(), solved.pv.len()), (score, plies), "{game}");
        }
    }
}

#[test]
fn the_long_win_of_9x4_has_its_distance() {
    // The empty board takes a minute, and is won in 12 by this line.
    let solved = answer("newgame tictactoe 9x4 k 4\nplay e2 d3 f3 f2\ngo solve");
    assert_eq!((solved.score.as_str(), solved.pv.len()), ("mate 10", 19));
}

#[test]
fn the_book_solves_the_empty_board_with_a_whole_line() {
    // Without the book this takes fifty million nodes.
    let solved = answer("go solve nodes 5000000");
    assert_eq!((solved.score.as_str(), solved.best.as_str(), solved.pv.len()), ("mate 21", "3", 41));
    assert!(answer("setoption name OwnBook value false\ngo solve nodes 1000000").score.starts_with("cp"));
}

#[test]
fn a_long_solve_shows_bounds_that_hold_the_true_score() {
    // O wins the empty 9x6 board on ply 52, which takes hours to prove.
    let mut engine = Pipe::new();
    let lines = engine.send("newgame connect4 9x6\ngo solve").until("info string bounds ");
    let [.., effort, bounds] = &lines[..] else { panic!("{lines:#?}") };
    let lower = bounds.strip_prefix("info string bounds from mate -").and_then(|rest| rest.split(' ').next());
    assert!(effort.starts_with("info nodes ") && lower.unwrap().parse::<u32>().unwrap() <= 26, "{lines:#?}");
}

#[test]
fn a_depth_limits_a_solve() {
    let lines = run("newgame connect4 10x10\ngo solve depth 3");
    assert!(lines[lines.len() - 2].starts_with("info depth 3 "), "{lines:#?}");
}

#[test]
fn a_seed_picks_among_the_best_moves_and_repeats() {
    for (setup, go, best) in [
        ("newgame tictactoe\nplay b2", "depth 8", vec!["a1", "a3", "c1", "c3"]),
        ("newgame tictactoe\nplay a1 b2 c3", "solve", vec!["a2", "b1", "b3", "c2"]),
        ("newgame connect4 4x4", "solve", vec!["0", "1", "2", "3"]),
        ("newgame connect4\nposition moves 3 3 4 4", "movetime 5000", vec!["2", "5"]),
    ] {
        let script: String =
            (1..40).map(|seed| format!("setoption name Seed value {seed}\n{setup}\ngo {go}\n")).collect();
        let (first, second) = (run(&script), run(&script));
        assert_eq!(best_moves(&first), best_moves(&second), "{setup}");
        assert_eq!(
            best_moves(&first).into_iter().collect::<BTreeSet<_>>(),
            best.into_iter().collect(),
            "{setup}"
        );
    }
}

/// Lets the engine move for X, and returns the position reached and the moves that it said the win takes.
fn attack(engine: &mut Engine, position: &Position) -> (Position, i32) {
    engine.set_position(position.clone());
    // It stops once its score is exact, which is long before this.
    let report = engine.search(Limits::movetime(Duration::from_secs(600)));
    let moves = report.lines[0].score.mate().filter(|&moves| moves > 0);
    (
        position.play(report.best_move().unwrap()).unwrap(),
        moves.unwrap_or_else(|| panic!("no win in\n{position}")),
    )
}

#[test]
fn the_first_player_beats_every_defence_on_6x5() {
    let game = "tictactoe 6x5 k 4".parse().unwrap();
    let (mut engine, mut open, mut seen) =
        (Engine::new(game), vec![(Position::new(game), 6)], BTreeSet::new());
    while let Some((position, most)) = open.pop() {
        let (next, moves) = attack(&mut engine, &position);
        assert!(moves <= most, "\n{position}");
        if moves == 1 {
            assert_eq!(next.outcome(), Some(Outcome::Win(Player::X)));
        }
        let replies = next.legal_moves().into_iter().map(|reply| next.play(reply).unwrap());
        open.extend(replies.filter(|reached| seen.insert(reached.fen())).map(|reached| (reached, moves - 1)));
    }
    assert!(seen.len() > 1000, "{}", seen.len());
}

#[test]
fn the_first_player_beats_the_longest_defence_on_11x11() {
    let game = "tictactoe 11x11 k 4".parse().unwrap();
    let (mut engine, mut position) = (Engine::new(game), Position::new(game));
    for most in (1..=6).rev() {
        let moves;
        (position, moves) = attack(&mut engine, &position);
        assert_eq!(moves, most);
        engine.set_position(position.clone());
        if let Some(reply) = engine.search(Limits::solve()).best_move() {
            position.push(reply).unwrap();
        }
    }
    assert_eq!(position.outcome(), Some(Outcome::Win(Player::X)));
}

#[test]
fn a_limit_that_is_out_of_reach_does_not_cost_the_win() {
    for limits in ["movetime 60000 depth 99", "wtime 900000 btime 900000 nodes 100000000"] {
        assert_eq!(answer(&format!("go {limits}")).pv[0], "3", "{limits}");
    }
}
