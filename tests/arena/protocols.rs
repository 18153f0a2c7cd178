//! What the runner says in each protocol.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

/// What the first engine hears in one game against a mock that runs in another folder.
fn heard(sandbox: &Sandbox, first: &str, second: &str, arguments: &str) -> String {
    sandbox.succeeds(&format!(
        "mkdir -p other; : >heard; inarow match --engine 'sh {first}' --engine 'sh ../{second}' --second dir=other \
         --games 1 --out r --overwrite {arguments}"
    ));
    sandbox.read("heard").replace('\n', " | ")
}

#[test]
fn each_protocol_of_the_uci_family_is_detected_and_spoken() {
    let sandbox = Sandbox::new();
    sandbox.write("openings", "fen 2x/3/3 moves b2");
    for (protocol, expected) in [
        (
            "inarow",
            "uci | isready | isready | newgame tictactoe | isready | newgame tictactoe | isready | \
             position fen 2x/3/3 o moves b2 | isready | go wtime 600000 btime 600000 winc 500 binc 500 | ",
        ),
        (
            "uci",
            "setoption name UCI_Variant value tictactoe | ucinewgame | isready | \
             position fen 2P/3/3[PPPPpppp] b - - 0 1 moves P@b2 | isready | go wtime 600000 btime 600000 winc 500",
        ),
        (
            "ugi",
            "uginewgame | isready | position fen 2x/3/3 o moves b2 | isready | \
             go p1time 600000 p2time 600000 p1inc 500 p2inc 500 | ",
        ),
    ] {
        let mock = format!("engine.sh {protocol}");
        let heard = heard(&sandbox, &mock, "engine.sh", "--game tictactoe --openings openings --tc 600+0.5");
        assert_has(&heard, expected);
        assert!(heard.ends_with("quit | "), "{heard}");
        let game = &sandbox.games("r")[0];
        assert_eq!((&game["engines"][0]["protocol"], &game["reason"]), (&json!(protocol), &json!("line")));
        assert_eq!(game["start"], "2x/3/3 o");
        assert_eq!(game["moves"], json!(["b2", "a1", "b1", "c1", "a2", "c2"]));
    }
}

#[test]
fn an_engines_own_settings_replace_those_of_both() {
    let sandbox = Sandbox::new();
    let arguments = "--game tictactoe --openings empty --depth 2 --option A=1 --option 'B c=d e' \
                     --first protocol=ugi option.a=2 nodes=9 moves=drops name=Mine";
    let first = heard(&sandbox, "engine.sh ugi", "engine.sh", arguments);
    assert!(
        first.starts_with("ugi | setoption name B c value d e | setoption name a value 2 | isready"),
        "{first}"
    );
    assert_has(&first, "position startpos moves P@a1 P@b1 | isready | go nodes 9");
    for line in ["setoption name A value 1\n", "go depth 2\n"] {
        assert_has(&sandbox.read("other/heard"), line);
    }
    assert_eq!(sandbox.games("r")[0]["x"], "Mine");
}

#[test]
fn gomocup_is_detected_and_survives_dropped_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("openings", "h8i9");
    let arguments = "--game gomoku --openings openings --tc 600+1 --option max_memory=5";
    let heard = heard(&sandbox, "gomocup.sh 0", "gomocup.sh 2", arguments).replace("ABOUT | ", "");
    assert_has(
        &heard,
        "START 15 | INFO rule 0 | INFO max_memory 5 | RESTART | INFO rule 0 | INFO max_memory 5 | INFO timeout_turn 600000 | INFO timeout_match 600000 | \
         INFO time_increment 1000 | INFO time_left 600000 | BOARD | 7,7,1 | 8,8,2 | DONE | ",
    );
    assert_has(&heard, " | TURN 0,2 | ");
    let game = &sandbox.games("r")[0];
    assert_eq!(game["moves"], json!(["h8", "i9", "a1", "a3", "b1", "b3", "c1", "c3", "d1", "d3", "e1"]));
    assert_eq!((&game["x"], &game["result"]), (&json!("Rower #1"), &json!("p1win")));
}

#[test]
fn a_gomocup_move_off_the_board_or_on_a_stone_is_illegal() {
    let sandbox = Sandbox::new();
    for (row, detail) in [("-1", "not a cell"), ("15", "not a cell"), ("0", "occupied")] {
        heard(
            &sandbox,
            "gomocup.sh 0",
            &format!("gomocup.sh {row}"),
            "--game gomoku --openings empty --nodes 5",
        );
        let game = &sandbox.games("r")[0];
        assert_eq!(game["reason"], "illegal");
        assert_has(game["detail"].as_str().unwrap(), detail);
    }
}

#[test]
fn a_forbidden_move_loses_and_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("openings", "a1 o15 c1 o13 d1 o11 e1 m15 f1 m13");
    heard(&sandbox, "engine.sh", "engine.sh", "--game renju --openings openings --depth 1");
    let game = &sandbox.games("r")[0];
    assert_eq!([&game["result"], &game["reason"], &game["moves"][10]], ["p2win", "forbidden", "b1"]);
}

#[test]
fn a_game_or_an_option_that_the_engine_lacks_is_a_wrong_call() {
    let sandbox = Sandbox::new();
    for (engine, arguments, cause) in [
        ("gomocup.sh 0", "--game connect4", "only five in a row"),
        ("gomocup.sh 0", "--game renju", "ERROR unknown rule"),
        ("engine.sh uci", "--game connect4", "does not offer 'cfour'"),
        ("engine.sh uci", "--game renju", "no name for renju"),
        ("engine.sh uci", "--game tictactoe --option Hsah=1", "no option 'Hsah'"),
    ] {
        sandbox.refuses(
            &format!("inarow match --engine 'sh {engine}' --engine 'sh {engine}' {arguments}"),
            cause,
        );
    }
}

#[test]
fn a_brain_is_restarted_for_each_game_or_else_started_anew() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(
        "inarow match --game gomoku --openings empty --engine 'sh gomocup.sh 0' --engine 'sh gomocup.sh 2 stubborn' \
         --games 4 --depth 1 --out r",
    );
    for game in sandbox.games("r") {
        assert_eq!((&game["reason"], game["moves"].as_array().unwrap().len()), (&json!("line"), 9), "{game}");
    }
}

#[test]
fn openings_are_read_as_tables_and_as_offsets() {
    let sandbox = Sandbox::new();
    for (flags, table, opening) in [
        ("", "moves,best\n\"3 3 4 4\",2", json!(["3", "3", "4", "4"])),
        ("", "My openings\ngame;moves\n1;3 3 4", json!(["3", "3", "4"])),
        ("--column line", "line,moves\n3,1 1", json!(["3"])),
        ("--game 'gomoku 20x20'", "-7,-8, -6,-9, -3,-9\n0,0, 1,0", json!(["d3", "e2", "h2"])),
    ] {
        sandbox.write("openings", table);
        sandbox.succeeds(&format!(
            "inarow match --engine inarow --engine inarow --openings openings {flags} --depth 1 --games 1 --out r --overwrite"
        ));
        let game = &sandbox.games("r")[0];
        assert_eq!(
            json!(game["moves"].as_array().unwrap()[..game["opening_plies"].as_u64().unwrap() as usize]),
            opening
        );
    }
    sandbox.write("openings", "3 3 4 4,2");
    sandbox.refuses("inarow match --engine inarow --engine inarow --openings openings", "--column 1");
}
