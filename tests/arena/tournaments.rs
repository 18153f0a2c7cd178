//! More than two engines: pairings, the cross table, records, and the exit status for CI.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, mock_match, varied_match};

/// From the empty board, A never loses, B takes the first free cell, and C always forfeits.
const THREE: &str = "inarow match --game tictactoe --depth 1 --engine 'sh engine.sh' name=B \
    --engine inarow name=A depth=9 option.Hash=1 --engine 'sh engine.sh inarow illegal' name=C";

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn pairings(sandbox: &Sandbox) -> Vec<String> {
    let name = |side: &Value| side.as_str().unwrap().to_string();
    sandbox.games("r").iter().map(|game| name(&game["x"]) + &name(&game["o"])).collect()
}

#[test]
fn a_round_robin_is_ranked_and_its_record_gives_the_same_report() {
    let sandbox = Sandbox::new();
    let report = sandbox.report(&format!("{THREE} --openings empty --games 3 --concurrency 2 --out r"));
    assert_eq!(pairings(&sandbox), ["BA", "AB", "BC", "CB", "AC", "CA", "BA", "BC", "AC"]);
    assert_eq!([&report["format"], &report["games"]], [&json!("round robin"), &json!(9)]);
    assert_eq!(column(&report["engines"], "limit"), json!(["depth 1", "depth 9", "depth 1"]));
    let ratings = &report["ratings"];
    assert_eq!(column(ratings, "name"), json!(["A", "B", "C"]));
    assert_eq!(column(ratings, "points"), json!([6.0, 3.0, 0.0]));
    assert_eq!(column(ratings, "forfeits"), json!([{}, {}, { "illegal": 6 }]));
    assert!(ratings[0]["elo"].as_f64() > Some(100.0) && ratings[0]["elo_error"].as_f64() > Some(0.0));
    assert_eq!(column(&report["pairings"], "wins"), json!([0, 3, 3]));

    for script in ["inarow match --report r", "sort -r r >other; inarow match --report other r"] {
        assert_eq!(sandbox.report(script), report);
    }
    let text = sandbox.succeeds("inarow match --report r");
    for line in
        ["2  B        +0 =0 -3         .  +3 =0 -0\n", "50.0%  +3 =0 -3\n", "C lost 6 by an illegal move"]
    {
        assert_has(&text, line);
    }
}

#[test]
fn a_gauntlet_resumes_with_one_opening_a_round() {
    let (sandbox, command) = (Sandbox::new(), format!("{THREE} --out r"));
    sandbox.succeeds(&format!("{command} --gauntlet --games 4"));
    let whole = sandbox.read("r");
    let lines: Vec<&str> = whole.lines().collect();
    let kept = format!("{}\n{}\n", lines[2], lines[5]);
    sandbox.write("r", format!("{kept}{}", &lines[0][..99]));
    for (change, cause) in [
        ("", "the format gauntlet of B, A, C, but this call has the format round robin"),
        ("--gauntlet --engine inarow name=D", "B, A, C, D"),
        ("--gauntlet --second option.Hash=2", "Hash=2"),
        ("--gauntlet --max-plies 5", "--max-plies none"),
        ("--gauntlet --adjudicate", "--adjudicate-nodes none"),
    ] {
        sandbox.refuses(&format!("{command} --resume {change}"), cause);
    }
    let report = sandbox.report(&format!("{command} --gauntlet --games 6 --resume --concurrency 3"));
    assert_eq!([&report["format"], &report["games"]], [&json!("gauntlet"), &json!(12)]);
    assert!(sandbox.read("r").starts_with(&kept));
    assert_eq!(pairings(&sandbox), ["BA", "AB", "BC", "CB"].repeat(3));
    let opening = |game: &Value| format!("{} {}", game["moves"][0], game["moves"][1]);
    let openings: Vec<String> = sandbox.games("r").iter().map(opening).collect();
    assert!(openings.chunks(4).all(|round| round.iter().all(|it| *it == round[0])), "{openings:?}");
    assert_eq!(HashSet::<&String>::from_iter(&openings).len(), 3);
}

#[test]
fn a_crowd_of_namesakes_plays_every_game() {
    let sandbox = Sandbox::new();
    let engines = "--engine 'sh engine.sh' protocol=inarow ".repeat(5);
    let command = format!("inarow match --game tictactoe --openings empty --depth 1 --games 2 {engines}");
    let report = sandbox.report(&format!("{command} --concurrency 7"));
    assert_eq!(column(&report["ratings"], "name"), json!(["sh #1", "sh #2", "sh #3", "sh #4", "sh #5"]));
    assert_eq!(column(&report["ratings"], "wins"), json!([4, 4, 4, 4, 4]));
    sandbox.refuses(&format!("{command} --first 'name=sh #3'"), "two engines are called 'sh #3'");
}

#[test]
fn separate_matches_are_pooled_only_when_asked() {
    let sandbox = Sandbox::new();
    for (first, second, depth) in [("A", "B", 1), ("C", "B", 1), ("A", "C", 2)] {
        let names = format!("--first name={first} --second name={second} --out {first}{second}");
        sandbox.succeeds(&format!("{} --games 2 --depth {depth} {names}", mock_match("", "inarow illegal")));
    }
    sandbox.refuses("inarow match --report AB CB", "--pool");
    let report = sandbox.report("inarow match --report AB CB --pool");
    assert_eq!(
        (&report["format"], column(&report["ratings"], "name")),
        (&json!("pool"), json!(["A", "C", "B"]))
    );
    sandbox
        .refuses("inarow match --report AB CB AC --pool", "A [depth 2], but earlier ones have A [depth 1]");
    sandbox.refuses("inarow match --report AB CB --pool --sprt 0,5", "two engines");
}

#[test]
fn flags_turn_a_bad_result_into_status_1() {
    let sandbox = Sandbox::new();
    let losing = format!("{} --depth 1", varied_match("inarow illegal", "inarow"));
    let level = format!("{} --depth 1 --games 2 --fail-on-forfeit", mock_match("inarow", "inarow"));
    let failed = sandbox.exits(1, &format!("{losing} --sprt -100,100 --fail-on-h0 --out lost"));
    assert_has(&failed.out, "H0 accepted");
    assert_has(&failed.err, "failed: the test accepted H0");
    for (status, script) in [
        (0, "inarow match --report lost --sprt -100,100".into()),
        (0, "inarow match --report lost --sprt 0,1 --fail-on-h0".into()),
        (1, "inarow match --report lost --fail-on-forfeit".into()),
        (0, format!("{level} --fail-under 50")),
        (1, format!("{level} --fail-under 50.1%")),
        (1, format!("{THREE} --openings empty --games 2 --fail-under 51")),
        (1, format!("({losing} --games 9 --fail-under 1% || echo $? >status) | true; exit $(cat status)")),
    ] {
        sandbox.exits(status, &script);
    }
}

#[test]
fn wrong_calls_name_the_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("--sprt 0,5", "two engines"),
        ("--engine python3 bot.py", "needs quotes"),
        ("--engine inarow dpeth=3", "unknown key"),
        ("--second nodes=5", "only one"),
        ("--fail-on-h0", "--sprt"),
        ("--fail-under 0.45", "write 45%"),
        ("--fail-under nan", "from 0 to 100"),
        ("--max-plies 0", "--max-plies"),
        ("--adjudicate-nodes 5", "--adjudicate"),
    ] {
        sandbox.refuses(&format!("{THREE} {arguments}"), cause);
    }
}
