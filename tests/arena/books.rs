//! `inarow book`, and books in use.

use crate::sandbox::{Sandbox, assert_has};

const BUILD: &str = "inarow book --game 'connect4 6x5' --plies 4 --hash 16";
const SAMPLE: &str = "\"$PROJECT/tests/samples/book-v1.book\"";

/// The engine's last word on the empty 6x5 board, within far fewer nodes than it needs without a book.
fn solve_with(book: &str) -> String {
    format!(
        "printf 'newgame connect4 6x5\\nsetoption name Book File value %s\\ngo solve nodes 60000\\n' {book} | inarow"
    )
}

#[test]
fn a_stored_book_of_version_1_is_whole_and_is_used() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.succeeds(&format!("inarow book --merge {SAMPLE} --out copy")), "313 positions");
    assert_has(&sandbox.succeeds(&solve_with(SAMPLE)), "cp 0 exact");
    assert!(!sandbox.succeeds(&solve_with("'<empty>'")).contains("exact"));
    let columns =
        "printf -- '-\\n2\\n05\\n223\\n' | inarow solve --game 'connect4 6x5' --notation digits --all-moves";
    assert_eq!(sandbox.succeeds(&format!("{columns} --book {SAMPLE}")), sandbox.succeeds(columns));
}

#[test]
fn a_stored_book_of_version_2_is_whole_and_is_used() {
    let (sandbox, sample) = (Sandbox::new(), SAMPLE.replace("v1", "v2"));
    assert_has(&sandbox.succeeds(&format!("inarow book --merge {sample} --out copy")), "1091 positions");
    assert_has(&sandbox.succeeds(&solve_with(&sample)), "cp 0 exact");
    let build = "inarow book --game 'connect4 6x5' --plies 6 --min-nodes 3000 --out copy";
    sandbox.refuses(build, "--likeliest 400; give those");
    sandbox.succeeds(&format!("{build} --likeliest 400 && cmp copy {sample}"));
}

#[test]
fn merged_parts_complete_to_the_book_of_one_run() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.succeeds(&format!("{BUILD} --out whole")), "complete");
    sandbox.succeeds(&format!("{BUILD} --part 1/2 --out one && {BUILD} --part 2/2 --out two"));
    assert_has(&sandbox.succeeds("inarow book --merge one two --out both"), "partial");
    sandbox.succeeds(&format!("{BUILD} --out both && cmp both whole"));
}

#[test]
fn wrong_files_are_refused_and_left_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "my notes");
    sandbox.succeeds(&format!("head -c 300 {SAMPLE} > short && cp {SAMPLE} good"));
    for (command, cause) in [
        (format!("{BUILD} --out notes"), "not an inarow book"),
        (format!("{BUILD} --out short"), "damaged"),
        (format!("{BUILD} --out good --min-nodes 5"), "was begun with"),
        (format!("{BUILD} --out missing/folder"), "cannot write"),
        (format!("{BUILD} --out new --part 3/2"), "expected I/N"),
        ("inarow book --game gomoku --out new".into(), "no book can be made for gomoku"),
        ("inarow book --plies 40 --out new".into(), "at most 25 plies"),
        ("inarow solve --book good".into(), "the book is for connect4 6x5, not connect4"),
        ("inarow analyse --book .".into(), "not an inarow book"),
    ] {
        sandbox.refuses(&command, cause);
    }
    assert_eq!(sandbox.read("notes"), "my notes");
    sandbox.succeeds(&format!("cmp good {SAMPLE} && test ! -e new"));
    assert_has(
        &sandbox.succeeds(&solve_with("short")),
        "error: cannot use 'short' as a book: the book is damaged",
    );
}

#[test]
fn a_first_save_that_fails_leaves_nothing_and_a_second_writer_is_refused() {
    let sandbox = Sandbox::new();
    let build = "inarow book --game 'connect4 4x4' --plies 2 --hash 1 --out out/a.book";
    sandbox.refuses(&format!("mkdir out; trap '' XFSZ; ulimit -f 0; {build}"), "cannot write");
    assert_eq!(sandbox.succeeds("ls -A out"), "");

    let lock = std::fs::File::create(sandbox.path("out/a.book.inarow-lock")).unwrap();
    lock.lock().unwrap();
    sandbox.refuses(build, "another run is writing");
    lock.unlock().unwrap();
    assert!(sandbox.succeeds(&format!(": >out/a.book; {build}; ls -A out")).ends_with("complete\na.book\n"));
}
