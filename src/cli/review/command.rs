//! The arguments of `inarow review`, and its way from files through a batch to the output.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use anyhow::{Result, ensure};

use super::fault_suite::{FaultSuite, faults};
use super::reviewed::{GamePlace, MOVE_FIELDS, ReviewedGame};
use super::text::{PlayerTotals, story_of};
use crate::cli::data::{Output, all_cores, one_to};
use crate::cli::input::{check_files, open_input};
use crate::cli::limits::LimitArgs;
use crate::cli::output::{check_extension, print, progress_bar, refuse, tell};
use inarow_arena::OutputFile;
use inarow_core::game::{Game, Player};
use inarow_core::notation::{GameReader, Notation, NotationError, RecordedGame};
use inarow_core::review::{REMARK, Reviewer};
use inarow_core::solve::{Batch, BatchThread, DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};

/// Judge every move of every game in some files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 3 4 4 2 1 5' | inarow review -")]
pub struct ReviewArgs {
    /// Match records, SGF, PGN, .psq, .rec, .sav, .rif, .lib, Kaggle episodes or move lists; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The game, for files that do not name theirs: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
    /// How a line spells a game [default: as it looks]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
    /// The column of a table that holds the games, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
    /// The number of games to work on at once
    #[arg(long, value_name = "N", default_value_t = all_cores(), value_parser = one_to(MAX_THREADS))]
    threads: usize,
    /// The size of each thread's table
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = one_to(MAX_HASH_MB))]
    hash: usize,
    /// Each game's deciding move and each player's faults, or a row for every move
    #[arg(
        long,
        default_value = "text",
        ignore_case = true,
        hide_possible_values = true,
        value_name = "text|csv|jsonl"
    )]
    output: Output,
    /// Write the proven faults as cases for `inarow suite`
    #[arg(long, value_name = "OUT")]
    suite: Option<PathBuf>,
    /// Write the games again as SGF, with marks, scores and the better lines as variations
    #[arg(long, value_name = "OUT.sgf")]
    annotate: Option<PathBuf>,
    /// Put only the faults of this player in the suite: a name, or X or O
    #[arg(long, value_name = "NAME", requires = "suite")]
    player: Option<String>,
}

/// A game on its way to a thread, or why there is none.
type Submission = (GamePlace, Result<RecordedGame, NotationError>);

pub(crate) fn run_review(args: ReviewArgs) -> Result<ExitCode> {
    check_files(&args.files)?;
    let mut suite = args.suite.as_deref().map(|path| FaultSuite::new(path, &args.files)).transpose()?;
    if let Some(path) = &args.annotate {
        ensure!(
            path.as_os_str() != "-",
            "--annotate needs a file, as the review itself goes to standard output"
        );
        check_extension(path, "sgf")?;
    }
    let is_ours = |head: &str| head.starts_with("(;") && head.contains(REMARK);
    let claim = |path| OutputFile::claim(path, "an SGF file that review wrote", is_ours, &args.files);
    let (annotated, mut sgf) = (args.annotate.as_deref().map(claim).transpose()?, String::new());
    let limits = args.limits.to_limits();
    let reviewers =
        (0..args.threads).map(|_| Reviewer::new(limits.clone()).with_hash_mb(args.hash)).collect();
    let (output, wants_cases, batch) = (args.output, suite.is_some(), Arc::new(Batch::default()));
    let (fed, player, mut has_played) = (Arc::clone(&batch), args.player.clone(), false);
    // Never joined: it may be waiting for input when the output is closed.
    thread::Builder::new().name("input".into()).spawn(move || {
        args.files.iter().for_each(|path| feed(&fed, path, &args));
        fed.end_input();
    })?;

    let (progress, mut totals) = (progress_bar("games"), PlayerTotals::default());
    let (mut status, mut told) = (ExitCode::SUCCESS, HashSet::new());
    if output == Output::Csv {
        print(&format!("{MOVE_FIELDS}\n"))?;
    }
    let review = |(place, read): Submission, batch_thread: &mut BatchThread<Reviewer>| {
        let (reviewer, signals) = batch_thread.parts();
        let review = |recorded: RecordedGame| {
            let moves = reviewer.review_with(&recorded.main_line(), recorded.opening_plies, signals);
            let offers =
                if output == Output::Text { reviewer.judge_offers(&recorded, signals) } else { Vec::new() };
            let game = ReviewedGame { recorded, moves: moves.unwrap_or_default(), offers };
            let sgf =
                annotated.as_ref().map(|_| reviewer.annotate(&game.recorded, &game.moves, signals).to_sgf());
            (wants_cases.then(|| faults(&game, player.as_deref(), reviewer, signals)), sgf, game)
        };
        (place, read.map(review))
    };
    batch.run(reviewers, review, |reviewed| {
        progress.inc(reviewed.len() as u64);
        for (place, read) in reviewed {
            let complain =
                |kind: &str, text: &str| progress.suspend(|| tell(&format!("{kind}: {place}: {text}")));
            let Ok((faults, own_sgf, game)) = read.inspect_err(|error| complain("error", &error.0)) else {
                status = ExitCode::FAILURE;
                continue;
            };
            // A file of a thousand games needs to be told only once that it names no rule.
            for warning in &game.recorded.warnings {
                if !warning.contains("names no rule") || told.insert((place.file.clone(), warning.clone())) {
                    complain("warning", warning);
                }
            }
            print(&if output == Output::Text { story_of(&place, &game) } else { game.rows(&place, output) })?;
            totals.add(&game);
            sgf.extend(own_sgf);
            has_played |=
                [Player::X, Player::O].iter().any(|&side| game.is_played_by(side, player.as_deref()));
            suite.iter_mut().zip(faults).for_each(|(suite, faults)| suite.add(&place, &faults));
        }
        io::Result::Ok(())
    })?;
    progress.finish_and_clear();
    annotated.filter(|_| !sgf.is_empty()).map_or(Ok(()), |file| file.write(sgf))?;
    if let Some(name) = player.as_ref().filter(|_| !has_played) {
        return Ok(refuse(format!("no game has a player '{name}', so no suite was written")));
    }
    let note = suite.map(FaultSuite::save).transpose()?;
    if output == Output::Text {
        print(&totals.table())?;
    }
    note.inspect(|note| tell(note));
    Ok(status)
}

fn feed<Out: Send>(batch: &Batch<Submission, Out>, path: &Path, args: &ReviewArgs) {
    /// What a move takes in memory once it is reviewed, roughly.
    const MOVE_BYTES: usize = 64;
    let place = |number| GamePlace { file: path.display().to_string(), number };
    let refuse = |cause: String| batch.feed([((place(1), Err(NotationError(cause))), 0)]);
    let games = open_input(path).and_then(|(file, _)| {
        Ok(GameReader::with_column(file, args.game, args.notation, args.column.clone())?)
    });
    match games.map(Iterator::peekable).as_mut().map(|games| (games.peek().is_some(), games)) {
        Err(error) => refuse(format!("{error:#}")),
        Ok((false, _)) => refuse("there is no game here".into()),
        Ok((true, games)) => games.zip(1..).for_each(|(game, number)| {
            let bytes =
                game.as_ref().map_or(0, |game| game.start().game().area() + MOVE_BYTES * game.moves().len());
            batch.feed([((place(number), game), bytes)]);
        }),
    }
}
