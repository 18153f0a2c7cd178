//! From lines of input to rows of output, through a batch.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};

use super::row::{Format, LineResult};
use crate::notation::{DataLine, Flaw, Lines, Notation, TextLine};
use crate::solve::{Batch, Desk, Judge, Solution};

pub(super) struct StreamEnd {
    pub reading: io::Result<()>,
    pub has_refusals: bool,
}

/// The text for a line.
struct Printout {
    row: Vec<u8>,
    /// For standard error, if the line was refused.
    complaint: Option<String>,
}

/// Returns once every line is answered. An error is a failure to write.
pub(super) fn run<J: Judge<Ruling = Solution>>(
    lines: Lines<'static>,
    format: Format,
    header: Vec<u8>,
    judges: Vec<J>,
) -> io::Result<StreamEnd> {
    let batch = Arc::new(Batch::new());
    let fed = Arc::clone(&batch);
    // Joined only once it has ended the input: it may be waiting for a line when the output is closed.
    let reader = thread::Builder::new().name("input".into()).spawn(move || {
        let reading = feed(&fed, lines, format.notation);
        fed.end_input();
        reading
    })?;

    let (progress, mut output, mut has_refusals) = (progress_bar(), io::stdout().lock(), false);
    output.write_all(&header)?;
    batch.run(
        judges,
        |line, desk| answer(&format, &line, desk),
        |printouts| {
            progress.inc(printouts.len() as u64);
            let (mut rows, mut complaints) = (Vec::new(), String::new());
            for Printout { row, complaint } in printouts {
                rows.extend(row);
                complaints.extend(complaint);
            }
            if !complaints.is_empty() {
                has_refusals = true;
                // A closed standard error is no reason to withhold the answers.
                let _ = progress.suspend(|| io::stderr().write_all(complaints.as_bytes()));
            }
            output.write_all(&rows).and_then(|()| output.flush())
        },
    )?;
    progress.finish_and_clear();
    Ok(StreamEnd { reading: reader.join().expect("the reader does not panic"), has_refusals })
}

fn feed(batch: &Batch<TextLine, Printout>, mut lines: Lines, notation: Notation) -> io::Result<()> {
    let mut bunch = Vec::new();
    let reading = loop {
        match lines.next() {
            Some(Ok(line)) => match notation.check_header(&line.text) {
                Err(cause) => break Err(io::Error::other(format!("line {}: {cause}", line.number))),
                // Of a line that is too long only the start is known, which may be blank when the rest is not.
                Ok(())
                    if notation.skips(&line.text)
                        && (line.flaw != Some(Flaw::TooLong) || line.text.contains('#')) => {}
                Ok(()) => {
                    let bytes = line.text.len();
                    bunch.push((line, bytes));
                }
            },
            Some(Err(error)) => break Err(error),
            None => break Ok(()),
        }
        if !bunch.is_empty() && !lines.has_buffered_line() {
            batch.feed(bunch.drain(..));
        }
    };
    batch.feed(bunch);
    reading
}

fn answer<J: Judge<Ruling = Solution>>(format: &Format, line: &TextLine, desk: &mut Desk<J>) -> Printout {
    let DataLine { id, position } = match line.flaw {
        Some(flaw) => DataLine { id: serde_json::Value::Null, position: Err(flaw.to_string()) },
        None => format.notation.read_line(format.game, &line.text),
    };
    let solution = position
        .as_ref()
        .ok()
        .and_then(|position| Solution::at_the_end(position).or_else(|| desk.judge(position)));
    let result = match &position {
        Ok(position) => LineResult::Position(position, solution.as_ref()),
        Err(error) => LineResult::Refused(error),
    };
    let row = format.row(line, &id, result);
    Printout { row, complaint: position.err().map(|error| format!("error: line {}: {error}\n", line.number)) }
}

/// Shown only on a terminal, and only if the answers themselves are not.
fn progress_bar() -> ProgressBar {
    if io::stdout().is_terminal() || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {human_pos} positions in {elapsed}, {per_sec}");
    ProgressBar::new_spinner().with_style(style.expect("the template is well formed"))
}
