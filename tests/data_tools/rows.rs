//! What a row says.

use serde_json::{Value, json};

use crate::{json_rows, random_lines, run};

/// The fields from `to_move` to `best`.
fn values(row: &Value) -> Value {
    ["to_move", "result", "mate", "plies", "pons", "cp", "exact", "best"].map(|name| row[name].clone()).into()
}

#[test]
fn fields_hold_the_value_for_the_side_to_move() {
    for (arguments, line, expected) in [
        ("solve --notation pons", "4455", json!(["x", "win", 2, 3, 18, null, true, "2"])),
        ("solve --notation pons", "44553", json!(["o", "loss", -1, 2, -18, null, true, "3"])),
        ("solve --weak", "0 1 0 1 0 1 2 0 3 6 4 6", json!(["x", "win", null, null, null, null, false, "*"])),
        ("solve", "0 1 0 1 0 1 0", json!(["o", "loss", 0, 0, -18, null, true, null])),
        ("solve --game tictactoe", "-", json!(["x", "draw", null, 9, null, 0, true, "b2"])),
        ("solve --game tictactoe", "b2", json!(["o", "draw", null, 8, null, 0, true, "a1"])),
        ("solve --game 'connect4 2x1 k 2'", "0 1", json!(["x", "draw", null, 0, 0, 0, true, null])),
        (
            "solve --game 'connect4 12x12' --movetime 20",
            "-",
            json!(["x", null, null, null, null, null, false, null]),
        ),
        ("analyse --depth 2", "3", json!(["o", null, null, null, null, "*", false, "*"])),
        ("analyse --nodes 900", "0 1 0 1 0 1", json!(["x", "win", 1, 1, "*", null, "*", "0"])),
        (
            "analyse --game renju --notation pos",
            "f8a1g8a3h6a5h7a7h8",
            json!(["o", "win", 0, 0, null, null, true, null]),
        ),
    ] {
        let found = values(&json_rows(arguments, line)[0]);
        let mut pairs = found.as_array().unwrap().iter().zip(expected.as_array().unwrap());
        assert!(pairs.all(|(found, expected)| found == expected || expected == "*"), "{arguments}: {found}");
    }
}

#[test]
fn each_move_is_worth_what_its_position_is_to_the_opponent() {
    let solve = "solve --game 'connect4 5x4' --all-moves";
    for row in json_rows(solve, &random_lines("connect4 5x4", 12, 11)) {
        let moves = row["moves"].as_array().unwrap();
        let after = |scored: &Value| {
            format!("{} {}\n", row["input"].as_str().unwrap(), scored["move"].as_str().unwrap())
        };
        let children = json_rows(solve, &moves.iter().map(after).collect::<String>());
        assert_eq!(children.len(), moves.len());
        for (scored, child) in moves.iter().zip(children) {
            assert_eq!(scored["pons"], -child["pons"].as_i64().unwrap(), "{row}");
            assert_eq!(scored["plies"], child["plies"].as_i64().unwrap() + 1, "{row}");
            assert!(scored["move"] != row["best"] || scored["pons"] == row["pons"], "{row}");
        }
    }
}

#[test]
fn analyse_scores_all_moves_in_their_plain_order() {
    let row = &json_rows("analyse --depth 4 --all-moves", "3 3 4")[0];
    let listed = |name: &str| -> Value {
        row["moves"].as_array().unwrap().iter().map(|each| each[name].clone()).collect()
    };
    assert_eq!(listed("move"), json!(["0", "1", "2", "3", "4", "5", "6"]));
    assert_eq!(listed("mate"), json!([-2, -2, null, -2, -2, null, -2]));
}

#[test]
fn csv_holds_what_json_does() {
    let input = "# two boards\n\n{\"id\": \"a,\\\"b\", \"position\": \"a1 b1 b2\"}\n{\"id\": 5, \"position\": \"z\"}\n";
    let solve = "solve --game tictactoe --all-moves";
    let (csv, rows) = (run(&format!("{solve} --output csv"), input).output, json_rows(solve, input));
    assert_eq!((&rows[0]["line"], &rows[1]["id"]), (&json!(3), &json!(5)));
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let names = reader.headers().unwrap().clone();
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((records.len(), names.len()), (2, rows[0].as_object().unwrap().len()));
    for (record, row) in records.iter().zip(&rows) {
        for (name, cell) in names.iter().zip(record) {
            match &row[name] {
                Value::Null => assert_eq!(cell, ""),
                Value::String(text) => assert_eq!(cell, text),
                other => assert_eq!(&serde_json::from_str::<Value>(cell).unwrap(), other),
            }
        }
    }
}

#[test]
fn a_formula_stays_text_in_csv() {
    let output =
        run("solve --output csv --no-header", "=1+1\n{\"id\": \"@x\", \"position\": \"9\"}\n").output;
    assert!(output.starts_with("1,'=1+1,") && output.contains(",'@x,"), "{output}");
}

