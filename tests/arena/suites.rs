//! `inarow suite`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use quick_xml::events::Event;

use crate::sandbox::{Sandbox, assert_has};

const MOCK: &str = "inarow suite s --engine 'sh engine.sh'";

#[test]
fn the_shipped_suites_pass() {
    assert_has(
        &Sandbox::new().succeeds("inarow suite \"$PROJECT\"/tests/suites/*.suite"),
        " passed, 0 failed\n",
    );
}

#[test]
fn a_suite_of_version_1_opens_whole() {
    let out = Sandbox::new().succeeds("inarow suite \"$PROJECT/tests/samples/suite-v1.suite\"");
    assert_eq!(out, "7 passed, 0 failed\n");
}

#[test]
fn a_failure_shows_the_line_the_moves_and_the_board() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s", "# mine\ntictactoe; moves a1; bm b2 c3; id centre\ntictactoe; bm q9\ntictactoe; am b2\n");
    let expected = [
        "s:2: FAILED (centre): expected bm b2 c3, but played b1 with score cp 7",
        "  +---+---+---+",
        "3 |   |   |   |",
        "  +---+---+---+",
        "2 |   |   |   |",
        "  +---+---+---+",
        "1 | X |   |   |",
        "  +---+---+---+",
        "    a   b   c",
        "O to move in tictactoe",
        "",
        "s:3: error: in 'bm': 'q9' is not a cell of this board; expected a1 to c3, with spaces between moves",
        "1 passed, 1 failed, 1 refused",
    ];
    assert_eq!(sandbox.exits(1, MOCK).out.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn scores_and_avoided_moves_are_checked() {
    let sandbox = Sandbox::new();
    for (fields, status) in [
        ("score cp 7", 0),
        ("score cp 8", 1),
        ("score mate 7", 1),
        ("score cp 7 exact", 1),
        ("am a1", 1),
        ("id x", 1),
    ] {
        sandbox.write("s", format!("tictactoe; {fields}"));
        sandbox.exits(status, MOCK);
    }
}

#[test]
fn exact_is_not_asked_of_a_protocol_that_lacks_it() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tictactoe; score cp 7 exact");
    sandbox.succeeds("inarow suite s --engine 'sh engine.sh uci'");
}

#[test]
fn each_case_starts_afresh_under_its_own_limit_or_the_commands_or_solve() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tictactoe; bm a1; nodes 5\ntictactoe; bm a1\n");
    for (arguments, second) in
        [("'", "go solve"), ("' --depth 3", "go depth 3"), (" ugi'", "go movetime 1000")]
    {
        sandbox.succeeds(&format!(": >heard; inarow suite s --engine 'sh engine.sh{arguments}"));
        let heard = sandbox.read("heard");
        assert_eq!(
            heard.lines().filter(|line| line.starts_with("go")).collect::<Vec<_>>(),
            ["go nodes 5", second]
        );
        assert_eq!(heard.matches("newgame").count(), 2);
    }
}

#[test]
fn a_crash_fails_one_case_and_is_never_blessed() {
    let sandbox = Sandbox::new();
    let text = "tictactoe; bm a1\n".repeat(3);
    sandbox.write("s", &text);
    let out = sandbox.exits(1, "inarow suite s --bless --engine 'sh engine.sh inarow crash 2'").out;
    assert_has(&out, "s:2: FAILED: expected bm a1, but got a crash");
    assert_has(&out, "2 passed, 1 failed");
    assert_eq!(sandbox.read("s"), text);
}

#[test]
fn games_that_an_engine_lacks_are_skipped_but_not_all() {
    let sandbox = Sandbox::new();
    let command = "inarow suite s --engine 'sh gomocup.sh 0'";
    sandbox.write("s", "connect4; bm 3\ngomoku; bm a1; score mate 9\n");
    assert_has(&sandbox.succeeds(command), "1 passed, 0 failed, 1 skipped");
    sandbox.write("s", "connect4; bm 3\n");
    sandbox.exits(1, command);
}

