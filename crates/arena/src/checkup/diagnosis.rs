//! From a forfeit to its likely cause.

use std::time::{Duration, Instant};

use inarow_core::notation::Reason;

use crate::driver::{ERRORS, OUTPUT, Process};

pub(super) const UNFLUSHED: &str = "the answer came only once the input was closed. Output to a pipe is held back until it is \
    flushed, so end each line with a newline and flush it: print(..., flush=True) in Python, std::endl in C++, \
    fflush(stdout) in C. Also read the input line by line, and not all at once";

/// How long a program gets to flush its output once its input is closed.
const LAST_CALL: Duration = Duration::from_secs(3);

/// How long after the last command an answer arrives, if one does within `patience` of it.
pub(super) fn late_answer(process: &mut Process, patience: Duration) -> Option<Duration> {
    let asked = process.last_sent;
    await_answer(process, asked + patience).map(|at| at.saturating_duration_since(asked))
}

/// Whether an answer comes once the input is closed. A program that exits flushes what it has printed.
pub(super) fn withholds_answer(process: &mut Process) -> bool {
    process.close_input();
    await_answer(process, Instant::now() + LAST_CALL).is_some()
}

fn await_answer(process: &mut Process, deadline: Instant) -> Option<Instant> {
    std::iter::from_fn(|| process.hear(deadline).ok()?).find_map(|(line, at)| is_answer(&line).then_some(at))
}

/// Whether a line ends a wait in any of the protocols.
fn is_answer(line: &str) -> bool {
    const WORDS: [&str; 7] = ["uciok", "ugiok", "readyok", "bestmove", "ok", "swap", "name="];
    let is_points = line.contains(',') && line.chars().all(|letter| "0123456789,- ".contains(letter));
    let first = line.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    // Answers that lack their newlines run together.
    is_points || WORDS.iter().any(|word| first.starts_with(word))
}

/// Whether a line is no answer, nor one that a protocol lets an engine print unasked.
pub(super) fn is_stray(line: &str) -> bool {
    const WORDS: [&str; 6] = ["info", "id", "option", "message", "debug", "unknown"];
    let first = line.split_whitespace().next().unwrap_or(WORDS[0]).to_ascii_lowercase();
    !WORDS.contains(&&*first) && !is_answer(line)
}

/// `usual` is the cause that the check was written to find. The lines may point to another.
pub(super) fn likely_cause(reason: Reason, process: &Process, usual: &str) -> String {
    let is_silent = matches!(reason, Reason::Hang | Reason::Time);
    let printed = process.transcript.latest(OUTPUT);
    let stray = printed.iter().rfind(|line| is_stray(line));
    match (reason, stray) {
        _ if is_silent && process.transcript.latest(ERRORS).iter().any(|line| is_answer(line)) => {
            "the answer went to standard error, the lines marked '!'; print it to standard output".into()
        }
        (_, Some(line)) if is_silent && !printed.iter().any(|line| is_answer(line)) => format!(
            "it printed '{line}', which is no answer. A move is a line such as 'bestmove 3', or in Gomocup '7,7'. Or else {usual}"
        ),
        (Reason::Crash, _) => {
            format!("it ended at the last command; lines marked '!' are its standard error. Perhaps {usual}")
        }
        (Reason::Flood, _) => "it prints in an endless loop, or for every node of its search".into(),
        _ => usual.into(),
    }
}