#[test]
fn a_bad_line_keeps_its_place() {
    let input = [&b"4455\n\n48\n4\xff\n"[..], &vec![b' '; 2 << 20], b"4\n44553"].concat();
    let ran = run("solve --notation pons", input);
    let is_refusal: Vec<bool> = ran.output.lines().map(|row| row.contains("error: ")).collect();
    assert_eq!((ran.status, is_refusal), (1, vec![false, true, true, true, false]));
    for (error, expected) in ran.errors.lines().zip([
        "line 3: move 2",
        "line 4: the line is not valid",
        "line 5: the line is longer",
    ]) {
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(ran.errors.lines().count(), 3);
}

#[test]
fn a_file_from_a_spreadsheet_reads_like_a_clean_one() {
    let folder = tempfile::tempdir().unwrap();
    let saved = "\u{feff}Position\tScore\r\n\"4455\"\t18\r\n\t\r\n44553\t-18";
    std::fs::write(
        folder.path().join("in"),
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    )
    .unwrap();
    let from_file = run(&format!("solve --notation pons '{}'", folder.path().join("in").display()), "");
    assert_eq!(from_file, run("solve --notation pons -", "4455\n44553\n"));
    assert_eq!((from_file.status, &*from_file.output), (0, "4455 18\n44553 -18\n"));
}

#[test]
fn the_first_row_of_the_uci_data_set_is_pons_44444433() {
    let row = "b,b,b,b,b,b,b,b,b,b,b,b,x,o,b,b,b,b,x,o,x,o,x,o,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,win";
    let analysis =
        |notation, line| json_rows(&format!("analyse --depth 5 --all-moves --notation {notation}"), line);
    let (ours, theirs) = (analysis("uciml", row), analysis("pons", "44444433"));
    assert_eq!((&ours[0]["moves"], ours[0]["moves"].as_array().unwrap().len()), (&theirs[0]["moves"], 6));
}

#[test]
fn a_wrong_call_has_status_2() {
    for (arguments, cause) in [
        ("solve no-such-file", "no-such-file"),
        ("solve .", "'.'"),
        ("solve --threads 0", "--threads"),
        ("solve --hash 0", "--hash"),
        ("solve --game chess", "chess"),
        ("solve --game gomoku --notation pons", "gravity"),
        ("analyse --depth 0", "--depth"),
    ] {
        let ran = run(arguments, "3\n");
        assert!(ran.status == 2 && ran.output.is_empty() && ran.errors.contains(cause), "{ran:?}");
    }
}

#[test]
fn the_published_endgames_get_their_scores() {
    let Some(data) = crate::published_data("test sets") else { return };
    for size in ["7x6", "9x5", "10x6"] {
        let listed = std::fs::read_to_string(data.join(format!("connect4/{size}/endgame_L1.txt"))).unwrap();
        let solved =
            run(&format!("solve --game 'connect4 {size}' --notation digits --no-book"), &*listed).output;
        assert!(solved.lines().eq(listed.lines()), "{size}");
    }
}

#[test]
fn a_file_of_games_gets_one_message_that_names_review() {
    let folder = tempfile::tempdir().unwrap();
    for text in ["Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n1,1,9\r\n", "(;GM[4]SZ[15]\n;B[hh]\n;W[ig])"] {
        std::fs::write(folder.path().join("game"), text).unwrap();
        let ran = run(&format!("analyse '{}'", folder.path().join("game").display()), "");
        assert_eq!((ran.status, &*ran.output, ran.errors.lines().count()), (2, "", 1));
        assert!(ran.errors.contains("inarow review"), "{ran:?}");
    }
}

/// Pons's score by plain minimax.
fn plain_score(position: &inarow::Position) -> i32 {
    let after = |played| -plain_score(&position.play(played).unwrap());
    match position.outcome() {
        Some(inarow::Outcome::Win(_)) => -(position.empty_count() as i32 + 2) / 2,
        Some(inarow::Outcome::Draw) => 0,
        None => position.legal_moves().into_iter().map(after).max().unwrap(),
    }
}

#[test]
fn a_test_set_in_the_format_of_pons_is_given_back_as_it_is() {
    for (game, plies) in [("connect4 4x4", 11), ("connect4 9x2", 14), ("connect4 10x2", 16)] {
        let line = |moves: &str| {
            let position = inarow::Notation::Moves.read(game.parse().unwrap(), moves).unwrap();
            format!("{} {}\n", moves.replace(' ', ""), plain_score(&position))
        };
        let listed: String = random_lines(game, 12, plies).lines().map(line).collect();
        assert_eq!(run(&format!("solve --game '{game}' --notation digits"), &*listed).output, listed);
    }
}
