//! `inarow positions` and `inarow diagram`. Each claim is put to `solve` or to a search of its own.

use std::collections::HashSet;
use std::fs;

use inarow::threats::{ThreatKind, ThreatOutcome};
use inarow::{Game, GameReader, Limits, Notation, Position, Session};
use quick_xml::events::Event;
use serde_json::Value;

use crate::{json_rows, run};

const SMALL: &str = "--game 'connect4 5x4'";

fn position(row: &Value) -> Position {
    let game: Game = row["game"].as_str().unwrap().parse().unwrap();
    Notation::Moves.read(game, row["position"].as_str().unwrap()).unwrap()
}

/// The rows that these flags give, each beside what `solve --all-moves` says of it.
fn with_solutions(flags: &str) -> Vec<(Value, Value)> {
    let rows = json_rows(&format!("positions {SMALL} {flags}"), "");
    let lines = run(&format!("positions {SMALL} {flags}"), "").output;
    let solved = json_rows(&format!("solve {SMALL} --all-moves"), &lines);
    assert!(!rows.is_empty() && rows.len() == solved.len());
    for (row, solved) in rows.iter().zip(&solved) {
        assert_eq!(row["position"], solved["input"]);
        ["result", "mate", "pons", "best", "to_move"]
            .iter()
            .for_each(|&name| assert_eq!(row[name], solved[name], "{row}"));
    }
    rows.into_iter().zip(solved).collect()
}

#[test]
fn a_balanced_set_has_its_results_in_turns_and_no_mirror_images() {
    let rows = with_solutions("--count 200 --balanced --plies 3..9");
    let keys: HashSet<_> = rows.iter().map(|(row, _)| position(row).canonical_key()).collect();
    assert_eq!(keys.len(), 200);
    for ((row, _), result) in rows.iter().zip(["win", "draw", "loss"].iter().cycle()) {
        assert!(row["result"] == *result && (3..=9).contains(&position(row).stone_count()), "{row}");
    }
}

#[test]
fn a_unique_move_is_the_only_one_that_keeps_the_result() {
    for (row, solved) in with_solutions("--count 60 --unique --balanced") {
        let moves = solved["moves"].as_array().unwrap();
        let keeping: Vec<_> = moves.iter().filter(|it| it["result"] == row["result"]).collect();
        assert!(moves.len() > 1 && keeping.len() == 1 && keeping[0]["move"] == row["moves"], "{row}");
    }
}

#[test]
fn a_length_is_of_the_win_or_of_the_loss() {
    assert!(with_solutions("--mate 3..4").iter().all(|(row, _)| row["mate"] == 3 || row["mate"] == 4));
    assert!(with_solutions("--mate 2 --result loss").iter().all(|(row, _)| row["mate"] == -2));
}

#[test]
fn the_seed_decides_and_the_threads_do_not() {
    for flags in [format!("{SMALL} --count 90 --balanced"), "--game 'gomoku 9x9' --vcf --count 4".into()] {
        let output = |more| run(&format!("positions {flags} --output csv {more}"), "").output;
        assert_eq!(output("--threads 1"), output("--threads 3"));
        assert_ne!(output("--seed 1"), output("--seed 2"));
    }
}

#[test]
fn a_game_that_runs_dry_gives_all_that_it_has() {
    // Of the 765 positions of tic-tac-toe under symmetry, 3, 12 and 38 have one, two and three stones.
    let ran = run("positions --game tictactoe --plies 1..3 --count 100", "");
    assert_eq!((ran.status, ran.output.lines().count()), (1, 53));
    assert!(ran.errors.contains("found only 53"), "{ran:?}");
}

#[test]
fn a_unique_win_by_fours_starts_with_no_other_move_and_is_no_shorter() {
    let rows = json_rows("positions --game 'renju 11x11' --vcf --unique --mate 3.. --count 4", "");
    assert_eq!(rows.len(), 4);
    let mut session = Session::default();
    for row in rows {
        let (position, moves) = (position(&row), row["mate"].as_u64().unwrap() as u32);
        let mut wins =
            |limits: Limits| session.search(&position, &limits).threats == Some(ThreatOutcome::Win);
        let vcf = Limits::threats(ThreatKind::Vcf);
        let mut first = position.legal_moves();
        first.retain(|&played| wins(Limits { search_moves: vec![played], ..vcf.clone() }));
        assert!(first.len() == 1 && row["best"] == first[0].to_string(), "{row}");
        assert!(moves >= 3 && !wins(Limits { mate: Some(moves - 1), ..vcf }), "{row}");
    }
}

#[test]
fn on_a_large_board_a_unique_move_needs_every_other_to_lose() {
    // At the end X must block a four, and makes an open four by it. Earlier it had several ways to win.
    let game = "newgame gomoku\nh8 k9 i8 k10 j8 k11 k13 k12\n";
    let rows = json_rows("positions - --unique --nodes 5000", game);
    assert_eq!(
        rows.iter().map(|row| (row["ply"].as_u64(), row["best"].as_str())).collect::<Vec<_>>(),
        [(Some(8), Some("k8"))]
    );
}

#[test]
fn files_are_mined_in_order_without_repeats_and_a_bad_game_is_named() {
    let games = "3 3 4\n3 3 2\n9 9\n0 1 0\n";
    let ran = run("positions - --plies 2..", games);
    assert_eq!((ran.status, &*ran.output), (1, "3 3\n3 3 4\n0 1\n0 1 0\n"));
    assert!(ran.errors.contains("game 3"), "{ran:?}");
    assert_eq!(
        run("positions - --plies 2.. --per-game 1 --notation digits", "334\n010\n").output,
        "33\n01\n"
    );
}

