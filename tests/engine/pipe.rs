//! Talking to a child process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_inarow");

/// Long enough for a loaded machine; only a hang takes longer.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pipe {
    child: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
}

impl Pipe {
    pub fn new() -> Self {
        Self::of(&mut Command::new(BINARY))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, output) = channel();
        thread::spawn(move || lines.map(Result::unwrap).try_for_each(|line| sender.send(line)));
        Self { input: child.stdin.take(), child, output }
    }

    /// Sends lines, which `|` separates, in one write.
    pub fn send(&mut self, lines: &str) -> &mut Self {
        self.send_bytes((lines.replace('|', "\n") + "\n").as_bytes())
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
        self
    }

    /// The lines up to and including the first that `is_last`, or up to the end of the output.
    pub fn read_until(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| is_last(line)) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the engine hangs after {lines:#?}"),
            }
        }
        lines
    }

    /// The lines up to and including the first that holds `text`.
    pub fn until(&mut self, text: &str) -> Vec<String> {
        let lines = self.read_until(|line| line.contains(text));
        assert!(lines.last().is_some_and(|line| line.contains(text)), "no '{text}' in {lines:#?}");
        lines
    }

    /// What is still to come from an engine that leaves of its own accord, with status 0.
    pub fn until_exit(&mut self) -> Vec<String> {
        let lines = self.read_until(|_| false);
        assert!(self.child.wait().unwrap().success(), "{lines:#?}");
        lines
    }

    /// Ends the input, and returns what is still to come.
    pub fn close(&mut self) -> Vec<String> {
        self.input = None;
        self.until_exit()
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        // It has usually gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The whole output of a session of these lines, which `|` separates.
pub fn run(script: &str) -> Vec<String> {
    Pipe::new().send(script).close()
}

/// Whether a line tells of a search's progress, which differs from run to run.
pub fn is_progress(line: &str) -> bool {
    [
        "info depth ",
        "info nodes ",
        "info time ",
        "info string bounds ",
        "MESSAGE depth ",
        "MESSAGE REALTIME ",
        "DEBUG ",
    ]
    .iter()
    .any(|start| line.starts_with(start))
}

/// The output less its progress, with each error cut down to `error`.
pub fn gist(lines: &[String]) -> Vec<&str> {
    let kept = lines.iter().filter(|line| !is_progress(line));
    kept.map(|line| if line.starts_with("info string error: ") { "error" } else { line }).collect()
}

pub fn best_moves(lines: &[String]) -> Vec<&str> {
    lines.iter().filter_map(|line| line.strip_prefix("bestmove ")).collect()
}

/// The text of an `info` line between two of its words.
pub fn between<'a>(line: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = line.split_once(&format!(" {start} ")).unwrap_or_else(|| panic!("no {start} in {line}"));
    rest.split_once(&format!(" {end} ")).map_or(rest, |(text, _)| text)
}

/// How a search ended.
#[derive(Debug)]
pub struct Answer {
    pub best: String,
    /// Without the word `exact`.
    pub score: String,
    pub pv: Vec<String>,
}

/// The answer to the last `go` of a script.
pub fn answer(script: &str) -> Answer {
    let lines = run(script);
    let info =
        lines.iter().rfind(|line| line.contains(" multipv 1 ")).unwrap_or_else(|| panic!("{lines:#?}"));
    let best = best_moves(&lines).pop().unwrap().to_string();
    let pv: Vec<String> = info.split_once(" pv ").unwrap().1.split(' ').map(String::from).collect();
    assert_eq!(pv[0], best);
    Answer { best, score: between(info, "score", "nodes").replace(" exact", ""), pv }
}
