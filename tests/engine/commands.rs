//! Commands and options that the transcripts of `protocol.md` do not cover.

use std::process::Command;

use crate::pipe::{BINARY, Pipe, answer, best_moves, between, gist, run};

#[test]
fn perft_matches_the_counts_of_cute_chess() {
    for (game, depth, count) in [
        ("connect4", 0, 1),
        ("connect4", 6, 117_649),
        ("connect4", 7, 823_536),
        ("connect4", 8, 5_673_234),
        ("tictactoe", 7, 148_176),
        ("tictactoe", 8, 200_448),
        ("tictactoe", 9, 127_872),
        ("tictactoe", 10, 0),
        ("gomoku", 2, 50_400),
        ("gomoku", 3, 11_239_200),
    ] {
        assert_eq!(run(&format!("newgame {game}|go perft {depth}")).pop().unwrap(), format!("nodes {count}"));
    }
    assert_eq!(run("position moves 0 1 0 1 0 1 0|go perft 1"), ["nodes 0"]);
}

#[test]
fn the_game_flag_picks_the_first_game_and_ucinewgame_keeps_it() {
    let mut engine = Pipe::of(Command::new(BINARY).args(["--game", "tictactoe 4x3"]));
    assert_eq!(
        engine.send("play a1|query fen|ucinewgame|query fen").close(),
        ["response 4/4/x3 o", "response 4/4/4 x"]
    );
    assert_eq!(Command::new(BINARY).args(["--game", "chess"]).output().unwrap().status.code(), Some(2));
}

#[test]
fn every_announced_option_takes_its_default_and_its_least_value() {
    let options: Vec<String> = run("uci").into_iter().filter(|line| line.starts_with("option ")).collect();
    assert!(options.len() >= 10);
    for option in options {
        let name = between(&option, "name", "type").to_uppercase();
        let words: Vec<&str> = option.split(' ').collect();
        let values = words.windows(2).filter(|pair| ["default", "min", "var"].contains(&pair[0]));
        let script: String = values.map(|pair| format!("setoption name {name} value {}|", pair[1])).collect();
        assert!(run(&script).is_empty(), "{option}");
    }
}

#[test]
fn options_outlast_newgame_and_a_change_of_variant() {
    for change in ["newgame tictactoe", "setoption name UCI_Variant value tictactoe"] {
        let lines = run(&format!("setoption name MultiPV value 3|{change}|go depth 1"));
        assert!(lines.iter().any(|line| line.contains("multipv 3")), "{change}");
    }
}

#[test]
fn bestmove_names_a_reply_only_with_ponder_on() {
    let words = |script: &str| best_moves(&run(script))[0].split(' ').count();
    assert_eq!(words("go depth 4"), 1);
    assert_eq!(words("setoption name Ponder value true|go depth 4"), 3);
    assert_eq!(words("setoption name Ponder value true|position moves 3 3 4 4 2|go depth 4"), 1);
}

#[test]
fn searchmoves_may_stand_before_other_limits() {
    assert_eq!(answer("position moves 0 1 0 1 0 1|go searchmoves g 1 1 depth 3").best, "1");
    let forbidden =
        run("newgame renju|position moves h8 g6 f6 g5 f7 g4 h7 g3 g2 a1|go depth 1 searchmoves g7");
    assert!(forbidden[0].contains("double three") && gist(&forbidden) == ["error", "bestmove (none)"]);
}

#[test]
fn the_clock_is_that_of_the_side_to_move() {
    // On the other side's clock each of these would outlast the test's patience.
    for script in ["go p1time 200 p2time 99999999999", "play h8|go wtime 99999999999 btime 200"] {
        assert_eq!(best_moves(&run(&format!("newgame gomoku|{script}"))).len(), 1);
    }
}

#[test]
fn alphabeta_gives_the_answer_of_minimax() {
    let search = |algorithm| {
        answer(&format!("setoption name Algorithm value {algorithm}|position moves 3 2|go depth 5"))
    };
    let (plain, pruned) = (search("minimax"), search("AlphaBeta"));
    assert_eq!((plain.best, plain.score), (pruned.best, pruned.score));
}

#[test]
fn bench_prints_the_recorded_signature_on_every_vector_path() {
    for simd in ["avx512", "avx2", "neon", "portable"] {
        let lines = Pipe::of(Command::new(BINARY).env("INAROW_SIMD", simd)).send("bench").close();
        assert_eq!(between(&lines[0], "nodes", "time"), include_str!("../bench.txt").trim(), "{simd}");
    }
}

#[test]
fn every_example_of_help_is_accepted() {
    let help = run("help");
    let examples = help.iter().filter_map(|line| line.strip_prefix("  ")?.split("  ").next());
    for example in examples.filter(|example| !["", "bench"].contains(example)) {
        let lines = run(&format!("position moves 3 3 4 4|{example}"));
        assert!(!gist(&lines).contains(&"error"), "{example}: {lines:#?}");
    }
}