#[test]
fn blessing_changes_only_the_answers() {
    let sandbox = Sandbox::new();
    let file = |first: &str, second: &str| {
        let cases =
            format!("\r\ntictactoe;{first} # why\r\n\r\ntictactoe; moves a1{second}\r\ntictactoe ; bm b2 a1");
        [&b"\xef\xbb\xbf# caf\xe9"[..], cases.as_bytes()].concat()
    };
    sandbox.write("real", file("bm c3; score mate 1", ""));
    let out = sandbox.succeeds(&format!("chmod 640 real; ln -s real s; {MOCK} --bless"));
    assert_has(&out, "1 passed, 0 failed, 2 blessed");
    assert_eq!(
        fs::read(sandbox.path("real")).unwrap(),
        file("bm a3 b3 c3 a2 b2 c2 a1 b1 c1; score cp 7", "; bm b1")
    );
    assert_eq!(fs::metadata(sandbox.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(sandbox.path("s").is_symlink());
    assert_eq!(sandbox.succeeds(MOCK), "3 passed, 0 failed\n");
}

#[test]
fn junit_is_well_formed_whatever_the_ids() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s",
        "tictactoe; bm a1; id <a> & \"b\" \x01]]>\ntictactoe; bm b2; id say \"no\"\ntictactoe; <\x02>\n",
    );
    sandbox.exits(1, &format!("{MOCK} --junit r.xml"));
    let xml = sandbox.read("r.xml");
    assert_has(&xml, r#"<testsuites tests="3" failures="1" errors="1" time="#);
    // Jenkins's xUnit schema has none of these.
    assert!(!xml.contains(" file=") && !xml.contains(" line=") && xml.matches(" skipped=").count() == 1);
    assert_has(&xml, r#"name="say &quot;no&quot;""#);
    assert_has(&xml, "name=\"&lt;a&gt; &amp; &quot;b&quot;");
    assert!(!xml.contains(['\x01', '\x02']));
    let mut reader = quick_xml::Reader::from_str(&xml);
    let events =
        std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    // The two levels of suites, two cases, and the failure and the error in them.
    assert_eq!(events.filter(|event| matches!(event, Event::End(_))).count(), 6);
}

#[test]
fn wrong_calls_name_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.refuses(MOCK, "cannot read s");
    for (text, arguments, cause) in [
        ("# nothing", "", "no case"),
        ("version 2\ntictactoe; bm a1", "", "s:1: this program reads suites of version 1"),
        ("tictactoe; bm a1", "--junit ./s", "it is an input"),
    ] {
        sandbox.write("s", text);
        sandbox.refuses(&format!("{MOCK} {arguments}"), cause);
        assert_eq!(sandbox.read("s"), text);
    }
}

#[test]
fn blessing_a_solved_case_allows_every_best_move() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "connect4; pons 44444\ngomoku; pos h8a1h9a3h10o1\n");
    sandbox.succeeds("inarow suite s --bless");
    assert_eq!(
        sandbox.read("s"),
        "connect4; pons 44444; bm pons 1 2 3 4 5 6 7\ngomoku; pos h8a1h9a3h10o1; bm h11 h7\n"
    );
}

#[test]
fn a_hash_sign_in_an_id_drops_no_field() {
    let sandbox = Sandbox::new();
    for (id, outcome) in [("C# port", "FAILED (C# port): expected bm 0"), ("bug # 7", "comment of fields")] {
        sandbox.write("s", format!("connect4; moves 3 3 4; am 6; id {id}; bm 0; depth 8"));
        assert_has(&sandbox.exits(1, "inarow suite s").out, outcome);
    }
}

#[test]
fn columns_beside_pons_digits_say_how_they_count() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "connect4; pons 121212; bm pons 1; depth 2");
    assert_eq!(sandbox.exits(0, "inarow suite s").err, "");
    sandbox.write("s", "connect4; pons 121212; bm 1; depth 2");
    let ran = sandbox.exits(1, "inarow suite s");
    assert_has(&ran.out, "expected bm pons 2, but played pons 1");
    assert_has(&ran.err, "s:1: warning: 'pons' counts columns from 1");
}

#[test]
fn blessing_keeps_utf16_and_each_line_end() {
    let sandbox = Sandbox::new();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file = |best: &str| {
            let text =
                format!("\u{feff}tictactoe; bm {best}; depth 1\r\n# é\r\rtictactoe; depth 1; bm {best}\n");
            text.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
        };
        sandbox.write("s", file("c3"));
        sandbox.succeeds(&format!("{MOCK} --bless"));
        assert_eq!(fs::read(sandbox.path("s")).unwrap(), file("a1"));
    }
}

#[test]
fn a_case_may_ask_for_a_result_and_search_for_a_mate_or_by_threats() {
    let (sandbox, two_twos) = (Sandbox::new(), "gomoku; moves h8 a1 h9 a4 i10 a7 j10 o1");
    let cases = [
        "tictactoe; result draw; grade 1".into(),
        "connect4; moves 3 3 4 4; result win; mate 2; grade 1".into(),
        format!("{two_twos}; result win; vct; grade 2"),
        format!("{two_twos}; result win; vcf; grade 3"),
        "connect4; moves 3 3 4 4 2; result WIN; grade 3".into(),
    ];
    sandbox.write("s", cases.join("\n"));
    assert_eq!(
        sandbox.succeeds("inarow suite s --grade 2"),
        "grade 1: 2 of 2\ngrade 2: 1 of 1\n3 passed, 0 failed\n"
    );
    let out = sandbox.exits(1, "inarow suite s").out;
    assert_has(&out, "s:5: FAILED: expected result win, but played");
    assert_has(&out, "grade 3: 0 of 2\n3 passed, 2 failed\n");
}
