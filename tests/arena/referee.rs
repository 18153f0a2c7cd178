//! What the referee does beyond the rules of the board: ending games early, drawn openings and swap2.

use std::collections::HashSet;

use inarow::{Game, Notation, Position, Query, Solver, Value as Worth};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, mock_match};

const OURS: &str =
    "inarow match --engine inarow --engine inarow --option Hash=1 --depth 1 --out r --overwrite";

/// The position after the first `plies` of a recorded game, or all.
fn replay(record: &Value, plies: usize) -> Position {
    let game: Game = record["game"].as_str().unwrap().parse().unwrap();
    let moves = record["moves"].as_array().unwrap().iter().take(plies).map(|word| word.as_str().unwrap());
    Notation::Moves.read(game, &moves.collect::<Vec<_>>().join(" ")).unwrap()
}

fn fields(record: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| record[name].clone()).collect()
}

#[test]
fn a_long_game_is_drawn_unless_its_last_ply_wins() {
    let sandbox = Sandbox::new();
    for (plies, expected) in [(6, ["draw", "max_plies"]), (7, ["p1win", "line"])] {
        sandbox.succeeds(&format!(
            "{} --depth 1 --games 1 --max-plies {plies} --out {plies}",
            mock_match("", "")
        ));
        let game = &sandbox.games(&plies.to_string())[0];
        assert_eq!(fields(game, &["result", "reason"]), json!(expected));
        assert_eq!(game["moves"].as_array().unwrap().len(), plies);
    }
    assert_has(
        &sandbox.succeeds("inarow match --report 6"),
        "Ended     1 by the limit of plies\nForfeits  none",
    );
    assert_has(&sandbox.succeeds("inarow review 6"), "6 moves, drawn");
}

#[test]
fn an_adjudicated_result_is_the_true_one() {
    let sandbox = Sandbox::new();
    sandbox.write("five", "h8 a1 h9 a4 i10 a7 j10 o1\n");
    for arguments in
        ["--game 'connect4 5x4' --adjudicate-nodes 50", "--game tictactoe", "--game gomoku --openings five"]
    {
        let report = sandbox.report(&format!("{OURS} --adjudicate --games 6 {arguments}"));
        assert_eq!(report["ended_early"], json!({ "adjudicated": 6 }), "{arguments}");
        for record in sandbox.games("r") {
            let position = replay(&record, usize::MAX);
            let [mover, other] = if position.history().len().is_multiple_of(2) {
                ["p1win", "p2win"]
            } else {
                ["p2win", "p1win"]
            };
            let truth =
                match Solver::new(position.game()).solve(&position, &Query::weak()).unwrap().score.value {
                    Worth::Win(_) => mover,
                    Worth::Loss(_) => other,
                    _ => "draw",
                };
            assert!(position.outcome().is_none() && record["result"] == truth, "{record}");
        }
    }
}

#[test]
fn a_players_score_ends_no_game() {
    let sandbox = Sandbox::new();
    let command = mock_match("inarow boastful", "inarow boastful");
    sandbox.succeeds(
        &format!("{command} --game gomoku --depth 1 --games 1 --adjudicate --max-plies 4 --out r")
            .replace("--game tictactoe", ""),
    );
    let game = &sandbox.games("r")[0];
    assert_eq!([&game["scores"][0], &game["reason"]], ["mate 1 exact", "max_plies"]);
}

#[test]
fn drawn_openings_are_draws() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{OURS} --drawn-openings --opening-plies 4 --games 6"));
    let openings: HashSet<Position> = sandbox.games("r").iter().map(|record| replay(record, 4)).collect();
    let solver = Solver::new(Game::CONNECT4);
    assert_eq!(openings.len(), 3);
    assert!(
        openings
            .iter()
            .all(|opening| solver.solve(opening, &Query::exact()).unwrap().score.value == Worth::Draw)
    );

    // Of the first moves, only the two beside the centre draw.
    sandbox.write("o", "0\n1\n2\n3\n4\n");
    sandbox.succeeds(&format!("{OURS} --drawn-openings --openings o --games 5"));
    let before = sandbox.games("r");
    assert_eq!(
        before.iter().map(|record| &record["moves"][0]).collect::<Vec<_>>(),
        ["2", "2", "4", "4", "2"]
    );
    sandbox.refuses(&format!("{OURS} --drawn-openings --openings empty"), "no drawn opening");
    sandbox.refuses(&format!("{OURS} --drawn-openings --opening-plies 0"), "found no draw");
    assert_eq!(sandbox.games("r"), before);
}

#[test]
fn a_renju_game_says_when_black_was_caught_by_forbidden_points() {
    let sandbox = Sandbox::new();
    let bot =
        "while read -r line; do case $line in isready) echo readyok;; go*) echo bestmove $1;; esac; done";
    sandbox.write("bot", bot);
    for (game, fen, last, expected) in [
        ("renju 7x2", "xxx1xxo/ooox1oo o", "e1", ["draw", "no_moves", "only forbidden points are left to X"]),
        (
            "renju 7x7",
            "xxoxxox/ooxxoxo/xxoooxx/oxxoxoo/xoxooxx/oxooox1/xxx1xxo o",
            "g2",
            ["p2win", "only_forbidden", "X cannot block a four"],
        ),
        (
            "renju",
            "15/15/15/15/15/15/6x8/8oooox2/7x7/7x1x5/15/15/15/15/15 x",
            "h8",
            ["p2win", "forbidden", "h8, the only block of a four"],
        ),
    ] {
        sandbox.write("o", fen);
        let bots = format!("--engine 'sh bot {last}' ").repeat(2);
        let report = sandbox.report(&format!(
            "inarow match {bots} --game '{game}' --openings o --depth 1 --games 1 --out r --overwrite"
        ));
        assert_eq!(fields(&sandbox.games("r")[0], &["result", "reason", "detail"]), json!(expected));
        assert_eq!(report["forfeits"] == json!([{}, {}]), expected[1] != "forbidden");
        assert_eq!(sandbox.report("inarow match --report r"), report);
        sandbox.succeeds("inarow review r --depth 1");
    }
}

