//! When commands run, and how a session ends.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::pipe::{BINARY, Pipe, best_moves, gist, run};

/// Bounded, but longer than anyone will wait.
const AGELONG: &str = "newgame gomoku|go depth 200";

#[test]
fn nothing_is_printed_unasked() {
    assert!(Pipe::new().close().is_empty());
    assert!(run("|  |# a comment|stop|ponderhit|debug on|ucinewgame|position startpos").is_empty());
}

#[test]
fn commands_behind_a_search_wait_for_it() {
    let lines =
        run("position moves 0 1 0 1 0 1|go depth 6|play 6|query p1turn|go depth 6|play 1|query result");
    assert_eq!(gist(&lines), ["bestmove 0", "response false", "bestmove 1", "response p2win"]);
}

#[test]
fn isready_keeps_its_turn_when_idle() {
    assert_eq!(run("query p1turn|isready|query gameover"), ["response true", "readyok", "response false"]);
}

#[test]
fn isready_overtakes_commands_that_wait_for_a_search() {
    let mut engine = Pipe::new();
    assert_eq!(gist(&engine.send(&format!("{AGELONG}|query p1turn|isready")).until("readyok")), ["readyok"]);
}

#[test]
fn isready_after_stop_follows_the_move() {
    let lines = run("position moves 0 1 0 1 0 1|go infinite|isready|stop|isready");
    assert!(matches!(gist(&lines)[..], ["readyok", _, "readyok"]), "{lines:#?}");
}

#[test]
fn stop_ends_every_search_before_it_and_none_after() {
    let lines = run(&format!("{AGELONG}|go solve|go infinite|go ponder|stop|newgame connect4|go depth 7"));
    assert_eq!(best_moves(&lines).len(), 5);
    assert!(lines[lines.len() - 2].starts_with("info depth 7 "), "{lines:#?}");
}

#[test]
fn perft_can_be_stopped() {
    let mut engine = Pipe::new();
    engine.send("go perft 40|isready").until("readyok");
    assert_eq!(gist(&engine.send("stop").close()), ["info string perft was stopped before it had a count"]);
}

#[test]
fn pondering_waits_for_its_hit_and_is_then_bounded() {
    let mut engine = Pipe::new();
    engine.send("go ponder depth 3").until("info depth 3");
    assert_eq!(gist(&engine.send("isready").until("readyok")), ["readyok"]);
    engine.send("ponderhit").until("bestmove");

    let lines = run("go ponder depth 7|ponderhit");
    assert!(lines[lines.len() - 2].starts_with("info depth 7 "), "{lines:#?}");
}

#[test]
fn an_early_ponderhit_is_ignored() {
    let mut engine = Pipe::new();
    engine.send("ponderhit|go ponder depth 1").until("info depth 1");
    assert_eq!(gist(&engine.send("isready").until("readyok")), ["readyok"]);
}

#[test]
fn quit_lets_a_script_finish_and_reads_no_further() {
    let lines = Pipe::new().send("go depth 7|go infinite|quit|query p1turn").until_exit();
    assert!(lines.iter().any(|line| line.starts_with("info depth 7 ")));
    assert_eq!((best_moves(&lines).len(), gist(&lines).len()), (2, 2));
}

#[test]
fn quit_after_a_handshake_stops_the_search() {
    for handshake in ["uci", "ugi"] {
        assert_eq!(
            best_moves(&Pipe::new().send(&format!("{handshake}|{AGELONG}|quit")).until_exit()).len(),
            1
        );
    }
}

#[test]
fn a_full_queue_drops_nothing() {
    const COUNT: usize = 60_000;
    for go in ["go movetime 300", "go infinite"] {
        let lines = run(&format!("newgame gomoku|{go}{}", "|query p1turn".repeat(COUNT)));
        let gist = gist(&lines);
        assert!(gist[0].starts_with("bestmove") && gist[1..] == ["response true"; COUNT], "{go}");
    }
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    for search in ["newgame connect4 12x12\ngo solve", "go perft 40"] {
        let mut command = Command::new(BINARY);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "isready\n{search}").unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
