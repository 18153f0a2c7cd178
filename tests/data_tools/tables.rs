//! Tables as people really keep them: the position is found, or the doubt is named.

use serde_json::json;

use crate::{json_rows, run};

const PONS: &str = "solve --notation pons";

fn lines(table: &str) -> String {
    table.replace('|', "\n") + "\n"
}

#[test]
fn the_positions_column_is_found_by_its_name_and_the_id_passes_through() {
    for (header, delimiter) in [
        "game,moves",
        "Game,Moves,Winner",
        "Board,Moves",
        "#,moves",
        "id,moves",
        ",position",
        "Unnamed: 0,Move_List",
        "\"ID\",\"SEQUENCE\"",
    ]
    .into_iter()
    .flat_map(|header| [",", ";", "\t"].map(|delimiter| (header, delimiter)))
    {
        for title in ["", "My games, May 2024|,,||", "\u{feff}sep=;\r|"] {
            let table = lines(&format!("{title}{header}|1,4455|,|2,44553")).replace(',', delimiter);
            let ran = run(PONS, table.as_str());
            assert_eq!(
                (ran.status, &*ran.output, &*ran.errors),
                (0, "1 4455 18\n2 44553 -18\n", ""),
                "{table}"
            );
        }
    }
    assert_eq!(run(PONS, lines("id moves|7 4455")).output, "7 4455 18\n");
}

