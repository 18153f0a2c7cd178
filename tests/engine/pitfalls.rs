//! Faults that users of similar engines have met.

use std::process::Command;

use crate::pipe::{BINARY, Pipe, answer, best_moves, between, gist, run};

const COLUMNS: [&str; 7] = ["0", "1", "2", "3", "4", "5", "6"];

#[test]
fn end_of_input_lets_a_bounded_search_finish() {
    let lines = run("newgame connect4|position moves 3 3 4|go depth 8");
    let depths: Vec<&str> = lines
        .iter()
        .filter(|line| line.contains(" pv "))
        .map(|line| between(line, "depth", "seldepth"))
        .collect();
    assert_eq!(depths, ["1", "2", "3", "4", "5", "6", "7", "8"]);
    assert!(matches!(best_moves(&lines)[..], ["2" | "5"]), "{lines:#?}");
}

#[test]
fn end_of_input_stops_an_open_search() {
    for go in ["go infinite", "go ponder wtime 1000 btime 1000"] {
        let mut engine = Pipe::new();
        engine.send(go).until("info depth");
        assert_eq!(best_moves(&engine.close()).len(), 1);
        assert_eq!(best_moves(&run(go)).len(), 1);
    }
}

#[test]
fn readyok_is_readable_while_the_pipe_stays_open() {
    assert_eq!(Pipe::new().send("isready").until("readyok"), ["readyok"]);
}

#[test]
fn isready_does_not_end_a_search() {
    let mut engine = Pipe::new();
    for commands in ["go infinite|isready", "isready", "isready"] {
        assert_eq!(gist(&engine.send(commands).until("readyok")), ["readyok"]);
    }
    assert_eq!(gist(&engine.send("stop").until("bestmove")).len(), 1);
}

#[test]
fn a_solved_open_search_waits_for_stop() {
    let mut engine = Pipe::new();
    engine.send("position moves 3 3 4 4|go infinite").until("score mate 2");
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(gist(&engine.send("isready").until("readyok")), ["readyok"]);
    assert!(matches!(best_moves(&engine.send("stop").until("bestmove"))[..], ["2" | "5"]));
}

#[test]
fn odd_clocks_still_get_a_move() {
    for go in [
        "go wtime 5000 btime -170000",
        "go wtime -170000 btime 5000",
        // An engine that spent this increment in advance would outlast the test's patience.
        "go wtime 100 btime 100 winc 2000000 binc 2000000 movestogo 1",
    ] {
        let lines = run(&format!("setoption name OwnBook value false|{go}"));
        assert!(
            matches!(gist(&lines)[..], [best] if COLUMNS.contains(&&best["bestmove ".len()..])),
            "{lines:#?}"
        );
    }
}

#[test]
fn one_node_is_enough_for_a_legal_move() {
    let lines = run("position moves 0 0 0 0 0 0|go nodes 1");
    assert!(COLUMNS[1..].contains(&best_moves(&lines)[0]), "{lines:#?}");
}

#[test]
fn a_bad_list_names_the_move_and_changes_nothing() {
    for (game, moves, causes) in [
        ("connect4", "0 0 0 0 0 0 0", ["move 7", "column 0 is full"]),
        ("connect4", "3 7 3", ["move 2", "0..6"]),
        ("connect4", "4453", ["'4453'", "spaces between moves"]),
        ("connect4", "0 1 0 1 0 1 0 1", ["move 8", "already over"]),
        ("tictactoe", "b2 b2", ["move 2", "occupied"]),
    ] {
        let mut engine = Pipe::new();
        let before = engine.send(&format!("newgame {game}|play a1|show")).until("FEN");
        let error = engine.send(&format!("position moves {moves}")).until("info string error: ").concat();
        assert!(causes.iter().all(|cause| error.contains(cause)), "{error}");
        assert!(engine.send("show").until("FEN").ends_with(&before));
    }
    assert!(run("help").concat().contains("position moves 3 3 4"));
}

#[test]
fn a_finished_game_gets_its_result_and_no_move() {
    assert_eq!(
        run("position moves 0 1 0 1 0 1 0|go depth 4"),
        ["info string result p1win", "bestmove (none)"]
    );
}

#[test]
fn a_line_on_the_last_cell_wins() {
    assert_eq!(
        run("newgame tictactoe|position moves a1 a2 b1 b2 a3 b3 c2 c3 c1|query result"),
        ["response p1win"]
    );
    let last = answer(
        "position moves 2 0 0 2 0 5 2 4 5 5 1 5 1 5 3 1 5 6 0 4 3 6 1 6 6 1 6 3 2 1 4 6 2 2 4 0 4 4 0 3 3|go depth 2",
    );
    assert_eq!((&*last.best, &*last.score), ("3", "mate 1"));
}

