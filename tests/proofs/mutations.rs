//! A proof that has been changed is refused, and the place is named.

use inarow::proof::{Proof, ProofError};
use serde_json::{Value, json};

use crate::{BY_THREATS, proof_of};

fn document(game: &str, moves: &str) -> Value {
    serde_json::from_str(&proof_of(game, moves).to_json()).unwrap()
}

fn samples() -> [Value; 3] {
    [document("renju", BY_THREATS), document("tictactoe", "b2"), document("connect4 5x4 k 3", "-")]
}

/// The first few nodes of the first strategy that have `field`.
fn nodes_with<'a>(proof: &'a Value, field: &'a str) -> Vec<(usize, &'a Value)> {
    let nodes = proof["strategies"][0]["nodes"].as_array().unwrap().iter().enumerate();
    let nodes: Vec<_> = nodes.filter(|(_, node)| node.get(field).is_some()).take(12).collect();
    assert!(!nodes.is_empty(), "no node has {field}");
    nodes
}

/// The refusal of `proof` with one of its nodes changed.
fn refusal(proof: &Value, index: usize, change: impl FnOnce(&mut Value)) -> String {
    let mut changed = proof.clone();
    change(&mut changed["strategies"][0]["nodes"][index]);
    match Proof::from_json(&changed.to_string()) {
        Err(error @ ProofError::Refuted(_)) => error.to_string(),
        other => panic!("node {index} of {changed}: {other:?}"),
    }
}

/// A proof that X wins, by these nodes.
fn claim(game: &str, fen: &str, nodes: Value) -> Result<Proof, String> {
    let strategies = json!([{"player": "x", "nodes": nodes}]);
    let proof = json!({"format": "inarow-proof", "version": 1, "game": game, "position": fen, "result": "p1win", "strategies": strategies});
    Proof::from_json(&proof.to_string()).map_err(|error| error.to_string())
}

#[test]
fn each_dropped_defence_is_named() {
    for proof in samples() {
        for (index, node) in nodes_with(&proof, "replies") {
            for (place, reply) in node["replies"].as_array().unwrap().iter().enumerate() {
                let error = refusal(&proof, index, |node| {
                    drop(node["replies"].as_array_mut().unwrap().remove(place))
                });
                let reply = reply[0].as_str().unwrap();
                assert!(error.contains(&format!("node {index}, after ")) && error.contains(reply), "{error}");
            }
        }
    }
}

#[test]
fn a_dropped_default_answer_or_four_is_refused() {
    let proof = document("renju", BY_THREATS);
    for (index, _) in nodes_with(&proof, "otherwise") {
        let error = refusal(&proof, index, |node| node["otherwise"] = Value::Null);
        assert!(error.contains(&format!("node {index},")) && error.contains("has no answer"), "{error}");
    }
    for (index, _) in nodes_with(&proof, "finish") {
        let error = refusal(&proof, index, |node| drop(node["finish"].as_array_mut().unwrap().pop()));
        assert!(error.contains(&format!("node {index},")) && error.contains("no more fours"), "{error}");
    }
}

#[test]
fn a_changed_move_is_refused_in_the_line_that_has_it() {
    let proof = document("renju", BY_THREATS);
    for (index, _) in nodes_with(&proof, "move") {
        assert!(refusal(&proof, index, |node| node["move"] = json!("a15")).contains(" a15"));
        assert!(refusal(&proof, index, |node| node["move"] = json!("k5")).ends_with("cell k5 is occupied"));
    }
}

#[test]
fn a_circle_a_wrong_link_and_a_loose_end_are_refused() {
    for proof in samples() {
        for (index, _) in nodes_with(&proof, "next") {
            for (next, cause) in
                [(json!(0), "circle"), (json!(999_999), "no node 999999"), (Value::Null, "goes on")]
            {
                let error = refusal(&proof, index, |node| node["next"] = next);
                assert!(error.contains(&format!("node {index},")) && error.contains(cause), "{error}");
            }
        }
    }
    let draw = document("tictactoe", "b2");
    let error = refusal(&draw, 0, |node| node["replies"][1][1] = node["replies"][0][1].clone());
    assert!(error.contains("stands for another position"), "{error}");
}

#[test]
fn another_position_rule_result_or_version_is_refused() {
    let (win, draw) = (document("renju", BY_THREATS), document("tictactoe", "b2"));
    let fen = win["position"].as_str().unwrap();
    for (proof, field, value, cause) in [
        (&win, "position", json!(fen.replace(" x", " o")), "node 0, at the start"),
        (&win, "position", json!(fen.replacen("15", "ooo12", 1)), "has no answer"),
        (&win, "game", json!("renju 9x9"), "bad position"),
        (&win, "result", json!("p2win"), "needs one for o"),
        (&win, "version", json!(2), "version 2"),
        (&draw, "game", json!("tictactoe k 2"), "node "),
        (&draw, "strategies", json!([draw["strategies"][0]]), "one for x and then one for o"),
    ] {
        let mut changed = proof.clone();
        changed[field] = value;
        let error = Proof::from_json(&changed.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{field}: {error}");
    }
    let mut overclaimed = draw.clone();
    (overclaimed["result"], overclaimed["strategies"]) = (json!("p1win"), json!([draw["strategies"][0]]));
    assert!(Proof::from_json(&overclaimed.to_string()).unwrap_err().to_string().contains("ends as draw"));
}

#[test]
fn a_finish_is_judged_by_the_rule_of_the_game() {
    let (double_four, overline) = ("8/8/8/1xxxo3/x7/x7/x7/o7 x", "8/8/8/8/8/8/8/xxx1xx2 x");
    let (open_three, shut_in) = ("8/8/8/8/8/8/8/2xxx3 x", "8/8/8/8/8/8/8/o1xxx2o x");
    for (rule, fen, fours, cause) in [
        ("freestyle", overline, json!([]), None),
        ("exact", overline, json!([]), Some("no more fours")),
        ("freestyle", "8/8/8/1xxx4/x7/x7/x7/o7 x", json!(["a5"]), None),
        ("renju", "8/8/8/1xxx4/x7/x7/x7/o7 x", json!(["a5"]), Some("double four")),
        ("freestyle", double_four, json!(["a5"]), Some("no more fours")),
        ("freestyle", open_three, json!(["f1"]), None),
        ("freestyle", open_three, json!(["h8", "f1"]), Some("no four")),
        ("freestyle", "oooo4/8/8/8/8/8/8/2xxx3 x", json!(["f1"]), Some("the game ends")),
        ("freestyle", shut_in, json!(["f1"]), None),
        ("caro", shut_in, json!(["f1"]), Some("no four")),
    ] {
        let verdict = claim(&format!("gomoku 8x8 rule {rule}"), fen, json!([{"finish": fours}]));
        match cause {
            None => assert!(verdict.is_ok(), "{rule} {fen}: {verdict:?}"),
            Some(cause) => assert!(
                verdict.as_ref().is_err_and(|error| error.contains(cause)),
                "{rule} {fen}: {verdict:?}"
            ),
        }
    }
}
