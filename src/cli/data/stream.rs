//! From lines of input to rows of output, through a batch.

use std::io::{self, Write};
use std::sync::Arc;
use std::thread;

use indicatif::ProgressBar;
use serde_json::value::to_raw_value;

use super::row::{Assessment, Format, LineResult};
use inarow_core::notation::{DataLine, TableReader, TableRow};
use inarow_core::solve::{Batch, Desk, Judge, Solution};

pub(super) struct StreamEnd {
    pub reading: io::Result<()>,
    pub has_refusals: bool,
}

/// The text for a line.
struct Printout {
    row: Vec<u8>,
    /// For standard error.
    complaint: String,
    is_refused: bool,
}

/// Returns once every line is answered. An error is a failure to write.
pub(super) fn run<J: Judge<Ruling: Into<Assessment>>>(
    table: TableReader<'static>,
    format: Format,
    header: Vec<u8>,
    progress: &ProgressBar,
    judges: Vec<J>,
) -> io::Result<StreamEnd> {
    let batch = Arc::new(Batch::new());
    let fed = Arc::clone(&batch);
    // Joined only once it has ended the input: it may be waiting for a line when the output is closed.
    let reader = thread::Builder::new().name("input".into()).spawn(move || {
        let reading = feed(&fed, table);
        fed.end_input();
        reading
    })?;

    let (mut output, mut has_refusals) = (io::stdout().lock(), false);
    output.write_all(&header)?;
    batch.run(
        judges,
        |row, desk| answer(&format, &row, desk),
        |printouts| {
            progress.inc(printouts.len() as u64);
            let (mut rows, mut complaints) = (Vec::new(), String::new());
            for Printout { row, complaint, is_refused } in printouts {
                rows.extend(row);
                complaints += &complaint;
                has_refusals |= is_refused;
            }
            if !complaints.is_empty() {
                // A closed standard error is no reason to withhold the answers.
                let _ = progress.suspend(|| io::stderr().write_all(complaints.as_bytes()));
            }
            output.write_all(&rows).and_then(|()| output.flush())
        },
    )?;
    progress.finish_and_clear();
    Ok(StreamEnd { reading: reader.join().expect("the reader does not panic"), has_refusals })
}

fn feed(batch: &Batch<TableRow, Printout>, mut table: TableReader) -> io::Result<()> {
    let mut bunch = Vec::new();
    loop {
        let has_more = table.advance();
        while let Some(row) = table.pop() {
            let bytes = row.line.text.len() * if row.others.is_empty() { 1 } else { 3 };
            bunch.push((row, bytes));
        }
        if !bunch.is_empty() && (!matches!(has_more, Ok(true)) || !table.has_buffered_line()) {
            batch.feed(bunch.drain(..));
        }
        if !has_more? {
            return Ok(());
        }
    }
}

fn answer<J: Judge<Ruling: Into<Assessment>>>(
    format: &Format,
    row: &TableRow,
    desk: &mut Desk<J>,
) -> Printout {
    let DataLine { id, position } = match row.text() {
        Ok(text) => format.notation.read_line(format.game, text),
        Err(cause) => DataLine { id: None, position: Err(cause) },
    };
    let assess = |position| {
        Solution::at_the_end(position).map(Assessment::from).or_else(|| desk.judge(position).map(Into::into))
    };
    let assessment = position.as_ref().ok().and_then(assess);
    let number = row.line.number;
    let (result, complaint) = match &position {
        Ok(position) => {
            let warning = row.warning.map(|warning| format!("warning: line {number}: {warning}\n"));
            (LineResult::Position(position, assessment.as_ref()), warning.unwrap_or_default())
        }
        Err(error) => (LineResult::Refused(error), format!("error: line {number}: {error}\n")),
    };
    let id = id.or_else(|| to_raw_value(row.id.as_ref()?).ok());
    Printout { row: format.row(row, id.as_deref(), result), complaint, is_refused: position.is_err() }
}
