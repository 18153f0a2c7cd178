//! The arguments of both data tools.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::builder::RangedU64ValueParser;
use indicatif::ProgressBar;

use super::row::{Assessment, Format, Goal, Output};
use super::stream;
use inarow_core::engine::Settings;
use inarow_core::game::Game;
use inarow_core::notation::{Lines, Notation, TableReader, TableSpec};
use inarow_core::solve::{DEFAULT_HASH_MB, Judge, MAX_HASH_MB, MAX_THREADS, read_book};

#[derive(clap::Args)]
pub(crate) struct DataArgs {
    /// The positions; standard input if left out or `-`
    file: Option<PathBuf>,
    /// The game: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    pub game: Game,
    /// How a line spells a position
    #[arg(long, default_value = "moves", ignore_case = true)]
    notation: Notation,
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
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB)]
    #[arg(value_parser = one_to(MAX_HASH_MB))]
    pub hash: usize,
    /// The number of positions to work on at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = one_to(MAX_THREADS))]
    pub threads: usize,
}

pub(crate) fn one_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

impl DataArgs {
    /// The default settings, with the book that was asked for.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let read = |path: &PathBuf| {
            read_book(path, Some(self.game)).with_context(|| format!("cannot use {}", path.display()))
        };
        let book_file = self.book.as_ref().map(read).transpose()?.map(Arc::new);
        Ok(Settings { own_book: !self.no_book, book_file, ..Settings::default() })
    }

    pub fn format(&self, goal: Goal) -> anyhow::Result<Format> {
        let Self { game, notation, output, all_moves, .. } = *self;
        ensure!(
            game.has_gravity() || !notation.is_digits(),
            "digits name columns, but {game} has no gravity; expected --notation moves, pos or fen"
        );
        Ok(Format { game, notation, output, goal, all_moves })
    }

    pub fn warn_of_smaller_table(&self, in_use: usize) {
        if in_use < self.hash {
            // A closed standard error is no reason to withhold the answers.
            let _ = writeln!(io::stderr(), "warning: {} MB cannot be had; {in_use} MB is in use", self.hash);
        }
    }

    /// Answers every line of the input, with a judge for each thread.
    pub fn stream<J: Judge<Ruling: Into<Assessment>>>(
        &self,
        format: Format,
        progress: &ProgressBar,
        judge: impl Fn() -> J,
    ) -> anyhow::Result<ExitCode> {
        let (name, lines) = match self.file.as_deref().filter(|path| path.as_os_str() != "-") {
            None => ("standard input".into(), Lines::new(io::stdin())),
            Some(path) => {
                let name = format!("'{}'", path.display());
                let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
                (name, Lines::new(file))
            }
        };
        let header = if self.no_header { Vec::new() } else { format.header() };
        let spec = TableSpec { game: self.game, notation: Some(self.notation), column: self.column.clone() };
        let summary = stream::run(
            TableReader::new(lines, spec),
            format,
            header,
            progress,
            (0..self.threads).map(|_| judge()).collect(),
        )?;
        summary.reading.with_context(|| format!("cannot read {name}"))?;
        Ok(if summary.has_refusals { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
