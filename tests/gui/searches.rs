use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Server, about};

#[test]
fn analysis_ends_with_a_proof_for_every_cell() {
    let server = Server::start(&[]);
    let last = server.post("analysis", &about("tictactoe", "b2 b1 a1")).lines().last().unwrap();
    let lines = last["lines"].as_array().unwrap();
    let texts: Vec<&str> = lines.iter().map(|line| line["score"]["text"].as_str().unwrap()).collect();
    assert_eq!(texts, ["loses in 2", "loses in 1", "loses in 1", "loses in 1", "loses in 1", "loses in 1"]);
    assert_eq!(lines[0]["moves"][0], "c3");
}

#[test]
fn analysis_of_a_large_board_shows_the_defences_and_no_far_corner() {
    let server = Server::start(&[]);
    let mut reports = server.post("analysis", &about("gomoku", "h8 h9 i8 i9 j8")).lines();
    let report = reports.find(|report| report["depth"].as_u64() >= Some(3)).unwrap();
    let mut cells: Vec<&str> =
        report["lines"].as_array().unwrap().iter().map(|line| line["moves"][0].as_str().unwrap()).collect();
    cells.sort();
    assert_eq!(cells, ["g8", "k8"]);
}

#[test]
fn a_review_names_the_fault_and_the_better_move() {
    let server = Server::start(&["--movetime", "60000"]);
    let mut findings: Vec<Value> =
        server.post("review", &about("tictactoe", "b2 a1 a2 c1 c2")).lines().collect();
    assert_eq!(findings.pop(), Some(json!({ "deciding": 4 })));
    findings.reverse();
    let column = |field: &str| Value::from_iter(findings.iter().map(|finding| finding[field].clone()));
    assert_eq!(column("standing"), json!([0.0, 0.0, 0.0, 0.0, 1.0, 1.0]));
    assert_eq!(findings.iter().filter(|finding| !finding["fault"].is_null()).count(), 1);
    let fault = ["name", "better", "why"].map(|field| &findings[3]["fault"][field]);
    assert_eq!(fault, ["threw_draw", "c2", "misses the block at c2"]);
}

#[test]
fn a_given_opening_is_not_judged() {
    let server = Server::start(&["--movetime", "60000"]);
    let faults = |opening: usize| {
        let mut question = about("tictactoe", "b2 b1");
        question["given"] = opening.into();
        server.post("review", &question).lines().filter(|finding| !finding["fault"].is_null()).count()
    };
    assert_eq!([faults(0), faults(2)], [1, 0]);
}

#[test]
fn an_attempt_is_right_if_it_keeps_the_value() {
    let server = Server::start(&["--movetime", "60000"]);
    let fault = |reply: &str| {
        let mut question = about("tictactoe", &format!("b2 {reply}"));
        question["before"] = json!({ "kind": "draw", "text": "draw" });
        server.post("attempt", &question).json()["fault"].take()
    };
    assert_eq!(["a1", "c3", "b1"].map(fault), [Value::Null, Value::Null, "threw_draw".into()]);
}

/// An analysis of the empty board runs for half a minute, and there are only a few engines. If none stopped
/// early, these would take five minutes.
#[test]
fn an_abandoned_search_gives_its_engine_back() {
    let server = Server::start(&[]);
    let started = Instant::now();
    for _ in 0..30 {
        assert!(server.post("analysis", &about("gomoku", "")).json()["lines"].is_array());
        assert!(started.elapsed() < Duration::from_secs(55), "the searches went on");
    }
}

#[test]
fn a_seed_gives_the_same_move_whatever_other_tabs_do() {
    let server = Server::start(&["--movetime", "60000"]);
    let reply = |seed: u64| {
        let mut question = about("connect4", "3 3");
        (question["level"], question["seed"]) = (4.into(), seed.into());
        server.post("move", &question).json()
    };
    let alone: Vec<Value> = (1..12).map(reply).collect();
    let _others = [(); 3].map(|()| server.post("analysis", &about("gomoku", "h8")));
    server.post("move", &about("connect4", "3 3 4 4 1 1")).json();
    assert_eq!((1..12).map(reply).collect::<Vec<_>>(), alone);
}
