//! The last lines exchanged with an engine, kept to show its author.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Of a run of lines on one stream, this many are kept from each end.
const ENDS: usize = 4;
const MOST_RUNS: usize = 6;
/// Of a long line, this many letters are kept from each end.
const LINE_ENDS: usize = 100;

/// Where a line went. Its value is its mark in a log.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum StandardStream {
    Input = b'>',
    Output = b'<',
    Error = b'!',
}

impl StandardStream {
    pub(super) fn mark(self) -> char {
        char::from(self as u8)
    }
}

/// Clones share the lines. Its size is bounded, whatever the engine prints.
#[derive(Clone, Debug, Default)]
pub struct Transcript(Arc<Mutex<VecDeque<LineRun>>>);

#[derive(Debug)]
struct LineRun {
    mark: char,
    lines: Vec<String>,
    left_out: usize,
}

impl Transcript {
    pub(super) fn note(&self, stream: StandardStream, line: &str) {
        let mut runs = self.runs();
        if runs.back().is_none_or(|run| run.mark != stream.mark()) {
            if runs.len() == MOST_RUNS {
                runs.pop_front();
            }
            runs.push_back(LineRun { mark: stream.mark(), lines: Vec::new(), left_out: 0 });
        }
        let run = runs.back_mut().expect("there is a run now");
        if run.lines.len() == 2 * ENDS {
            run.lines.remove(ENDS);
            run.left_out += 1;
        }
        run.lines.push(shorten(line));
    }

    /// Each line behind its mark.
    pub fn lines(&self) -> Vec<String> {
        let mut shown = Vec::new();
        for LineRun { mark, lines, left_out } in &*self.runs() {
            for (index, line) in lines.iter().enumerate() {
                if index == ENDS && *left_out > 0 {
                    shown.push(format!("  ({left_out} more)"));
                }
                shown.push(format!("{mark} {line}"));
            }
        }
        shown
    }

    /// The engine's lines on `stream` since our last command.
    pub fn latest(&self, stream: StandardStream) -> Vec<String> {
        let runs = self.runs();
        let since = runs.iter().rposition(|run| run.mark == StandardStream::Input.mark()).unwrap_or(0);
        let wanted = runs.iter().skip(since).filter(|run| run.mark == stream.mark());
        wanted.flat_map(|run| run.lines.clone()).collect()
    }

    fn runs(&self) -> MutexGuard<'_, VecDeque<LineRun>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Control characters are escaped, so that an engine cannot steer the terminal.
fn shorten(line: &str) -> String {
    let letters: Vec<char> = line.chars().collect();
    let escape = |&letter: &char| {
        if letter.is_control() { letter.escape_default().to_string() } else { letter.to_string() }
    };
    let shown = |letters: &[char]| letters.iter().map(escape).collect::<String>();
    if letters.len() <= 2 * LINE_ENDS {
        return shown(&letters);
    }
    format!("{} ... {}", shown(&letters[..LINE_ENDS]), shown(&letters[letters.len() - LINE_ENDS..]))
}
