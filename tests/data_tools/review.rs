//! `inarow review`, on every format of games.

use std::fs;

use serde_json::{Value, json};

use crate::{json_rows, run};

/// O throws the draw away, X the win, and X the draw.
const BLUNDERS: &str = "newgame tictactoe\nb2 b1 b3 a1 a2 c1\n";

fn column(rows: &[Value], name: &str) -> String {
    rows.iter().map(|row| row[name].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_move_has_its_row() {
    let rows = json_rows("review -", BLUNDERS);
    assert_eq!(column(&rows, "mark"), "- threw_draw threw_win - threw_draw -");
    let expected = json!({"file": "-", "number": 1, "game": "tictactoe", "ply": 5, "player": "x", "name": null, "move": "a2",
        "best": "c1", "before": "cp 0 exact", "after": "mate -1 exact", "mark": "threw_draw",
        "reason": "misses the block at c1", "best_reason": "blocks a threat and threatens to win at a3",
        "percent_before": 50, "percent_after": 0});
    assert_eq!(rows[4], expected);
    let csv = run("review - --output csv", BLUNDERS).output;
    assert_eq!(
        csv.lines().next(),
        Some(
            "file,number,game,ply,player,name,move,best,before,after,mark,reason,best_reason,percent_before,percent_after"
        )
    );
    assert_eq!(
        csv.lines().nth(5),
        Some(
            "-,1,tictactoe,5,x,,a2,c1,cp 0 exact,mate -1 exact,threw_draw,misses the block at c1,blocks a threat and threatens to win at a3,50,0"
        )
    );
}

#[test]
fn the_text_leads_with_the_deciding_move_and_sums_the_faults() {
    let text = run("review -", BLUNDERS).output;
    let lines: Vec<&str> = text.lines().collect();
    assert!(
        lines[0].ends_with("O won") && lines[1].starts_with("  decided by move 5: X played a2"),
        "{text}"
    );
    assert!(lines.iter().any(|line| line.split_whitespace().eq("X 1 3 1 1 0 0 0 0 0".split(' '))), "{text}");
}

#[test]
fn the_opening_of_a_match_game_is_not_blamed() {
    let record = fs::read_to_string("tests/samples/match-v1.jsonl").unwrap();
    let games: Vec<Value> = record.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = &games[0];
    let rows = json_rows("review - --depth 2 --threads 2", &record);
    assert!(
        rows.iter().any(|row| row["mark"] == "opening") && rows.iter().any(|row| row["mark"] != "opening")
    );
    for row in &rows {
        let given = games[row["number"].as_u64().unwrap() as usize - 1]["opening_plies"].as_u64();
        assert_eq!(row["mark"] == "opening", row["ply"].as_u64() <= given, "{row}");
    }
    assert_eq!(
        (&rows[0]["name"], &rows.last().unwrap()["number"]),
        (&first["x"], &json!(record.lines().count()))
    );
}

#[test]
fn a_broken_game_is_named_and_the_others_go_on() {
    let ran = run(
        "review - --depth 1 --output jsonl",
        "(;RU[renju];B[hh])(;RU[renju];B[hh];W[hh])(;RU[renju];B[=])(;RU[renju];B[aa])(;B[",
    );
    let numbers: Vec<Value> =
        ran.output.lines().map(|row| serde_json::from_str::<Value>(row).unwrap()["number"].clone()).collect();
    assert_eq!((ran.status, numbers), (1, vec![json!(1), json!(4)]));
    assert!(
        ["-, game 2: move 2: cell h8 is occupied", "game 3", "game 5: the game is cut short"]
            .iter()
            .all(|part| ran.errors.contains(part)),
        "{ran:?}"
    );
    assert_eq!((run("review no-such-file", "").status, run("review -", "").status), (2, 1));
}

#[test]
fn proven_faults_become_a_suite_that_allows_every_right_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("faults.suite");
    let review = format!("review - --suite '{}'", path.display());
    for _ in 0..2 {
        assert_eq!(run(&review, BLUNDERS.repeat(2)).status, 0);
    }
    let suite = fs::read_to_string(&path).unwrap();
    assert!(suite.contains("tictactoe; moves b2; bm a3 c3 a1 c1; id -, game 1, move 2\n"), "{suite}");
    assert_eq!(run(&format!("suite '{}'", path.display()), "").output, "3 passed, 0 failed\n");

    fs::write(&path, "mine").unwrap();
    assert_eq!((run(&review, BLUNDERS).status, &*fs::read_to_string(&path).unwrap()), (2, "mine"));
}

#[test]
fn a_file_of_games_given_as_positions_gets_one_message_that_names_review() {
    for (file, format) in [
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,5\n-1\n", ".psq"),
        ("A\nB\n3,3,700\n4,4,31\n5,5,20\n", ".rec"),
        ("15\n15\n2\n3 3\n4 4\n", ".sav"),
        ("(;GM[4]\n;B[hh]\n;W[hi])\n", "SGF"),
        ("[Event \"?\"]\n\n1. P@d1 *\n", "PGN"),
        (include_str!("../samples/match-v2.jsonl"), "match record"),
    ] {
        for command in ["analyse --depth 1", "solve"] {
            let ran = run(command, file);
            assert!(ran.status != 0 && ran.output.is_empty() && ran.errors.lines().count() == 1, "{ran:?}");
            assert!(ran.errors.contains(format) && ran.errors.contains("inarow review"), "{ran:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn escapes_in_names_reach_the_terminal_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a\x1b[2J.sgf");
    fs::write(&path, "(;SZ[15]PB[b\x1b[2J]PW[w\u{9b}2J];B[hh];W[hi])(;RU[\x1b[2J])").unwrap();
    for output in ["text", "csv", "jsonl"] {
        let ran = run(&format!("review '{}' --depth 1 --output {output}", path.display()), "");
        assert!(ran.output.contains("a\\u001b[2J.sgf") && ran.errors.contains("a\\u001b[2J.sgf"), "{ran:?}");
        assert!(!(ran.output + &ran.errors).contains(['\x1b', '\u{9b}']));
    }
}

#[test]
fn the_published_files_of_games_are_reviewed() {
    let Some(data) = crate::published_data("files of games") else { return };
    for (name, flag, game, ending) in [
        ("caro-2023.psq", "", "gomoku rule caro-exact", "drawn"),
        ("freestyle-2019.psq", "", "gomoku 20x20", "O won"),
        ("renju-2023.psq", "", "renju", "O won"),
        ("white-wins-2023.psq", "", "renju", "O won"),
        ("stamped-opening-2012.psq", "", "gomoku 20x20", "no result in the file"),
        ("piskvork-2005.rec", "", "gomoku 20x20", "O won"),
        ("connectx-episode.json", "", "connect4", "O won"),
        ("standard-2011.psq", "--game 'gomoku rule exact'", "gomoku rule exact", "O won"),
        ("offsets-20x20.txt", "--game 'gomoku 20x20'", "gomoku 20x20", "no result in the file"),
        ("gowrite.sgf", "", "gomoku", "no result in the file"),
        ("variations.sgf", "--game renju", "renju", "no result in the file"),
        ("opening-tree.sgf", "--game renju", "renju", "no result in the file"),
    ] {
        let ran = run(&format!("review '{}' {flag} --depth 2", data.join("files").join(name).display()), "");
        let first = ran.output.lines().next().unwrap_or_default();
        assert!(
            ran.status == 0 && first.contains(&format!(": {game}, ")) && first.ends_with(ending),
            "{ran:?}"
        );
    }
}

#[test]
fn a_suite_may_hold_the_faults_of_one_player() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("faults.suite");
    let game = "(;GM[4]SZ[3]RU[tictactoe]PB[one]PW[two];B[bb];W[bc];B[ba];W[ac];B[ab];W[cc])";
    let review = |player| run(&format!("review - --suite '{}' --player {player}", path.display()), game);
    for (player, cases) in [("one", 2), ("two", 1), ("x", 2)] {
        assert_eq!(review(player).status, 0);
        assert_eq!(std::fs::read_to_string(&path).unwrap().matches("; bm ").count(), cases, "{player}");
    }
    assert!(review("three").errors.contains("no game has a player 'three'"));
}

#[test]
fn a_second_review_drops_the_better_lines_of_the_first_unless_they_were_added_to() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.sgf");
    let stale = "C[inarow: better: mate 1]";
    let sgf = format!("(;SZ[3]RU[tictactoe](;B[bb];W[aa])(;B[ab]{stale};W[ac])(;B[cb]{stale};W[cc]C[mine]))");
    assert_eq!(run(&format!("review - --annotate '{}'", out.display()), sgf).status, 0);
    let written = std::fs::read_to_string(out).unwrap();
    assert!(!written.contains("B[ab]") && written.contains("W[cc]C[mine]"), "{written}");
}
