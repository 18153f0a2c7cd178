//! Records: keeping, resuming and summing them.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, mock_match};

fn recorded_match() -> String {
    format!("{} --depth 1 --first name=A --second name=B --out r", mock_match("inarow", "inarow"))
}

#[test]
fn a_record_is_never_overwritten_unasked() {
    let (sandbox, command) = (Sandbox::new(), recorded_match());
    sandbox.succeeds(&format!("{command} --games 1"));
    let precious = sandbox.read("r");
    sandbox.refuses(&command, "--resume");
    sandbox.refuses(&format!("{} --overwrite", command.replace("sh engine.sh", "./absent")), "cannot run");
    assert_eq!(sandbox.read("r"), precious);
    sandbox.succeeds(&format!("{command} --games 2 --overwrite"));
    assert_eq!(sandbox.games("r").len(), 2);
}

#[test]
fn a_match_resumes_from_whatever_a_kill_or_an_editor_left() {
    let (sandbox, command) = (Sandbox::new(), recorded_match());
    sandbox.succeeds(&format!("{command} --games 4 --resume"));
    let whole = sandbox.read("r");
    let lines: Vec<&str> = whole.lines().collect();
    let kept = format!("{}\n{}", lines[0], lines[3]);
    let utf16 = format!("\u{feff}{kept}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for left in [
        format!("{kept}\n").into_bytes(),
        format!("{kept}\n{}", &lines[1][..90]).into(),
        kept.clone().into(),
        utf16,
    ] {
        sandbox.write("r", left);
        let report = sandbox.report(&format!("{command} --games 6 --concurrency 2 --resume"));
        assert_eq!((&report["games"], &report["pairs"]), (&json!(6), &json!([0, 0, 3, 0, 0])));
        assert!(sandbox.read("r").starts_with(&kept));
        let numbers: Vec<_> = sandbox.games("r").iter().map(|game| game["number"].clone()).collect();
        assert_eq!(numbers, [1, 2, 3, 4, 5, 6]);
    }
}

#[test]
fn only_the_same_match_resumes() {
    let (sandbox, command) = (Sandbox::new(), recorded_match());
    sandbox.succeeds(&format!("{command} --games 2"));
    let before = sandbox.read("r");
    for (change, cause) in
        [("--second depth=2", "depth 2"), ("--option Hash=1", "Hash=1"), ("--seed 4", "seed 4")]
    {
        sandbox.refuses(&format!("{command} --resume {change}"), cause);
    }
    sandbox.refuses(&format!("{} --resume", command.replace("tictactoe", "gomoku")), "the game tictactoe");
    assert_eq!(sandbox.read("r"), before);
}

#[test]
fn records_are_summed_whichever_engine_came_first() {
    let sandbox = Sandbox::new();
    let (good, bad) = ("inarow", "inarow illegal");
    sandbox.succeeds(&format!(
        "{} --games 3 --first name=A --second name=B --depth 1 --out one",
        mock_match(good, bad)
    ));
    sandbox.succeeds(&format!(
        "{} --games 3 --first name=B --second name=A --depth 1 --out two",
        mock_match(bad, good)
    ));
    sandbox.succeeds(&format!(
        "{} --games 1 --first name=A --second name=C --depth 1 --out odd",
        mock_match(good, bad)
    ));
    for script in ["inarow match --report one two", "cat one two one >all; inarow match --report all two"] {
        let report = sandbox.report(script);
        assert_eq!([&report["wins"], &report["losses"], &report["repeats"]], [6, 0, 4]);
        assert_eq!(
            (&report["pairs"], &report["forfeits"]),
            (&json!([0, 0, 0, 0, 2]), &json!([{}, { "illegal": 6 }]))
        );
    }
    assert_has(&sandbox.run("inarow match --report one one").err, "3 of its games were already counted");
    sandbox.refuses("inarow match --report one odd", "odd:1: this game is A [depth 1] against C");
}

#[test]
fn a_damaged_or_newer_record_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{} --games 2", recorded_match()));
    let whole = sandbox.read("r");
    sandbox.write("r", &whole[..whole.len() - 9]);
    assert_has(&sandbox.exits(0, "inarow match --report r").err, "r:2: the last line is cut short");
    for (damaged, cause) in [
        (format!("{}\n{whole}", &whole[..30]), "r:1: the line is cut short"),
        (whole.replace("\"version\":2", "\"version\":3"), "version 3"),
        (whole.replace("\"number\":1", "\"number\":0"), "from 1"),
        (String::new(), "no game"),
    ] {
        sandbox.write("r", damaged);
        sandbox.refuses("inarow match --report r", cause);
    }
}

#[test]
fn a_record_of_version_1_opens_whole() {
    let report = Sandbox::new().report("inarow match --report \"$PROJECT/tests/samples/match-v1.jsonl\"");
    assert_eq!([&report["games"], &report["wins"], &report["draws"], &report["losses"]], [6, 2, 1, 3]);
    assert_eq!(report["forfeits"], json!([{ "crash": 1 }, {}]));
    assert_eq!(report["engines"][1]["options"], json!({ "Hash": "1" }));
}

#[test]
fn a_record_of_version_1_resumes_in_the_newest() {
    let (sandbox, command) = (Sandbox::new(), recorded_match());
    sandbox.succeeds(&format!("{command} --games 1"));
    sandbox.write("r", sandbox.read("r").replace("\"version\":2", "\"version\":1"));
    sandbox.succeeds(&format!("{command} --games 2 --resume"));
    assert_eq!(sandbox.games("r").iter().map(|game| game["version"].clone()).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_record_of_version_2_opens_whole() {
    let sandbox = Sandbox::new();
    let report = sandbox.report("inarow match --report \"$PROJECT/tests/samples/match-v2.jsonl\"");
    assert_eq!([&report["format"], &report["games"]], [&json!("gauntlet"), &json!(4)]);
    let review = sandbox.succeeds("inarow review \"$PROJECT/tests/samples/match-v2.jsonl\" --depth 1");
    assert_has(&review, "game 4: gomoku 9x9");
}
