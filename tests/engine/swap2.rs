//! Swap2 and balancing, in each dialect. Tic-tac-toe's values are known, so nothing here hangs on a network.

use std::collections::HashSet;
use std::process::Command;

use inarow::{Game, Limits, Notation, Session, Value};

use crate::pipe::{BINARY, Pipe, best_moves, between, gist, run};

/// Black has an open three, and White's stones are in the corners.
const BLACK_WINS: &str = "7,7|0,0|7,8|14,0|7,9";

fn value(game: Game, moves: &str) -> Value {
    let position = Notation::Moves.read(game, moves).unwrap();
    Session::default().search(&position, &Limits::solve()).lines[0].score.value
}

fn turn(moves: &str) -> String {
    best_moves(&run(&format!("newgame tictactoe|position moves {moves}|go swap2 depth 9")))[0].into()
}

/// The replies of a brain that plays three in a row, without its progress.
fn small_brain(script: &str) -> Vec<String> {
    let mut brain = Pipe::of(Command::new(BINARY).args(["--game", "tictactoe"]));
    gist(&brain.send(&format!("INFO max_depth 9|{script}")).close()).into_iter().map(String::from).collect()
}

/// Points such as `0,2 1,1` as cells.
fn cells(points: &str) -> String {
    let cell = |point: &str| {
        let (x, y) = point.split_once(',').unwrap_or_else(|| panic!("'{points}' are no points"));
        format!("{}{} ", char::from(b'a' + x.parse::<u8>().unwrap()), y.parse::<u8>().unwrap() + 1)
    };
    points.split(' ').map(cell).collect()
}

#[test]
fn offers_are_level_and_vary() {
    let lines =
        run(&format!("newgame tictactoe|setoption name Seed value 1{}", "|go swap2 depth 9".repeat(6)));
    let offers: HashSet<&str> = best_moves(&lines).into_iter().collect();
    assert!(offers.len() >= 3, "{offers:?}");
    for offer in offers {
        assert_eq!((offer.split(' ').count(), value(Game::TICTACTOE, offer)), (3, Value::Draw), "{offer}");
    }
}

#[test]
fn only_a_seed_repeats_the_offers() {
    let offers = |seed: u32| {
        let script =
            format!("newgame gomoku|setoption name Seed value {seed}{}", "|go swap2 nodes 500".repeat(3));
        best_moves(&run(&script)).join(", ")
    };
    assert_eq!(offers(7), offers(7));
    assert_ne!(offers(0), offers(0));
}

#[test]
fn each_of_the_three_choices_is_made_where_it_is_right() {
    // After these X wins, so the engine takes X.
    assert_eq!(turn("a1 b1 b2"), "swap");
    assert!(matches!(value(Game::TICTACTOE, "a2 b2 c2"), Value::Win(_)));
    assert!(matches!(value(Game::TICTACTOE, &format!("a2 b2 c2 {}", turn("a2 b2 c2"))), Value::Loss(_)));
    assert_eq!(value(Game::TICTACTOE, "b2 a1 c3"), Value::Draw);
    let added = turn("b2 a1 c3");
    assert_eq!(
        (added.split(' ').count(), value(Game::TICTACTOE, &format!("b2 a1 c3 {added}"))),
        (2, Value::Draw)
    );
    assert_eq!(turn("a1 b1 b2 c3 a3"), "swap");
    assert_eq!(turn("a1 a2 b1 b2 a3"), "c2");
}

#[test]
fn what_is_no_turn_of_swap2_is_refused() {
    for script in [
        "go swap2",
        "newgame tictactoe 2x2 k 2|go swap2",
        "newgame gomoku|play h8|go swap2",
        "newgame tictactoe|position fen xx1/3/2x o|go swap2",
        "newgame gomoku|go swap2 infinite",
        "newgame gomoku|go swap2 searchmoves h8",
    ] {
        assert_eq!(gist(&run(script)), ["error", "bestmove (none)"], "{script}");
    }
}

#[test]
fn a_turn_ends_with_any_limit_or_a_stop() {
    for (moves, limit) in
        [("", "movetime 0"), ("", "wtime 300"), ("h8 i9 k7", "btime 300"), ("h8 i9 k7", "depth 0")]
    {
        let lines = run(&format!("newgame renju|position moves {moves}|go swap2 {limit}"));
        let reply = best_moves(&lines)[0];
        assert!(
            reply == "swap" || Notation::Moves.read(Game::RENJU, &format!("{moves} {reply}")).is_ok(),
            "{reply}"
        );
    }
    let mut engine = Pipe::new();
    engine.send("newgame gomoku|go swap2 movetime 9000000").until("info depth");
    assert_eq!(best_moves(&engine.send("stop").until("bestmove"))[0].split(' ').count(), 3);
}

