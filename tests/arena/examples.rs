//! The commands in the docs and in `--help` work.

use std::fs;

use crate::sandbox::{PROJECT, Sandbox, assert_has};

/// Runs the shell blocks of a page in order, and returns all that they print.
fn run_page(page: &str) -> String {
    let text = fs::read_to_string(format!("{PROJECT}/docs/{page}.md")).unwrap();
    let blocks: Vec<&str> =
        text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n")).collect();
    assert!(blocks.len() > 1, "{page}");
    let sandbox = Sandbox::new();
    sandbox.succeeds("ln -s \"$PROJECT/tests\" tests");
    blocks.into_iter().map(|block| sandbox.succeeds(block)).collect()
}

#[test]
fn the_shell_blocks_of_each_page_run() {
    for page in ["matches", "suites", "books", "renju", "positions"] {
        run_page(page);
    }
}

#[test]
fn the_bot_of_the_manual_fares_as_the_manual_says() {
    if Sandbox::new().run("python3 -c 'list[int]'").status != Some(0) {
        return eprintln!("skipped: there is no Python 3.9 or later");
    }
    let printed = run_page("bots");
    for part in [
        "warning  fen",
        "FAILED   full-column: an illegal move: '3': column 3 is full",
        "Likely cause: it does not leave out full columns, or it counts columns from 1 (see --moves)",
        "a round robin of 3 engines in 30 games",
        "decided by move",
        "grade 5: 6 of 6\n38 passed, 0 failed",
        "FAILED (block a falling diagonal",
        "H1 accepted",
    ] {
        assert_has(&printed, part);
    }
    assert!(!printed.contains("status 2") && !printed.contains("mine lost"), "{printed}");
}

#[test]
fn the_example_of_each_help_runs() {
    for (subcommand, ending) in [
        ("match", "in 10 games"),
        ("offers", "Level for"),
        ("check", " 0 failed"),
        ("suite", "1 passed"),
        ("book", "complete"),
        ("bench", "nodes"),
    ] {
        let sandbox = Sandbox::new();
        let help = sandbox.succeeds(&format!("inarow {subcommand} --help"));
        assert_has(&sandbox.succeeds(help.split_once("Example:").unwrap().1), ending);
    }
}
