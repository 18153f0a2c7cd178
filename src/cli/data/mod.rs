//! What `inarow solve` and `inarow analyse` share: the arguments, and the way from lines of input to rows of output.

mod row;

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;
use inarow_core::engine::Settings;
use inarow_core::notation::{DataLine, Lines, TableReader, TableRow, TableSpec, format_of_games};
use inarow_core::solve::{
    Batch, BatchThread, DEFAULT_HASH_MB, Evaluator, MAX_HASH_MB, MAX_THREADS, Solution, read_book,
};
use indicatif::ProgressBar;
use row::Format;
pub(super) use row::{Assessment, Goal, Output};

use super::input::{NotationArgs, open_input};
use super::output::{print, tell};

#[derive(clap::Args)]
pub(super) struct DataArgs {
    /// The positions; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    spelling: NotationArgs,
    /// The column of a table that holds the positions, by its name or its number from 1 [default: found by its name]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// How the answers are written
    #[arg(long, default_value = "text", ignore_case = true)]
    output: Output,
    /// Leave out the first row of CSV, which names the fields
    #[arg(long)]
    no_header: bool,
    /// Give the value of every legal move
    #[arg(long)]
    pub all_moves: bool,
    /// Do not use the opening book
    #[arg(long)]
    no_book: bool,
    /// Use this opening book, made by `inarow book`, in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,
    /// The size of the table; in `analyse`, of each thread's
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = one_to(MAX_HASH_MB))]
    pub hash: usize,
    /// The number of positions to work on at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = one_to(MAX_THREADS))]
    pub threads: usize,
}

pub(super) fn one_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub(super) fn warn_of_smaller_table(asked: usize, in_use: usize) {
    if in_use < asked {
        tell(&format!("warning: {asked} MB cannot be had; {in_use} MB is in use"));
    }
}

impl DataArgs {
    /// The default settings, with the book that was asked for.
    pub fn settings(&self) -> Result<Settings> {
        let read = |path: &PathBuf| {
            read_book(path, Some(self.spelling.game))
                .with_context(|| format!("cannot use {}", path.display()))
        };
        let book_file = self.book.as_ref().map(read).transpose()?.map(Arc::new);
        Ok(Settings { own_book: !self.no_book, book_file, ..Settings::default() })
    }

    pub fn format(&self, goal: Goal) -> Result<Format> {
        let NotationArgs { game, notation } = self.spelling;
        ensure!(
            game.has_gravity() || !notation.is_digits(),
            "digits name columns, but {game} has no gravity; expected --notation moves, pos or fen"
        );
        Ok(Format { game, notation, output: self.output, goal, all_moves: self.all_moves })
    }

    /// Answers every line of the input, with an evaluator for each thread.
    pub fn stream<E: Evaluator<Answer = Assessment>>(
        &self,
        format: Format,
        progress: &ProgressBar,
        evaluator: impl Fn() -> E,
    ) -> Result<ExitCode> {
        let (source, name) = open_input(&self.file)?;
        let spec =
            TableSpec { game: format.game, notation: Some(format.notation), column: self.column.clone() };
        let batch = Arc::new(Batch::default());
        let fed = Arc::clone(&batch);
        // Joined only once it has ended the input: it may be waiting for a line when the output is closed.
        let reader = thread::Builder::new().name("input".into()).spawn(move || feed(&fed, source, spec))?;

        if self.output == Output::Csv && !self.no_header {
            print(&format.csv_header())?;
        }
        let (evaluators, mut status) = ((0..self.threads).map(|_| evaluator()).collect(), ExitCode::SUCCESS);
        let print_all = |printouts: Vec<Printout>| {
            progress.inc(printouts.len() as u64);
            for Printout { complaint, is_refused, .. } in &printouts {
                complaint.iter().for_each(|complaint| progress.suspend(|| tell(complaint)));
                status = if *is_refused { ExitCode::FAILURE } else { status };
            }
            print(&printouts.into_iter().map(|printout| printout.row).collect::<String>())
        };
        batch.run(evaluators, |row, batch_thread| answer(&format, &row, batch_thread), print_all)?;
        progress.finish_and_clear();
        reader.join().expect("the reader does not panic").with_context(|| format!("cannot read '{name}'"))?;
        Ok(status)
    }
}

/// The text for a line.
struct Printout {
    row: String,
    /// For standard error.
    complaint: Option<String>,
    is_refused: bool,
}

/// Feeds the rows that have arrived together as one bunch, which wakes the threads once.
fn feed(batch: &Batch<TableRow, Printout>, source: impl Read + Send, spec: TableSpec) -> io::Result<()> {
    let mut bunch = Vec::new();
    let read = || {
        let mut source = BufReader::new(source);
        if let Some(format) = format_of_games(source.fill_buf()?) {
            return Err(io::Error::other(format!(
                "it is {format}, which holds whole games; use `inarow review`"
            )));
        }
        let mut table = TableReader::new(Lines::new(source), spec);
        while let Some(row) = table.next().transpose()? {
            let bytes = row.line.text.len() * if row.others.is_empty() { 1 } else { 3 };
            bunch.push((row, bytes));
            if !table.has_row() {
                batch.feed(bunch.drain(..));
            }
        }
        Ok(())
    };
    let reading = read();
    batch.feed(bunch);
    batch.end_input();
    reading
}

fn answer<E: Evaluator<Answer = Assessment>>(
    format: &Format,
    row: &TableRow,
    batch_thread: &mut BatchThread<E>,
) -> Printout {
    let DataLine { id, position } = match row.text() {
        Ok(text) => format.notation.read_line(format.game, text),
        Err(cause) => DataLine { id: None, position: Err(cause) },
    };
    let assessment = position.as_ref().ok().and_then(|position| match Solution::at_the_end(position) {
        None => batch_thread.evaluate(position),
        solution => Some(Assessment { solution, ..Assessment::default() }),
    });
    let complaint = match &position {
        Ok(_) => row.warning.map(|warning| format!("warning: line {}: {warning}", row.line.number)),
        Err(error) => Some(format!("error: line {}: {error}", row.line.number)),
    };
    let id = id.or_else(|| serde_json::value::to_raw_value(row.id.as_ref()?).ok());
    let row = format.row(row, id.as_deref(), &position, &assessment.unwrap_or_default());
    Printout { row, complaint, is_refused: position.is_err() }
}