#[test]
fn a_limit_of_nodes_covers_all_candidates() {
    let lines = run("newgame gomoku|go swap2 nodes 5000");
    let nodes: u64 = between(&lines[lines.len() - 2], "nodes", "nps").parse().unwrap();
    assert!((4000..=5000).contains(&nodes), "{nodes}");
}

#[test]
fn swap2board_keeps_the_stones_that_it_places() {
    let replies = small_brain("START 3|SWAP2BOARD|DONE");
    assert_eq!(value(Game::TICTACTOE, &cells(&replies[1])), Value::Draw);

    let mut brain = Pipe::of(Command::new(BINARY).args(["--game", "tictactoe"]));
    brain.send("START 3|INFO max_depth 9|SWAP2BOARD|1,1|0,0|2,2|DONE");
    let added = brain.read_until(|line| line.starts_with(char::is_numeric)).pop().unwrap();
    let (_, fifth) = added.split_once(' ').unwrap();
    assert_eq!(brain.send(&format!("TURN {fifth}")).close(), [format!("ERROR {fifth} is occupied")]);

    let replies = run(&format!("START 15|INFO rule 1|INFO max_depth 4|SWAP2BOARD|{BLACK_WINS}|DONE"));
    assert_eq!(gist(&replies), ["OK", "SWAP"]);
}

#[test]
fn yixin_board_gets_each_step_in_its_own_words() {
    let step = |number: u32, stones: &str| {
        small_brain(&format!("START 3 3|yxboard|{stones}|done|yxswap2step{number}")).split_off(1)
    };
    let words = |lines: Vec<String>| -> Vec<String> {
        lines.iter().map(|line| line.split(' ').nth(2).unwrap().into()).collect()
    };
    assert_eq!(words(step(1, "1,1,1")), ["MOVE1", "MOVE2", "MOVE3"]);
    assert_eq!(step(2, "0,0,2|1,0,1|1,1,2"), ["MESSAGE SWAP2 SWAP1 YES"]);
    assert_eq!(step(2, "0,1,2|1,1,1|2,1,2"), ["MESSAGE SWAP2 SWAP1 NO"]);
    assert_eq!(words(step(2, "1,1,2|0,0,1|2,2,2")), ["MOVE4", "MOVE5"]);
    assert_eq!(step(3, "0,0,2|1,0,1|1,1,2|2,2,1|0,2,2"), ["MESSAGE SWAP2 SWAP2 YES"]);
    assert_eq!(step(3, "0,0,2|0,1,1|1,0,2|1,1,1|0,2,2"), ["MESSAGE SWAP2 SWAP2 NO"]);
    assert_eq!(step(3, "1,1,2|0,0,1|2,2,2"), ["ERROR the board has 3 stones; expected 5 for this step"]);
}

#[test]
fn balancing_stones_keep_the_draw() {
    // Only the centre draws against a corner.
    assert_eq!(small_brain("START 3|YXBOARD|0,0,2|DONE|YXBALANCEONE"), ["OK", "1,1"]);
    // X could win here, and must give the win away.
    let pair = small_brain("START 3|YXBOARD|0,0,1|1,0,2|DONE|YXBALANCETWO 0").pop().unwrap();
    assert_eq!(value(Game::TICTACTOE, &format!("a1 b1 {}", cells(&pair))), Value::Draw);
    let replies = small_brain("START 3 3|yxboard|0,0,2|done|yxbalancetwo 0");
    assert!(replies[1].starts_with("MESSAGE SWAP2 MOVE4 ") && cells(&replies[2]).len() == 3, "{replies:?}");

    let full = "0,0,1|1,1,2|2,2,1|1,0,2|1,2,1|0,2,2|2,0,1|2,1,2";
    let replies = small_brain(&format!("START 3|YXBOARD|{full}|DONE|YXBALANCETWO|YXBALANCEONE x"));
    assert!(replies.len() == 3 && replies[1..].iter().all(|line| line.starts_with("ERROR")), "{replies:?}");
}

#[test]
fn a_higher_target_gets_a_higher_score() {
    let score = |target: i32| -> i32 {
        let lines = run(&format!("START 9|INFO max_depth 1|YXBOARD|4,4,1|3,3,2|DONE|YXBALANCEONE {target}"));
        between(&lines[1], "cp", "nodes").parse().unwrap()
    };
    assert!(score(-5000) < score(5000));
}
