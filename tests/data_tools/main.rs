//! `inarow solve` and `inarow analyse`: the real binary, over real pipes.

#[cfg(unix)]
mod checkpoint;
mod manual;
mod positions;
mod review;
mod rows;
mod streaming;
mod tables;
mod tree;

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread;

use inarow::{Game, Position};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_inarow");

#[derive(Debug, PartialEq)]
struct Ran {
    status: i32,
    output: String,
    errors: String,
}

fn spawn(arguments: &str) -> Child {
    let mut command = Command::new(BINARY);
    command.args(shell_words::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    let mut child = spawn(arguments);
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.into());
    // A wrong call does not read its input.
    thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), output: text(output.stdout), errors: text(output.stderr) }
}

/// The folder that `INAROW_DATA` names. Without it, says what is skipped, past the test's capture.
fn published_data(what: &str) -> Option<std::path::PathBuf> {
    let folder = std::env::var_os("INAROW_DATA");
    if folder.is_none() {
        // The harness would swallow `eprintln!` in a test that passes.
        let notice = format!("skipped the published {what}, as INAROW_DATA does not name their folder\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    folder.map(Into::into)
}

fn json_rows(arguments: &str, input: &str) -> Vec<Value> {
    let output = run(&format!("{arguments} --output jsonl"), input).output;
    output.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

/// Seeded random positions of up to `plies` moves, finished ones too, a line each.
fn random_lines(game: &str, count: usize, plies: usize) -> String {
    let game: Game = game.parse().unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut lines = String::new();
    for index in 0..count {
        let mut position = Position::new(game);
        for _ in 0..plies - index % 4 {
            if let Some(&played) = position.legal_moves().choose(&mut random) {
                position.push(played).unwrap();
                lines += &format!("{played} ");
            }
        }
        lines.push('\n');
    }
    lines
}
