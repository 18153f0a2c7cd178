//! `inarow tree`, against a plain minimax and against the engine's own counts.

use inarow::{Game, Notation, Outcome, Position};
use serde_json::Value;

use crate::{random_lines, run};

const WIN: i64 = 1_000_000;

fn tree(arguments: &str) -> Value {
    let ran = run(&format!("tree {arguments} --output json"), "");
    serde_json::from_str(&ran.output).unwrap_or_else(|_| panic!("{ran:?}"))
}

/// The last `info` line of the engine.
fn engine_line(script: &str) -> String {
    run("", script.replace('|', "\n"))
        .output
        .lines()
        .rfind(|line| line.starts_with("info depth"))
        .unwrap()
        .into()
}

/// The value for the side to move at the root, of a game that is searched to its end.
fn minimax(position: &Position, ply: i64, ply_cost: i64) -> i64 {
    let sign = if ply % 2 == 0 { 1 } else { -1 };
    let after = |played| sign * minimax(&position.play(played).unwrap(), ply + 1, ply_cost);
    match position.outcome() {
        Some(Outcome::Win(_)) => -sign * (WIN - ply * ply_cost),
        Some(Outcome::Draw) => 0,
        None => sign * position.legal_moves().into_iter().map(after).max().unwrap(),
    }
}

/// Checks each node's claims, and counts those below it.
fn check(node: &Value, position: &Position, ply: i64, ply_cost: i64) -> u64 {
    let (value, truth) = (node["value"].as_i64().unwrap(), minimax(position, ply, ply_cost));
    let (alpha, beta) =
        (node["alpha"].as_i64().unwrap_or(i64::MIN), node["beta"].as_i64().unwrap_or(i64::MAX));
    let holds = match node["bound"].as_str().unwrap() {
        "exact" => truth == value,
        "lower" => truth >= value && value >= beta,
        _ => truth <= value && value <= alpha,
    };
    assert!(holds, "the truth is {truth} at {node} in\n{position}");
    let [children, cut] = ["children", "cut"].map(|key| node[key].as_array().unwrap());
    assert!(cut.is_empty() || if node["type"] == "max" { value >= beta } else { value <= alpha }, "{node}");
    let moves = children.iter().map(|child| &child["move"]).chain(cut);
    let moves: Vec<_> = moves.map(|name| position.parse_move(name.as_str().unwrap()).unwrap()).collect();
    assert_eq!(moves, position.legal_moves());
    let below = |(child, played)| 1 + check(child, &position.play(played).unwrap(), ply + 1, ply_cost);
    children.iter().zip(moves).map(below).sum()
}

#[test]
fn every_node_agrees_with_a_plain_minimax_and_the_count_with_the_engine() {
    for line in random_lines("tictactoe", 8, 6).lines() {
        let position = Notation::Moves.read(Game::TICTACTOE, line).unwrap();
        for (algorithm, distance) in [("minimax", true), ("alphabeta", true), ("alphabeta", false)] {
            if position.outcome().is_some() {
                continue;
            }
            let flag = if distance { "" } else { "--no-win-distance" };
            let tree = tree(&format!("'{line}' --game tictactoe --depth 9 --algorithm {algorithm} {flag}"));
            let nodes = check(&tree["root"], &position, 0, distance.into());
            let best =
                tree["root"]["children"].as_array().unwrap().iter().find(|child| child["best"] == true);
            let info = engine_line(&format!(
                "newgame tictactoe|position moves {line}|setoption name Algorithm value {algorithm}|\
                 setoption name Win Distance value {distance}|go depth 9"
            ));
            assert_eq!(tree["nodes"], nodes);
            assert!(info.contains(&format!(" nodes {nodes} ")), "{info}");
            assert!(info.contains(&format!(" pv {}", best.unwrap()["move"].as_str().unwrap())), "{info}");
        }
    }
}

#[test]
fn the_well_known_counts_of_tic_tac_toe_come_out() {
    for (algorithm, nodes) in [("minimax", 549_945), ("alphabeta", 18_296)] {
        let info = engine_line(&format!(
            "newgame tictactoe|setoption name Algorithm value {algorithm}|\
             setoption name Win Distance value false|go depth 9"
        ));
        assert!(info.contains(&format!("score cp 0 exact nodes {nodes} ")), "{info}");
    }
}

#[test]
fn with_all_wins_alike_the_first_is_kept_and_not_called_exact() {
    // X wins at once with c1, and later with a3, which is tried first.
    let search = |distance: bool| {
        engine_line(&format!(
            "newgame tictactoe|setoption name Algorithm value alphabeta|\
             setoption name Win Distance value {distance}|position fen 1oo/3/xx1 x|go depth 5"
        ))
    };
    assert!(search(true).contains("mate 1 exact") && search(true).ends_with("pv c1"));
    assert!(search(false).contains("mate 2 nodes") && search(false).contains("pv a3"), "{}", search(false));
}

#[test]
fn graphviz_gets_a_node_for_each_and_an_edge_to_it() {
    let (dot, tree) = (run("tree 3 --depth 3 --output dot", "").output, tree("3 --depth 3"));
    let count = |text: &str| dot.matches(text).count();
    assert!(dot.starts_with("digraph tree {") && dot.ends_with("}\n"));
    assert_eq!(
        (tree["nodes"].clone(), tree["cut_offs"].clone()),
        (count("-> n").into(), count("-> cut").into())
    );
    assert_eq!((count("[shape="), count("penwidth")), (count("->") + 1, 3));
}

#[test]
fn a_tree_that_is_too_large_is_refused_with_a_depth_that_fits() {
    let ran = run("tree - --algorithm minimax --depth 1000 --max-size 399", "");
    assert_eq!((ran.status, ran.output.as_str()), (1, ""));
    assert!(ran.errors.contains("more than 399 nodes; depth 3 would fit, with 399"), "{ran:?}");
    assert_eq!(tree("- --algorithm minimax --depth 3 --max-size 399")["nodes"], 399);
    assert!(run("tree - --max-size 6", "").errors.contains("no depth would fit"));
}

#[test]
fn bad_calls_name_their_cause() {
    for (arguments, status, cause) in [
        ("'3 9'", 1, "'9' is not a column"),
        ("'0 1 0 1 0 1 0'", 1, "the game is over"),
        ("- --algorithm tuned", 2, "minimax, alphabeta"),
        ("- --depth 0", 2, "--depth"),
    ] {
        let ran = run(&format!("tree {arguments}"), "");
        assert!(ran.status == status && ran.errors.contains(cause), "{ran:?}");
    }
}
