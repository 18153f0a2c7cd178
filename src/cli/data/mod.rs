//! What `inarow solve` and `inarow analyse` share: the arguments, and the way from lines of input to rows of output.

mod row;

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use inarow_core::engine::Settings;
use inarow_core::game::Position;
use inarow_core::notation::{DataLine, Lines, TableReader, TableRow, TableSpec, format_of_games};
use inarow_core::solve::{Batch, BatchThread, Evaluator, MAX_HASH_MB, MAX_THREADS, Solution, read_book};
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
    /// The size of the table; in `analyse`, of each thread's [default: 64, and in `solve` more for a hard position]
    #[arg(long, value_name = "MB", value_parser = one_to(MAX_HASH_MB))]
    pub hash: Option<usize>,
    /// The number of threads [default: all cores in `solve`, and 1 in `analyse`]
    #[arg(long, value_name = "N", value_parser = one_to(MAX_THREADS))]
    pub threads: Option<usize>,
}

pub(super) fn one_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

/// The default of `--threads`.
pub(super) fn all_cores() -> usize {
    inarow_core::platform::all_cores().min(MAX_THREADS)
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

    /// Answers every line of the input, with a thread for each evaluator. `begin` sees the first position before any does.
    pub fn stream<E: Evaluator<Answer = Assessment>>(
        &self,
        format: Format,
        progress: &ProgressBar,
        evaluators: Vec<E>,
        begin: impl FnOnce(&Position) -> Result<()> + Send + 'static,
    ) -> Result<ExitCode> {
        let (source, name) = open_input(&self.file)?;
        let spec =
            TableSpec { game: format.game, notation: Some(format.notation), column: self.column.clone() };
        let batch = Arc::new(Batch::default());
        let fed = Arc::clone(&batch);
        // Joined only once it has ended the input: it may be waiting for a line when the output is closed.
        let read = move || feed(&fed, source, &name, spec, format, begin);
        let reader = thread::Builder::new().name("input".into()).spawn(read)?;

        if self.output == Output::Csv && !self.no_header {
            print(&format.csv_header())?;
        }
        let mut status = ExitCode::SUCCESS;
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
        reader.join().expect("the reader does not panic")?;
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
fn feed(
    batch: &Batch<TableRow, Printout>,
    source: impl Read + Send,
    name: &str,
    spec: TableSpec,
    format: Format,
    begin: impl FnOnce(&Position) -> Result<()>,
) -> Result<()> {
    let (mut bunch, mut begin, cannot_read) = (Vec::new(), Some(begin), || format!("cannot read '{name}'"));
    let read = || {
        let mut source = BufReader::new(source);
        if let Some(kind) = format_of_games(source.fill_buf().with_context(cannot_read)?) {
            bail!("{}: it is {kind}, which holds whole games; use `inarow review`", cannot_read());
        }
        let mut table = TableReader::new(Lines::new(source), spec);
        while let Some(row) = table.next().transpose().with_context(cannot_read)? {
            if begin.is_some()
                && let Ok(position) = read_row(&format, &row).position
            {
                begin.take().map_or(Ok(()), |begin| begin(&position))?;
            }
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

fn read_row(format: &Format, row: &TableRow) -> DataLine {
    match row.text() {
        Ok(text) => format.notation.read_line(format.game, text),
        Err(cause) => DataLine { id: None, position: Err(cause) },
    }
}

fn answer<E: Evaluator<Answer = Assessment>>(
    format: &Format,
    row: &TableRow,
    batch_thread: &mut BatchThread<E>,
) -> Printout {
    let DataLine { id, position } = read_row(format, row);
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
