//! What every command's results have in common: they destroy nothing, and cannot steer a terminal.

use crate::sandbox::{Sandbox, assert_has};

/// Each writes its result to `out`.
const WRITERS: [&str; 7] = [
    "inarow prove 'b2 b1' --game tictactoe --out out",
    "inarow prove - --game tictactoe --output sgf --out out",
    "inarow prove 'b2 b1' --game tictactoe --output text --out out",
    "inarow suite s --junit out",
    "inarow book --game 'connect4 4x4' --plies 2 --hash 1 --out out",
    "inarow review games --game tictactoe --suite out",
    "inarow match --engine inarow --engine inarow --game tictactoe --games 1 --depth 1 --overwrite --out out",
];

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tictactoe; moves a1 a2 b1 b2; bm c1\n");
    sandbox.write("games", "b2 b1 a1 c3 a2 a3 c2\n");
    sandbox
}

#[test]
fn a_result_replaces_only_one_of_its_own_kind() {
    let sandbox = with_inputs();
    sandbox.write("out.lock", "mine");
    for command in WRITERS {
        for precious in ["my notes\n", "{\"unfinished\": ", "(;GM[4]SZ[15]C[My game.];B[hh])"] {
            sandbox.write("out", precious);
            sandbox.refuses(command, "cannot write out: it is not a");
            assert_eq!(sandbox.read("out"), precious);
        }
        sandbox.succeeds(&format!("rm out; {command}; {command}; test -s out"));
    }
    assert_eq!(
        (sandbox.read("out.lock"), sandbox.succeeds("ls -d out*")),
        ("mine".into(), "out\nout.lock\n".into())
    );
}

#[test]
fn an_input_is_never_written_over() {
    let sandbox = with_inputs();
    let command = "inarow match --engine inarow --engine inarow --openings empty --overwrite --out";
    for script in [format!("{command} ./empty"), format!("ln -s empty link; {command} link")] {
        sandbox.refuses(&script, "it is an input");
    }
    assert_eq!(sandbox.read("empty"), "startpos\n");
}

#[test]
fn a_full_disk_leaves_the_earlier_result_whole() {
    let sandbox = with_inputs();
    for command in &WRITERS[..6] {
        sandbox.succeeds(&format!("rm -f out; {command}; cp out before"));
        sandbox.refuses(&format!("trap '' XFSZ; ulimit -f 0; {command}"), "cannot write out");
        sandbox.succeeds("cmp out before");
    }
    assert_has(&sandbox.succeeds("inarow suite s --junit /dev/stdout"), "</testsuites>");
}

#[test]
fn an_escape_is_shown_as_text() {
    let sandbox = Sandbox::new();
    for escape in ["\x1b[2J", "\u{9b}2J"] {
        sandbox.write("table", format!("id,moves\n{escape},4455\n{escape},9\n"));
        sandbox.write(escape, format!("tictactoe; bm a1; id {escape}"));
        let quoted = serde_json::to_string(escape).unwrap();
        sandbox.write(
            "proof",
            format!(r#"{{"format":"inarow-proof","version":1,"strategies":[{{"nodes":[{{{quoted}:1}}]}}]}}"#),
        );
        let record =
            std::fs::read_to_string(format!("{}/tests/samples/match-v2.jsonl", crate::sandbox::PROJECT))
                .unwrap();
        let first: serde_json::Value = serde_json::from_str(record.lines().next().unwrap()).unwrap();
        sandbox.write("record", record.replace(&first["x"].to_string(), &quoted));
        for command in [
            "solve table --notation pons",
            "solve table --notation pons --output csv",
            "solve table --notation pons --output jsonl",
            "analyse table --notation pons --depth 1",
            &format!("solve 'no{escape}'"),
            &format!("suite '{escape}'"),
            "verify proof",
            "match --report record",
        ] {
            let ran = sandbox.run(&format!("inarow {command}"));
            let shown = ran.out + &ran.err;
            assert!(shown.contains("2J") && !shown.contains(['\x1b', '\u{9b}']), "{command}: {shown:?}");
        }
    }
}