#[test]
fn search_and_referee_agree_on_six_in_a_row() {
    for (rule, result, wins) in
        [("freestyle", "p1win", true), ("exact", "none", false), ("renju", "p2win", false)]
    {
        let before = format!("newgame gomoku rule {rule}|position moves c8 a1 d8 a3 e8 a5 g8 a7 h8 a9");
        assert_eq!(run(&format!("{before}|play f8|query result")), [format!("response {result}")]);
        let found = answer(&format!("{before}|go depth 2"));
        assert_eq!(found.score == "mate 1", wins, "{rule}: {found:?}");
        assert!(rule == "exact" || (found.best == "f8") == wins, "{rule}: {found:?}");
    }
}

#[test]
fn a_forbidden_block_is_not_played() {
    let position = "newgame renju|position moves h8 g6 f6 g5 f7 g4 h7 g3 g2 a1";
    assert_eq!(run(&format!("{position}|query forbidden")), ["response g7"]);
    let found = answer(&format!("{position}|go depth 4"));
    assert!(found.score == "mate -1" && found.best != "g7", "{found:?}");
    let mut engine = Pipe::new();
    engine.send(&format!("{position}|go infinite")).until("mate -1");
    assert_ne!(best_moves(&engine.send("stop").until("bestmove")), ["g7"]);
}

#[test]
fn wins_are_quickest_and_losses_slowest() {
    for (script, score, choices) in [
        ("position moves 3 3 4 4 2 2|go depth 8", "mate 1", &["1", "5"][..]),
        ("newgame tictactoe|position moves a1 b1 b2|go depth 6", "mate -2", &["c3"]),
        ("position moves 3 3 4 4 2|go depth 6", "mate -1", &COLUMNS),
        ("position moves 3 3 4 4|go depth 6", "mate 2", &["2", "5"]),
        ("newgame connect4 10x10|position moves 9 8 9 8 9 8|go depth 2", "mate 1", &["9"]),
    ] {
        let found = answer(script);
        assert!(found.score == score && choices.contains(&&*found.best), "{script}: {found:?}");
    }
}

#[test]
fn a_table_hit_does_not_shorten_the_line() {
    for searches in ["go depth 8", "go depth 8|go depth 8"] {
        let found = answer(&format!("position moves 3 3 4 4|{searches}"));
        assert_eq!((&*found.score, found.pv.len()), ("mate 2", 3));
        assert_eq!(
            run(&format!("position moves 3 3 4 4 {}|query result", found.pv.join(" "))),
            ["response p1win"]
        );
    }
}

#[test]
fn multipv_scores_every_column() {
    let lines = run("setoption name MultiPV value 7|position moves 3 3 4|go depth 6");
    let last: Vec<&String> = lines.iter().filter(|line| line.starts_with("info depth 6 ")).collect();
    let mut losers: Vec<&str> = last
        .iter()
        .filter(|line| line.contains("score mate -2 "))
        .map(|line| &between(line, "pv", "")[..1])
        .collect();
    losers.sort();
    assert_eq!((last.len(), losers), (7, vec!["0", "1", "3", "4", "6"]));
}

#[test]
fn newgame_makes_a_search_repeatable() {
    let mut engine = Pipe::new();
    let mut search = || {
        let lines = engine.send("newgame connect4|position moves 3 3 4|go depth 8").until("bestmove");
        let untimed =
            |line: &String| Some(format!("{} {}", line.split_once(" nps ")?.0, line.split_once(" pv ")?.1));
        lines.iter().filter_map(untimed).collect::<Vec<_>>()
    };
    let first = search();
    assert_eq!((first.len(), search()), (8, first));
}

#[test]
#[cfg(target_os = "linux")]
fn a_hash_that_cannot_be_had_is_reported_each_time() {
    let mut engine = Pipe::of(Command::new("sh").args(["-c", r#"ulimit -v 1000000 && exec "$0""#, BINARY]));
    for _ in 0..2 {
        let error = engine.send("setoption name Hash value 2048").until("MB is in use").concat();
        assert!(between(&error, "had;", "MB").parse::<u32>().unwrap() < 1000, "{error}");
    }
    assert_eq!(best_moves(&engine.send("position moves 0 1 0 1 0 1|go depth 4").close()), ["0"]);
}

#[test]
fn undo_restores_the_position() {
    assert_eq!(run("position moves 3 3 4|undo|show|query moves"), run("position moves 3 3|show|query moves"));
    assert_eq!(run("undo"), ["info string error: there is no move to undo"]);
}
