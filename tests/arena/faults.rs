//! Engines that misbehave, and runners that are killed.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, mock_match, wait_until};

#[test]
fn a_fault_loses_the_game_with_its_reason() {
    for (vice, limit, reason, detail) in [
        ("crash", "depth=1", "crash", "status: 3, saying 'out of cheese'"),
        ("flood", "depth=1", "flood", "lines"),
        ("endless-line", "depth=1", "flood", "MB"),
        ("illegal", "depth=1", "illegal", "'z9'"),
        ("no-move", "depth=1", "illegal", "'(none)'"),
        ("hang", "tc=0.05", "time", "within 50 ms"),
        ("hang", "movetime=20 --margin 30", "time", "within 50 ms"),
    ] {
        let sandbox = Sandbox::new();
        let command = mock_match(&format!("inarow {vice}"), "inarow");
        let report = sandbox.report(&format!("{command} --games 2 --depth 1 --first {limit} --out r"));
        assert_eq!(report["forfeits"], json!([{ reason: 2 }, {}]), "{vice}");
        for (game, result) in sandbox.games("r").iter().zip(["p2win", "p1win"]) {
            assert_eq!((&game["result"], &game["reason"]), (&json!(result), &json!(reason)));
            assert_has(game["detail"].as_str().unwrap(), detail);
        }
        wait_until(|| sandbox.mocks_are_gone());
    }
}

#[test]
fn a_hang_without_a_clock_ends_at_the_timeout() {
    let command = mock_match("inarow hang", "inarow");
    let report = Sandbox::new().report(&format!("{command} --games 1 --nodes 1 --timeout 3"));
    assert_eq!(report["forfeits"], json!([{ "hang": 1 }, {}]));
}

#[test]
fn an_engine_is_restarted_and_plays_on() {
    let sandbox = Sandbox::new();
    // X wins with its fourth move, so the crash comes in the second game of each process.
    sandbox.succeeds(&format!("{} --games 4 --depth 1 --out r", mock_match("inarow crash 5", "inarow")));
    let reasons: Vec<_> = sandbox.games("r").iter().map(|game| game["reason"].clone()).collect();
    assert_eq!(reasons, ["line", "crash", "line", "crash"]);
}

#[test]
fn stray_output_is_no_fault() {
    let report =
        Sandbox::new().report(&format!("{} --games 2 --depth 1", mock_match("inarow twice", "inarow noisy")));
    assert_eq!((&report["forfeits"], &report["x_wins"]), (&json!([{}, {}]), &json!(2)));
}

#[test]
fn thinking_time_comes_off_the_clock() {
    let sandbox = Sandbox::new();
    // No one move is too slow, but the four that the game needs are.
    let report =
        sandbox.report(&format!("{} --games 1 --depth 1 --first tc=1", mock_match("inarow slow", "inarow")));
    assert_eq!(report["forfeits"], json!([{ "time": 1 }, {}]));
}

#[test]
fn overruns_of_a_movetime_are_named_and_add_up_to_a_loss() {
    let sandbox = Sandbox::new();
    let command =
        |vice| format!("{} --games 2 --depth 1 --first name=A movetime=10", mock_match(vice, "inarow"));
    let report = sandbox.report(&format!("{} --margin 60000 --out r", command("inarow tardy")));
    assert_eq!(report["forfeits"], json!([{}, {}]));
    assert_eq!([&report["overruns"][0]["moves"], &report["overruns"][1]["moves"]], [7, 0]);
    assert_has(&sandbox.succeeds("inarow match --report r"), "Overruns  A passed its movetime on 7 moves");
    // Each move is 290 ms late, and the grace is for a whole game.
    assert_eq!(sandbox.report(&command("inarow slow"))["forfeits"], json!([{ "time": 2 }, {}]));
}

#[test]
fn no_signal_loses_a_finished_game_or_leaves_a_child() {
    for (signal, status) in
        [(Signal::SIGINT, Some(130)), (Signal::SIGTERM, Some(130)), (Signal::SIGKILL, None)]
    {
        let sandbox = Sandbox::new();
        let script =
            format!("exec {} --depth 1 --timeout 999 --out r", mock_match("inarow hang 9", "inarow"));
        let runner =
            sandbox.shell(&script).process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut runner = runner.unwrap();
        wait_until(|| sandbox.path("hanging").exists() && sandbox.read("r").lines().count() == 2);
        assert!(!sandbox.mocks_are_gone());
        sandbox.refuses(&format!("{script} --resume"), "another run is writing");

        // A shell starts its background jobs deaf to SIGINT, and the tests may be one.
        if signal == Signal::SIGINT && sandbox.run("kill -INT $$").status.is_some() {
            runner.kill().and_then(|()| runner.wait()).unwrap();
            return eprintln!("skipped: SIGINT is ignored here");
        }
        // The whole group, as a terminal does.
        killpg(Pid::from_raw(runner.id() as i32), signal).unwrap();
        let output = runner.wait_with_output().unwrap();
        assert_eq!(output.status.code(), status);
        assert_eq!(
            String::from_utf8(output.stdout).unwrap().contains("+1 =0 -1 in 2 games"),
            status.is_some()
        );
        assert_eq!(sandbox.games("r").len(), 2);
        wait_until(|| sandbox.mocks_are_gone());
    }
}

#[test]
fn an_engine_that_cannot_start_is_a_wrong_call() {
    let sandbox = Sandbox::new();
    for (command, cause) in [
        ("./absent", "cannot run './absent'"),
        ("false", "status: 1"),
        ("yes", "flood"),
        ("", "is empty"),
        ("sh \"engine.sh", "quote"),
    ] {
        sandbox.refuses(&format!("inarow match --engine 'sh engine.sh' --engine '{command}' --out r"), cause);
        assert!(!sandbox.path("r").exists());
    }
}

#[test]
fn no_shell_sees_a_command() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!(
        "{} --games 1 --depth 1",
        mock_match("inarow ; touch a", "inarow $(touch b) > c")
    ));
    assert!(["a", "b", "c"].iter().all(|name| !sandbox.path(name).exists()));
}