#[test]
fn digits_that_a_spreadsheet_has_split_in_threes_are_refused_in_any_column() {
    for (flags, table) in [
        ("", r#"id,position|1,"4,455""#),
        ("", r#"position,id|"4,455",1"#),
        ("", "id;position|1;4,455"),
        ("", "id;position|1;4 455"),
        ("--column 2", r#"1,"4,455""#),
    ] {
        let ran = run(&format!("{PONS} {flags}"), lines(table));
        assert!(
            ran.status == 1 && ran.errors.contains("saved as text"),
            "{table}: {}{}",
            ran.output,
            ran.errors
        );
    }
}

#[test]
fn other_fields_pass_through_whole() {
    let table = "id,note,moves\n123456789012345678901234567890,\"a \"\"b\"\",\n4\",4455\n#2,,44553\n";
    let rows = json_rows(PONS, table);
    assert_eq!((&rows[0]["id"], &rows[0]["pons"]), (&json!("123456789012345678901234567890"), &json!(18)));
    assert_eq!(rows[0]["fields"]["note"], "a \"b\",\n4");
    assert_eq!((rows.len(), &rows[1]["id"], &rows[1]["line"]), (2, &json!("#2"), &json!(4)));
    for output in ["csv", "jsonl"] {
        let line = r#"{"id": 123456789012345678901234567890, "position": "4455"}"#;
        let row = run(&format!("{PONS} --output {output}"), line).output;
        assert_eq!(row.matches("123456789012345678901234567890").count(), 2, "{row}");
    }
}

#[test]
fn a_field_after_the_moves_is_no_move() {
    for (table, mate, to_move) in [
        ("moves\tbest|3 3 4 4\t2", json!(2), "x"),
        ("moves,best|\"3 3 4 4\",2", json!(2), "x"),
        ("game,moves|1,\"3,3,4,4\"", json!(2), "x"),
        ("moves,,|3,3,4,4", json!(2), "x"),
        ("\"3\",\"3\",\"4\",\"4\"", json!(2), "x"),
        ("moves,score|3,1", json!(-20), "o"),
        ("\"3\",3", json!(-20), "o"),
    ] {
        let rows = json_rows("solve", &lines(table));
        assert_eq!(
            (rows.len(), &rows[0]["mate"], &rows[0]["to_move"]),
            (1, &mate, &json!(to_move)),
            "{table}"
        );
    }
}

#[test]
fn two_readings_are_refused_with_the_flag_that_settles_them() {
    for (arguments, table, status, cause) in [
        (PONS, "position,moves|4455,44553", 2, "--column 'position' or --column 'moves'"),
        (
            PONS,
            "1,4455|2,44553|1234,445",
            1,
            "'1', or '4455' after an id; choose with --column 1 or --column 2",
        ),
        (PONS, "moves,moves|4455,44553", 2, "--column 1 or --column 2"),
        (PONS, "1,44|2,45|3,4|4;3|5\t1|12,4|1234,445|7 44", 1, "--column 1 or --column 2"),
        (PONS, "1,alice,4455|2,1,44553", 1, "--column 1 or --column 3"),
        (PONS, "1,4485", 1, "--column"),
        (PONS, "4 4 5 5|4 4 5|4,4,5,5", 1, "run them together"),
        (PONS, "id,moves|1,44 55", 1, "run together"),
        ("solve --game 'connect4 5x4'", "1,b1", 1, "--column 1 or --column 2"),
        (PONS, "id,line of play|1,44", 1, "--column"),
        (PONS, "4 455;18", 1, "saved as text"),
        (PONS, "moves;score|4\u{a0}455;18", 1, "saved as text"),
        (PONS, "id,moves|1,4,455", 1, "3 fields and the header 2"),
        (PONS, "id,moves|1,\"4455", 1, "none closes it"),
        (PONS, "id,moves|1,", 1, "field 2 is empty"),
        ("solve", "3 3 4 4\t2", 1, "--column 1"),
        ("solve", "moves,score|3,3,4", 1, "3 fields"),
        ("solve --column mvoes", "id,moves|1,3", 2, "no column 'mvoes'; the header has 'id', 'moves'"),
        ("solve --column moves", "3 3", 2, "no header"),
    ] {
        let ran = run(&format!("{arguments} --output jsonl"), lines(table));
        assert!(
            ran.status == status && ran.errors.contains(cause) && !ran.output.contains("\"exact\":true"),
            "{table}: {ran:?}"
        );
    }
}

#[test]
fn a_flag_or_the_data_settles_the_column() {
    for (flag, table, expected) in [
        ("--column MOVES", "position,moves|4455,44553", "4455 44553 -18\n"),
        ("--column 'line of play'", "Title|id;line of play|7;4455", "7 4455 18\n"),
        ("--column 2", "1,4455|2,44553", "1 4455 18\n2 44553 -18\n"),
        ("--column 2", "a,b|1,4455", "1 4455 18\n"),
        ("--column 1", "44553,445566", "44553 -18\n"),
        ("", "opening,moves|Centre,4455", "Centre 4455 18\n"),
        ("", "position score|4455 18|44553 -18", "4455 18\n44553 -18\n"),
        ("", "4455,18|4455;3|44553 1 1234567|4455,win", "4455 18\n4455 18\n44553 -18\n4455 18\n"),
    ] {
        let ran = run(&format!("{PONS} {flag}"), lines(table));
        assert_eq!((ran.status, &*ran.output), (0, expected), "{table}: {ran:?}");
    }
    let row = &json_rows("solve --game tictactoe --notation pos", "17,a1b1b2\n")[0];
    assert_eq!((&row["id"], &row["mate"]), (&json!("17"), &json!(-2)));
    let again = json_rows(PONS, &run(&format!("{PONS} --output csv"), "4455\n").output);
    assert_eq!(again[0]["pons"], 18);
}

#[test]
fn a_row_means_the_same_wherever_it_stands() {
    let rows = ["4,0", "2,4455", "4455 18", "1,44", "44553,-18", "7,x,445", "no move", "4 4 5 5", "#N/A"];
    for (header, more) in
        [("", "-"), ("id,moves|", "9,"), ("position,score|", "-,1"), ("who,kind,moves|", "x,opening,")]
    {
        let rows = [&rows[..], &[more]].concat();
        let answer = |rows: &[&str]| run(PONS, lines(&format!("{header}{}", rows.join("|")))).output;
        let alone: Vec<String> = rows.iter().map(|&row| answer(&[row])).collect();
        assert!(alone.iter().all(|answer| answer.lines().count() == 1), "{header}: {alone:?}");
        for (&first, its_answer) in rows.iter().zip(&alone) {
            assert_eq!(
                answer(&[&[first], &rows[..]].concat()),
                its_answer.clone() + &alone.concat(),
                "{header}"
            );
        }
    }
    let joined = run(PONS, lines("id,moves|1,4455|id,moves|2,4455|position,score|44553,7"));
    assert_eq!(
        (joined.output.lines().last(), joined.errors.matches("new header").count()),
        (Some("44553 -18"), 1)
    );
}

#[test]
fn an_unclosed_quote_costs_only_its_own_row() {
    for (rest, count) in [
        ("2,x,44553|3,\"y\",445533".to_string(), 3),
        ("2,\"also,44553|3,y,9".to_string(), 3),
        ("2,x,44553|".repeat(300), 301),
        ("2,x,9|".repeat(300), 301),
    ] {
        let table = lines(&format!("id,note,moves|1,\"unclosed,4455|{rest}"));
        let rows = json_rows(PONS, &table);
        assert!(rows[0]["error"].as_str().unwrap().contains("none closes it"), "{}", rows[0]);
        assert!(rows.iter().map(|row| row["line"].as_u64().unwrap()).eq(2..2 + count), "{table}");
        assert_eq!(rows[1]["pons"] == -18, rest.starts_with("2,x,44553"));
    }
}

#[test]
fn namesake_columns_and_foreign_letters_lose_no_field() {
    let row = &json_rows(PONS, &lines("note,moves,note|a,4455,b"))[0];
    assert_eq!(row["fields"], json!({"note": "a", "note.1": "b"}));
    let ran = run(PONS, &b"id,name,moves\n1,J\xfcrgen,4455\n#a,,44553\n"[..]);
    assert_eq!((ran.status, &*ran.output), (0, "1 4455 18\n#a 44553 -18\n"));
    assert!(ran.errors.contains("warning: line 2"));
}

#[test]
fn the_best_move_is_also_given_as_the_input_counts() {
    for (notation, line, best) in [("pons", "4455", "3"), ("digits", "3344", "2"), ("pos", "d1d2e1e2", "c1")]
    {
        let row = &json_rows(&format!("solve --notation {notation}"), line)[0];
        assert_eq!([&row["best"], &row["best_as_input"]], ["2", best]);
    }
}

#[test]
fn a_row_of_dashes_or_units_is_never_silently_the_empty_board() {
    for rule in ["-,-", "-----,---"] {
        assert_eq!(run(PONS, lines(&format!("moves,score|{rule}|4455,18"))).output, "4455 18\n");
    }
    for table in ["moves,score|-,points", "moves|-"] {
        assert!(run(PONS, lines(table)).errors.contains("warning: line 2"), "{table}");
    }
    assert_eq!(run(PONS, lines("moves,score|-,1")).errors, "");
}

#[test]
fn boards_in_a_table_may_be_lists_or_a_column_for_each_cell() {
    let solve = "solve --game 'connect4 4x2 k 3' --notation kaggle";
    for table in [
        "id,board|5,\"[[0, 2, 0, 0], [0, 1, 1, 0]]\"",
        ",0,1,2,3,4,5,6,7,winner|5,0.0,-1.0,0.0,0.0,0.0,1.0,1.0,0.0,1",
        "pos_01;pos_02;pos_03;pos_04;pos_05;pos_06;pos_07;pos_08|0;2;0;0;0;1;1;0",
    ] {
        let rows = json_rows(solve, &lines(table));
        assert_eq!(
            (rows.len(), &rows[0]["to_move"], &rows[0]["mate"]),
            (1, &json!("o"), &json!(-1)),
            "{table}"
        );
    }
}

#[test]
fn analyse_gives_the_line_and_takes_a_level_and_an_algorithm() {
    let row = &json_rows("analyse --depth 4", "3 3 4 4")[0];
    assert_eq!((row["pv"].as_array().unwrap().len(), &row["pv"][0]), (3, &row["best"]));
    assert_eq!(json_rows("analyse --depth 1 --algorithm minimax", "-")[0]["cp"], 7);
    assert_eq!(json_rows("analyse --level 1 --all-moves", "3")[0]["moves"].as_array().unwrap().len(), 5);
}