#[test]
fn a_suite_passes_and_sgf_holds_the_winning_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("found.suite");
    for flags in [&format!("{SMALL} --balanced --count 9"), "--game 'gomoku 9x9' --vcf --count 9"] {
        assert_eq!(
            run(&format!("positions {flags} --output suite --out '{}'", path.display()), "").status,
            0
        );
        assert_eq!(run(&format!("suite '{}'", path.display()), "").output, "9 passed, 0 failed\n");
    }
    let sgf = run("positions --mate 3 --plies 14.. --count 4 --output sgf", "").output;
    let ends: Vec<_> =
        GameReader::new(sgf.as_bytes(), None, None).unwrap().map(|game| game.unwrap().main_line()).collect();
    assert!(
        ends.len() == 4 && ends.iter().all(|end| end.history().len() == 5 && end.outcome().is_some()),
        "{sgf}"
    );
}

#[test]
fn a_sheet_keeps_its_solutions_apart_and_a_file_name_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a&b.txt");
    fs::write(&path, "3 3 4 4\n").unwrap();
    let html = run(&format!("positions '{}' --mate 2 --output html", path.display()), "").output;
    let (problems, solutions) = html.split_once("id=\"solutions\"").unwrap();
    assert!(problems.contains("Red to play and win in 2 moves") && !problems.contains("two threats"));
    for part in ["column 3 makes two threats", "Also right: ", "a&amp;b.txt, game 1, move 5"] {
        assert!(solutions.contains(part), "{part} in {solutions}");
    }
}

#[test]
fn wrong_calls_name_the_cause_and_spoil_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine");
    fs::write(&path, "3 3 4\n").unwrap();
    for (arguments, cause) in [
        ("positions --plies 9..3", "A at most B"),
        ("positions --plies 42..", "over by then"),
        ("positions --result draw --mate 2", "a draw has no mate"),
        ("positions --balanced --result win", "nothing to balance"),
        ("positions --vcf", "gravity"),
        ("positions --game gomoku --notation pons", "gravity"),
        ("positions missing.psq", "cannot open"),
        ("positions OUT --output csv --out OUT", "it is an input"),
        ("positions --output html --out OUT", "it is not"),
        ("diagram - --out OUT", "it is not a diagram"),
        ("diagram - --mark z9", "cannot mark 'z9'"),
    ] {
        let ran = run(&arguments.replace("OUT", &format!("'{}'", path.display())), "");
        assert!(ran.status == 2 && ran.errors.contains(cause), "{arguments}: {ran:?}");
    }
    assert_eq!((run("diagram '3 9'", "").status, fs::read_to_string(path).unwrap()), (1, "3 3 4\n".into()));
}

#[test]
fn a_diagram_is_well_formed_and_shows_stones_numbers_and_marks() {
    let svg =
        run("diagram 'g8 a1 h8 a3 f9 a5 f10 a7' --game renju --numbers 2 --mark 'o1=<&>' --mark O2", "")
            .output;
    let mut reader = quick_xml::Reader::from_str(&svg);
    while reader.read_event().unwrap() != Event::Eof {}
    let counts =
        ["x", "o", "forbidden", "ring"].map(|class| svg.matches(&format!("class=\"{class}\"")).count());
    assert_eq!(counts, [4, 4, 1, 1]);
    // The last move is on a7: in the first column, and the ninth row from the top.
    assert!(svg.contains(r##"<text x="37" y="261" font-size="16" fill="#111">2</text>"##), "{svg}");
    assert!(svg.contains(">&lt;&amp;&gt;</text>") && svg.matches("font-size=\"16\"").count() == 2);
}

#[test]
fn solve_reads_what_positions_writes_and_refuses_the_rows_of_another_game() {
    for (output, notation) in [("csv", "moves"), ("jsonl", "moves"), ("csv", "kaggle"), ("jsonl", "kaggle")] {
        let game = format!("--game 'connect4 5x4' --notation {notation}");
        let table = run(&format!("positions {game} --count 2 --result draw --output {output}"), "").output;
        let rows = json_rows(&format!("solve {game}"), &table);
        assert_eq!(rows.iter().map(|row| &row["result"]).collect::<Vec<_>>(), ["draw"; 2], "{table}");
        let refused = run(&format!("solve --notation {notation}"), table);
        assert!(refused.status == 1 && refused.errors.contains("needs --game 'connect4 5x4'"), "{refused:?}");
    }
}

#[test]
fn a_problem_never_begins_with_a_forced_block() {
    // White's four is blocked by e8, which makes an open four.
    let found =
        |last: &str| run("positions - --game gomoku --vcf --plies 8", format!("f8 e4 g8 e5 h8 e6 e3 {last}"));
    assert_eq!((found("a1").status, found("e7").status), (0, 1));
}

#[test]
fn a_balanced_set_on_a_large_board_has_wins_and_losses() {
    let rows = json_rows("positions --game gomoku --balanced --count 2 --nodes 2000", "");
    assert_eq!(rows.iter().map(|row| &row["result"]).collect::<Vec<_>>(), ["win", "loss"]);
}

#[test]
fn a_file_is_not_written_in_another_format_than_its_name_says() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name) in
        [("positions --out", "a.html"), ("diagram 3 --out", "a.PNG"), ("review - --annotate", "a.lib")]
    {
        let path = folder.path().join(name);
        let ran = run(&format!("{command} '{}'", path.display()), "3");
        assert!(ran.errors.contains("would hold") && !path.exists(), "{ran:?}");
    }
}
