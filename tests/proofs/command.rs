//! `inarow prove`, `inarow verify` and `inarow analyse --vcf`, as a shell runs them.

#![cfg(feature = "cli")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::BY_THREATS;

const BINARY: &str = env!("CARGO_BIN_EXE_inarow");

/// The exit status, and standard output and error together.
fn run(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = Command::new(BINARY).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_proof_is_written_verified_and_refused_once_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run(folder.path(), arguments);
    for (file, start) in [("p.json", "{\"format\""), ("p.sgf", "(;GM[4]"), ("p.txt", "   +---")] {
        let (status, text) = run(&["prove", BY_THREATS, "--game", "renju", "--threads", "2", "--out", file]);
        assert!(status == 0 && text.starts_with("proved: X wins in renju"), "{text}");
        assert!(fs::read_to_string(folder.path().join(file)).unwrap().starts_with(start));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    let (status, text) = run(&["verify", "p.json"]);
    assert!(status == 0 && text.starts_with("verified: X wins in renju"), "{text}");

    let json = fs::read(folder.path().join("p.json")).unwrap();
    fs::write(folder.path().join("cut.json"), &json[..json.len() / 2]).unwrap();
    for (arguments, expected, cause) in [
        (&["verify", "cut.json"][..], 1, "cut.json: it is not a JSON proof"),
        (&["verify", "p.sgf"], 1, "not a JSON proof"),
        (&["verify", "missing.json"], 2, "cannot open"),
        (&["prove", "9", "--out", "p.json"], 1, "not a column"),
        (
            &["prove", "-", "--game", "tictactoe", "--max-size", "9", "--out", "p.json"],
            1,
            "grown to 10 nodes",
        ),
        (&["prove", "-", "--movetime", "0", "--out", "p.json"], 1, "before the proof was complete"),
        (&["prove", "-", "--out", "missing/p.json"], 2, "cannot write"),
        (&["analyse", "--vct", "--game", "gomoku rule caro"], 2, "rule caro"),
    ] {
        let _ = fs::remove_file(folder.path().join("p.json.checkpoint"));
        let (status, text) = run(arguments);
        assert!(status == expected && text.contains(cause), "{arguments:?}: {status} {text}");
    }
    assert_eq!(fs::read(folder.path().join("p.json")).unwrap(), json);
}

#[test]
fn a_proof_that_is_killed_is_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let mut long = Command::new(BINARY);
    long.args(["prove", "-", "--out", "p.json"]).current_dir(&folder).stderr(Stdio::piped());
    let mut long = long.spawn().unwrap();
    let progress = BufReader::new(long.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(progress.contains("nodes of the proof"), "{progress}");
    while !folder.path().join("p.json.checkpoint").exists() {
        assert!(long.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    long.kill().unwrap();
    long.wait().unwrap();

    let (status, text) = run(folder.path(), &["prove", "-", "--out", "p.json", "--max-size", "2"]);
    assert!(
        status == 1 && text.starts_with("resuming from p.json.checkpoint") && text.contains("grown"),
        "{text}"
    );
    let (status, text) = run(folder.path(), &["prove", "3 3 4 4", "--out", "p.json"]);
    assert!(status == 2 && text.contains("another position") && !text.contains("resuming"), "{text}");
}

#[cfg(unix)]
#[test]
fn the_commands_of_the_docs_print_what_they_show() {
    let folder = tempfile::tempdir().unwrap();
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let pages = [include_str!("../../docs/proofs.md"), include_str!("../../docs/threats.md")].concat();
    let blocks = pages.split("```").filter_map(|block| block.strip_prefix("console"));
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() >= 4);
    for step in steps {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let output = Command::new("sh")
            .args(["-c", command])
            .current_dir(&folder)
            .env("PATH", &path)
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim_end(),
            expected.trim_end(),
            "{command}: {output:?}"
        );
    }
}
