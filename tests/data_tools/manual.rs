//! The commands of `docs/data.md`, `docs/review.md`, `docs/textbook.md` and of `--help` do what they say.

#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Output};

use crate::{BINARY, random_lines, run};

fn shell(folder: &Path, command: &str) -> Output {
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    Command::new("sh").args(["-c", command]).current_dir(folder).env("PATH", path).output().unwrap()
}

/// Another program of that name comes with moreutils.
fn has_gnu_parallel() -> bool {
    let version = Command::new("parallel").arg("--version").output();
    let is_there = version.is_ok_and(|version| version.stdout.starts_with(b"GNU parallel"));
    if !is_there {
        eprintln!("skipped: GNU parallel is not installed");
    }
    is_there
}

#[test]
fn the_commands_of_the_page_print_what_it_shows() {
    let folder = tempfile::tempdir().unwrap();
    let pages = [
        include_str!("../../docs/data.md"),
        include_str!("../../docs/review.md"),
        include_str!("../../docs/textbook.md"),
    ]
    .concat();
    let blocks = pages.split("```").filter_map(|block| block.strip_prefix("console"));
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() >= 9);
    for step in steps.into_iter().filter(|step| !step.starts_with("parallel") || has_gnu_parallel()) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let output = shell(folder.path(), command);
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim_end(),
            expected.trim_end(),
            "{command}: {output:?}"
        );
    }
}

#[test]
fn the_examples_of_help_work() {
    for subcommand in ["solve", "analyse", "review", "tree"] {
        let help = run(&format!("{subcommand} --help"), "").output;
        let output = shell(Path::new("."), help.split_once("Example:").unwrap().1);
        assert!(output.status.success() && !output.stdout.is_empty(), "{output:?}");
    }
}

#[test]
fn a_run_split_by_gnu_parallel_equals_a_single_one() {
    if has_gnu_parallel() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("in.txt"), random_lines("connect4 5x4", 90, 9) + "9\n").unwrap();
        let solve = "inarow solve --game 'connect4 5x4' --all-moves < in.txt";
        let single = shell(folder.path(), solve).stdout;
        assert_eq!(single.iter().filter(|&&byte| byte == b'\n').count(), 91);
        assert_eq!(
            shell(folder.path(), &format!("parallel --pipe --keep-order -q -N 20 {solve}")).stdout,
            single
        );
    }
}
