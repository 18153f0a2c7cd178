//! `inarow check`, on the real engine and on a broken one for every check.

use std::thread;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

fn check(sandbox: &Sandbox, arguments: &str) -> Value {
    let ran = sandbox.run(&format!("inarow check --json {arguments}"));
    let report: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{arguments}: {ran:?}"));
    assert_eq!(ran.status, Some(i32::from(report["failed"] != 0)), "{report}");
    report
}

/// Each case is a vice of `faulty.sh`, more arguments, the check that must object, and words of its objection.
fn each_is_caught(result: &str, cases: &[(&str, &str, &str, &str)]) {
    let catch = |&(vice, arguments, name, words): &(&str, &str, &str, &str)| {
        let objections = |timeout: u32| {
            let arguments =
                format!("--engine 'sh faulty.sh {vice}' --only {name} --timeout {timeout} {arguments}");
            let mut checks = check(&Sandbox::new(), &arguments)["checks"].as_array().unwrap().clone();
            checks.retain(|check| check["result"] != "passed");
            checks
        };
        let is_caught = |found: &[Value]| matches!(found, [only] if only["name"] == name && only["result"] == result && only.to_string().contains(words));
        // Silence is found by waiting. A machine that is too busy for the short wait gets a long one.
        let found = Some(objections(2)).filter(|found| is_caught(found)).unwrap_or_else(|| objections(40));
        assert!(is_caught(&found), "{vice} {name}: {found:?}");
        assert!(found[0]["cause"].is_string() && found[0]["lines"][0].is_string(), "{found:?}");
    };
    thread::scope(|scope| cases.iter().for_each(|case| drop(scope.spawn(move || catch(case)))));
}

#[test]
fn every_fault_that_forfeits_fails_its_check() {
    each_is_caught(
        "failed",
        &[
            ("mute", "", "greeting", "give its --protocol"),
            ("deaf", "", "greeting", "each 'isready'"),
            ("deaf", "--protocol uci", "greeting", "no readyok"),
            ("unflushed", "", "flushing", "flush=True"),
            ("unflushed", "--protocol gomocup", "flushing", "(end of input)\",\"< name="),
            ("hoarding", "", "flushing", "< bestmove 3"),
            ("bare", "", "first-move", "it printed '3'"),
            ("stderr", "", "first-move", "went to standard error"),
            ("off-board", "", "first-move", "see --moves"),
            ("forgetful", "--game tictactoe", "game", "occupied"),
            ("forgetful", "", "full-column", "column 3 is full"),
            ("forgetful", "--game gomoku", "taken-cell", "occupied"),
            ("forgetful", "", "last-cell", "one cell is left"),
            ("lawless", "--game renju", "forbidden-point", "a forbidden move"),
            ("slow", "--margin 100", "movetime", "within 200 ms; it came after"),
            ("slow", "", "clock", "wtime 500 btime 60000"),
            ("unstoppable", "--game tictactoe", "stop", "> stop"),
            ("one-game", "", "second-game", "a crash"),
            ("stale", "--protocol gomocup", "second-game", "keeps the board"),
            ("no-swap2", "--opening-rule swap2", "swap2", "expected 3 stones"),
            ("no-swap2", "--opening-rule swap2 --protocol gomocup", "swap2", "UNKNOWN"),
            ("undying", "", "end-of-input", "no exit"),
        ],
    );
}

#[test]
fn what_is_optional_only_warns() {
    each_is_caught(
        "warning",
        &[
            ("no-fen", "", "fen", r"! cannot \u001b[2Jread"),
            ("no-nodes", "", "depth-and-nodes", "> go nodes 100"),
            ("touchy", "", "unknown-command", "> xyzzy"),
            ("immortal", "", "quit", "no exit"),
            ("grumpy", "", "end-of-input", "status: 1"),
            ("nameless", "--protocol gomocup", "about", "no name"),
            ("no-restart", "--protocol gomocup", "second-game", "lacks RESTART"),
            ("chatty", "--protocol gomocup", "game", "let me think"),
            ("unstoppable", "--protocol gomocup", "stop", "> YXSTOP"),
        ],
    );
}

#[test]
fn the_real_engine_passes_in_every_protocol() {
    let pass = |(arguments, game, checks): (&str, &str, u32)| {
        let report =
            check(&Sandbox::new(), &format!("--engine inarow --timeout 200 --margin 60000 {arguments}"));
        assert_eq!(report["game"], game);
        assert_eq!(
            ["passed", "failed", "warnings", "skipped"].map(|it| &report[it]),
            [checks, 0, 0, 0],
            "{report}"
        );
    };
    let cases = [
        ("--game 'gomoku 9x9' --opening-rule swap2", "gomoku 9x9", 16),
        ("--protocol uci", "connect4", 15),
        ("--protocol ugi", "connect4", 15),
        ("--protocol gomocup --game renju --opening-rule swap2", "renju", 17),
    ];
    thread::scope(|scope| cases.into_iter().for_each(|case| drop(scope.spawn(move || pass(case)))));
}

#[test]
fn one_fault_is_told_once() {
    let sandbox = Sandbox::new();
    let out = sandbox.exits(1, "inarow check --engine 'sh faulty.sh off-board' --timeout 200").out;
    assert_eq!(out.matches("FAILED").count(), 1, "{out}");
    for part in
        ["< bestmove 7\n", "Likely cause: ", "skipped  clock: first-move must pass first", "ok       quit"]
    {
        assert_has(&out, part);
    }
    assert_has(&sandbox.exits(1, "inarow check --engine false").out, "FAILED   greeting: a crash");
}

#[test]
fn a_uci_engine_is_checked_in_a_game_that_it_offers() {
    let report =
        check(&Sandbox::new(), "--engine 'sh engine.sh uci' --only taken-cell,last-cell --timeout 200");
    assert_eq!([&report["protocol"], &report["game"]], ["uci", "tictactoe"]);
    assert_eq!(report["passed"], 3);
}

#[test]
fn a_wrong_call_accuses_nobody() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("./absent", "cannot run './absent'"),
        ("inarow --option Hsah=1", "no option 'Hsah'"),
        ("'sh engine.sh uci' --game connect4", "does not offer 'cfour'"),
        ("inarow --protocol gomocup --game connect4", "only five in a row"),
        ("inarow --protocol ugi --opening-rule swap2", "no command for swap2"),
        ("inarow --only forbidden-point", "needs another --game"),
        ("inarow --only clokc", "clock"),
    ] {
        sandbox.refuses(&format!("inarow check --timeout 200 --engine {arguments}"), cause);
    }
}