/// A match in which A fills the first row and B the third, after these answers to 3 and to 5 stones.
fn swap2_match(a: &str, b: &str) -> String {
    let offer = "\"7,7 9,7 7,10\"";
    format!(
        "inarow match --game gomoku --opening-rule swap2 --tc 600 --out r \
         --engine 'sh swapper.sh 0 {offer} {a}' name=A --engine 'sh swapper.sh 2 {offer} {b}' name=B"
    )
}

#[test]
fn each_course_of_swap2_gives_the_colours_and_the_points_to_the_right_engine() {
    // The side that moves first after the opening and its last stone wins the race along its row.
    for (a, b, actions, x, opening_plies, winner) in [
        ("- -", "SWAP -", &["A offer", "B take_x"][..], "B", 3, "A"),
        ("- -", "12,12 -", &["A offer", "B take_o"], "A", 3, "A"),
        ("- SWAP", "\"12,12 3,12\" -", &["A offer", "B add", "A take_x"], "A", 5, "B"),
        ("- 9,14 owners", "\"12, 12  3,12\" - owners", &["A offer", "B add", "A take_o"], "B", 5, "B"),
    ] {
        let sandbox = Sandbox::new();
        let report = sandbox.report(&format!("{} --games 1", swap2_match(a, b)));
        let game = &sandbox.games("r")[0];
        let choices = game["swap2"]["choices"].as_array().unwrap().iter();
        let told = choices.map(|choice| format!("{} {}", choice["by"], choice["action"]).replace('"', ""));
        assert_eq!(told.collect::<Vec<_>>(), actions);
        assert_eq!(
            fields(game, &["x", "opening_plies", "reason"]),
            json!([x, opening_plies, "line"]),
            "{game}"
        );
        assert_eq!(game["result"], if winner == x { "p1win" } else { "p2win" });
        assert_eq!(report["wins"], u32::from(winner == "A"));
        assert_eq!(report["swap2_sides"], json!([u32::from(x == "A"), u32::from(x == "B")]));
        assert_eq!(replay(game, usize::MAX).outcome().unwrap().to_string(), game["result"]);
    }
}

#[test]
fn a_pair_of_swap2_is_by_opener_and_resumes_from_the_empty_board() {
    // A is X in both games, and each opener wins.
    let (sandbox, command) = (Sandbox::new(), swap2_match("SWAP -", "12,12 -"));
    sandbox.succeeds(&format!("{command} --games 1"));
    let report = sandbox.report(&format!("{command} --games 2 --resume"));
    assert_eq!(fields(&report, &["pairs", "swap2_sides"]), json!([[0, 0, 1, 0, 0], [2, 0]]));
    assert_eq!(
        fields(&sandbox.games("r")[1]["swap2"]["choices"][0], &["by", "action"]),
        json!(["B", "offer"])
    );
    sandbox.refuses(
        &format!("{command} --resume").replace("--opening-rule swap2", ""),
        "the opening rule swap2",
    );

    sandbox.write("o", "c8 d9 m9");
    sandbox.succeeds(&format!("{command} --games 1 --openings o --overwrite"));
    let game = &sandbox.games("r")[0];
    assert_eq!([&game["moves"][0], &game["swap2"]["choices"][0]["by"]], ["c8", "B"]);
}

#[test]
fn a_bad_turn_of_swap2_loses() {
    for (a, b, loser, detail) in [
        ("- -", "7,7 -", 1, "occupied"),
        ("- -", "\"1,1 1,1\" -", 1, "occupied"),
        ("- -", "\"1,1 2,2 3,3\" -", 1, "a swap, a stone or 2 stones"),
        ("- \"1,1 2,2\"", "\"5,5 6,6\" -", 0, "a swap or a stone"),
    ] {
        let sandbox = Sandbox::new();
        let report = sandbox.report(&format!("{} --games 1", swap2_match(a, b)));
        assert_eq!(report["forfeits"][loser], json!({ "illegal": 1 }), "{b}");
        assert_has(sandbox.games("r")[0]["detail"].as_str().unwrap(), detail);
    }
}

#[test]
fn the_real_engine_plays_swap2_in_both_of_its_protocols() {
    let sandbox = Sandbox::new();
    let command =
        "inarow match --engine inarow --engine inarow protocol=gomocup --opening-rule swap2 --nodes 300";
    let report = sandbox.report(&format!("{command} --game 'gomoku 9x9 rule exact' --games 4 --out r"));
    assert_eq!(fields(&report, &["games", "forfeits"]), json!([4, [{}, {}]]));
    sandbox.succeeds("inarow review r --depth 1");
    sandbox.write("o", "h8 h9");
    for (arguments, cause) in [
        ("--game connect4", "without gravity"),
        ("--game gomoku --first protocol=uci", "no command"),
        ("--game gomoku --opening-plies 4", "0, 3 or 5 stones"),
        ("--game gomoku --openings o", "o:1"),
    ] {
        sandbox.refuses(&format!("{command} {arguments}"), cause);
    }
}
