//! Matches of the real engine: openings, protocols, statistics.

use std::collections::HashSet;

use inarow::Position;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, varied_match};

const OURS: &str = "inarow match --engine inarow --engine inarow --option Hash=1";

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

fn opening(game: &Value) -> String {
    words(&game["moves"])[..game["opening_plies"].as_u64().unwrap() as usize].join(" ")
}

fn openings(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.succeeds(&format!("{OURS} --depth 1 --out r {arguments}"));
    sandbox.games("r").iter().map(opening).collect()
}

#[test]
fn every_recorded_game_replays_to_its_result() {
    let sandbox = Sandbox::new();
    for (game, protocol) in [
        ("connect4", "inarow"),
        ("connect4", "uci"),
        ("connect4", "ugi"),
        ("connect4 9x4 k 3", "inarow"),
        ("connect4 1x2 k 2", "inarow"),
        ("tictactoe", "uci"),
        ("gomoku 9x7 rule caro", "gomocup"),
        ("renju 9x9", "gomocup"),
    ] {
        let arguments = format!("--game '{game}' --first protocol={protocol} --second option.Hash=1");
        let report = sandbox.report(&format!(
            "inarow match --engine inarow --engine inarow --depth 2 --games 4 --concurrency 2 --out r --overwrite {arguments}"
        ));
        assert_eq!((&report["games"], &report["forfeits"]), (&json!(4), &json!([{}, {}])), "{arguments}");
        for record in sandbox.games("r") {
            let text = |field: &str| record[field].as_str().unwrap();
            let mut position = Position::from_fen(text("game").parse().unwrap(), text("start")).unwrap();
            for word in words(&record["moves"]) {
                position.push(position.parse_move(word).unwrap()).unwrap();
            }
            assert_eq!(position.outcome().unwrap().to_string(), text("result"));
        }
    }
}

#[test]
fn generated_openings_are_paired_distinct_and_follow_the_seed() {
    let sandbox = Sandbox::new();
    let first = openings(&sandbox, "--games 12 --seed 5");
    assert!(first.chunks(2).all(|pair| pair[0] == pair[1] && pair[0].split(' ').count() == 6), "{first:?}");
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), 6);
    for pair in sandbox.games("r").chunks(2) {
        assert!(pair[0]["x"] == pair[1]["o"] && pair[0]["x"] != pair[1]["x"]);
    }
    openings(&sandbox, "--games 5 --seed 5 --overwrite");
    assert_eq!(openings(&sandbox, "--games 12 --seed 5 --resume --concurrency 3"), first);
    assert_ne!(openings(&sandbox, "--games 12 --seed 6 --overwrite"), first);
}

#[test]
fn generated_openings_are_balanced() {
    // Seven of the twelve two-move openings are won for X, yet perfect players draw all that are dealt first.
    let report = Sandbox::new().report(&format!("{OURS} --game tictactoe --depth 9 --games 8"));
    assert_eq!([&report["draws"], &report["repeats"]], [8, 0]);
}

#[test]
fn a_file_of_openings_is_played_in_order_and_again() {
    let sandbox = Sandbox::new();
    sandbox.write("o", "\u{feff}opening\r\n# mine\r\n\r\n3, 3\t4 # why\r\npons 11\r\nD1d2\r\n");
    let played = openings(&sandbox, "--openings o --games 7");
    assert_eq!(played, ["3 3 4", "3 3 4", "0 0", "0 0", "3 3", "3 3", "3 3 4"]);
    for (contents, cause) in
        [("3\n3 7\n", "o:2"), ("0 1 0 1 0 1 0", "already over"), ("# none", "no opening")]
    {
        sandbox.write("o", contents);
        sandbox.refuses(&format!("{OURS} --openings o"), cause);
    }
}

#[test]
fn a_test_stops_when_it_is_decided_and_stays_decided() {
    let sandbox = Sandbox::new();
    for (first, second, accepted) in [("inarow", "inarow illegal", "H1"), ("inarow illegal", "inarow", "H0")]
    {
        let command = format!("{} --depth 1 --sprt -100,100 --out {accepted}", varied_match(first, second));
        let report = sandbox.report(&format!("{command} --concurrency 2"));
        assert_eq!(report["sprt"]["accepted"], accepted);
        assert_eq!(sandbox.report(&format!("{command} --resume")), report);
        let summed = sandbox.succeeds(&format!("inarow match --report {accepted} --sprt -100,100"));
        assert_has(&summed, &format!("{accepted} accepted"));
    }
}

#[test]
fn repeated_games_are_no_evidence_and_end_a_test() {
    let sandbox = Sandbox::new();
    sandbox.write("o", "3 3\n2 4\n0 1\n");
    let command = format!("{OURS} --openings o --first depth=2 --second depth=3");
    let once = sandbox.report(&format!("{command} --sprt 0,10 --games 6"));
    let often = sandbox.report(&format!("{command} --sprt 0,10 --fail-on-h0 --out r"));
    assert_eq!(
        [&often["games"], &often["repeats"], &often["sprt"]["accepted"]],
        [&json!(26), &json!(20), &json!(null)]
    );
    for figure in ["elo", "elo_error", "los", "sprt", "distinct_pairs"] {
        assert_eq!(often[figure], once[figure], "{figure}");
    }
    assert_has(&sandbox.succeeds("inarow match --report r"), "20 games repeat earlier ones");

    let ranges = |games: u32| {
        let report = sandbox.report(&format!("{command} --engine inarow depth=1 --games {games}"));
        report["ratings"].as_array().unwrap().iter().map(|it| it["elo_error"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(ranges(18), ranges(6));
}

#[test]
fn wrong_calls_name_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.refuses("inarow match --engine inarow", "twice");
    for (arguments, cause) in [
        ("--tc 1 --depth 2", "cannot be used with"),
        ("--tc 40/60", "10+0.1"),
        ("--games 0", "--games"),
        ("--game chess", "'chess'"),
        ("--sprt 5,0", "ELO0 below ELO1"),
        ("--sprt 0,nan", "ELO0 below ELO1"),
        ("--sprt 0,5 --alpha 0", "--alpha"),
        ("--first dpeth=3", "unknown key"),
        ("--first depth=3 nodes=4", "only one"),
        ("--first protocol=xboard", "gomocup"),
        ("--first option.Hash=many", "many"),
        ("--option 'Hash=1\nquit'", "one line"),
        ("--out absent/r", "cannot write"),
    ] {
        sandbox.refuses(&format!("{OURS} {arguments}"), cause);
    }
}
