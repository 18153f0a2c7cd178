//! The commands in the docs and in `--help` work.

use std::fs;

use crate::sandbox::{PROJECT, Sandbox};

#[test]
fn the_shell_blocks_of_each_page_run() {
    for page in ["matches", "suites", "books"] {
        let text = fs::read_to_string(format!("{PROJECT}/docs/{page}.md")).unwrap();
        let blocks: Vec<&str> =
            text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n")).collect();
        assert!(blocks.len() > 1, "{page}");
        let sandbox = Sandbox::new();
        sandbox.succeeds("ln -s \"$PROJECT/tests\" tests");
        for block in blocks {
            sandbox.succeeds(block);
        }
    }
}

#[test]
fn the_example_of_each_help_runs() {
    for (subcommand, ending) in
        [("match", "in 10 games"), ("suite", "1 passed"), ("book", "complete"), ("bench", "nodes")]
    {
        let sandbox = Sandbox::new();
        let help = sandbox.succeeds(&format!("inarow {subcommand} --help"));
        crate::sandbox::assert_has(&sandbox.succeeds(help.split_once("Example:").unwrap().1), ending);
    }
}
