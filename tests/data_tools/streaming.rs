//! When rows come, and that they do not depend on each other.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use inarow::{Game, Notation};
use inarow_core::notation::{Lines, TableReader, TableRow, TableSpec};

use crate::{random_lines, run, spawn};

/// Long enough for a loaded machine; only a hang takes longer.
const PATIENCE: Duration = Duration::from_secs(60);

/// On this board `-` takes longer than anyone will wait, and `EASY` no time.
const VAST: &str = "solve --game 'connect4 12x12' --notation digits";
const EASY: &str = "010101";

/// Kills the child however the test ends.
struct Running(Child);

impl Running {
    fn rows(&mut self) -> Receiver<String> {
        let lines = BufReader::new(self.0.stdout.take().unwrap()).lines();
        let (sender, rows) = channel();
        thread::spawn(move || lines.map(Result::unwrap).try_for_each(|line| sender.send(line)));
        rows
    }

    fn send(&mut self, text: &str) {
        self.0.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn an_answer_waits_neither_for_more_input_nor_for_a_hard_position() {
    for threads in [1, 2] {
        let mut solver = Running(spawn(&format!("{VAST} --threads {threads}")));
        let rows = solver.rows();
        for rest in ["\n", "\r\n\r\n# note\r\n", "\r", "\n01", "\n-\n"] {
            solver.send(&format!("\n{EASY}{rest}"));
            assert_eq!(rows.recv_timeout(PATIENCE).unwrap(), "010101 69");
            if rest == "\n01" {
                solver.send("0101\n");
                assert_eq!(rows.recv_timeout(PATIENCE).unwrap(), "010101 69");
            }
        }
    }
}

#[test]
fn a_closed_output_ends_the_run_quietly() {
    let mut solver = spawn(VAST);
    drop(solver.stdout.take());
    let mut input = solver.stdin.take().unwrap();
    input.write_all(format!("{EASY}\n-\n").as_bytes()).unwrap();
    let output = solver.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn rows_depend_on_neither_threads_nor_order_nor_where_the_input_is_cut() {
    for (tool, game, plies) in [
        ("solve", "connect4 5x4", 7),
        ("solve --all-moves", "tictactoe 4x3", 5),
        ("solve --weak --all-moves", "connect4 5x4", 9),
        ("analyse --depth 5 --hash 2", "connect4", 12),
        ("analyse --nodes 2000 --hash 2", "renju 9x9", 12),
    ] {
        let input = random_lines(game, 30, plies) + "no move\n";
        let lines: Vec<&str> = input.lines().collect();
        let answer = |more: &str, lines: &[&str]| {
            run(&format!("{tool} --game '{game}' {more}"), lines.join("\n")).output
        };
        let single = answer("", &lines);
        assert_eq!(single.lines().count(), lines.len());
        assert_eq!(answer("--threads 3", &lines), single, "{tool}");
        assert_eq!(lines.chunks(11).map(|part| answer("", part)).collect::<String>(), single, "{tool}");
        let backwards: Vec<&str> = lines.iter().rev().copied().collect();
        assert!(answer("", &backwards).lines().rev().eq(single.lines()), "{tool}");
    }
}

#[test]
fn threads_that_join_a_position_give_its_one_answer() {
    let solve = |threads| {
        run(&format!("solve --game 'connect4 6x4' --no-book --all-moves --threads {threads}"), "2 3").output
    };
    let single = solve(1);
    assert!(single.contains("exact\tbestmove"), "{single}");
    assert_eq!(solve(4), single);
}

#[test]
fn threads_that_join_a_position_keep_to_its_time() {
    let ran = run(&format!("{VAST} --threads 3 --movetime 200"), format!("-\n{EASY}\n"));
    assert!(ran.status == 0 && ran.output.starts_with("- unknown from -"), "{ran:?}");
    assert!(ran.output.ends_with("\n010101 69\n"));
}

#[test]
fn a_solve_that_gives_up_keeps_its_bounds() {
    let row = &crate::json_rows(&format!("{VAST} --movetime 20"), "-")[0];
    let [lower, upper] = ["lower", "upper"].map(|name| row[name].as_i64().unwrap());
    assert!(-72 <= lower && lower < upper && upper <= 72 && row["result"].is_null(), "{row}");
    assert!(
        run("solve --game 'connect4 12x12' --movetime 20", "-").output.contains("\tunknown\tfrom mate -")
    );
}

#[test]
fn each_question_is_answered_at_once_even_a_bad_first_one() {
    for question in ["9", "junk", "3 3 xx", "0 1 0 1 0 1", "position moves"] {
        let mut solver = Running(spawn("analyse --depth 1"));
        let rows = solver.rows();
        for _ in 0..2 {
            solver.send(&format!("{question}\n"));
            assert!(rows.recv_timeout(PATIENCE).unwrap().starts_with(question));
        }
    }
}

#[test]
fn a_table_reads_the_same_however_a_pipe_cuts_it() {
    /// Gives a byte at a time, so that no line is ever waiting behind another.
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.by_ref().take(1).read(buffer)
        }
    }
    let table = "Club games\r\nMay 2024\r\nid;note;moves\r\n1;\"a\r\nb\";4455\r\n2;\"c;44\r\n3;;445\r\n";
    let read = |lines: Lines| {
        let spec = TableSpec { game: Game::CONNECT4, notation: Some(Notation::Pons), column: None };
        let gist = |row: TableRow| (row.line.number, row.text().ok().map(String::from));
        TableReader::new(lines, spec).map(|row| gist(row.unwrap())).collect::<Vec<_>>()
    };
    let expected = [(4, Some("4455".into())), (6, None), (7, Some("445".into()))];
    assert_eq!(read(Lines::new(table.as_bytes())), expected);
    assert_eq!(read(Lines::new(Trickle(table.as_bytes()))), expected);
}

#[test]
fn a_long_input_behind_a_slow_position_stays_whole_and_in_order() {
    let finished: String = (0..60_000).map(|index| format!("0101010 {index}\n")).collect();
    let ran =
        run(&format!("{VAST} --threads 2 --movetime 300 --output csv --no-header"), format!("-\n{finished}"));
    let numbers = ran.output.lines().map(|row| row.split(',').next().unwrap().parse::<u32>().unwrap());
    assert!(numbers.eq(1..=60_001));
}

#[test]
fn an_index_column_is_never_solved_in_place_of_the_positions() {
    let ran = run("solve --notation pons", "4455\n,position\n1,44553\n");
    assert_eq!((ran.status, ran.output.as_str()), (0, "4455 18\n1 44553 -18\n"));
}
