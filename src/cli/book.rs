//! `inarow book`

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::status::INTERRUPTED_STATUS;
use inarow_arena::{WriteLock, replace_file};
use inarow_core::common::Signals;
use inarow_core::game::Game;
use inarow_core::solve::{BookBuilder, BookPart, BookPlan, Draft, MAX_HASH_MB, MAX_THREADS, read_book};

const SAVE_INTERVAL: Duration = Duration::from_secs(20);

/// Build an opening book for Connect Four on any board that the solver can manage
///
/// The file is saved as the work goes on, and is a usable book at every moment. Run the same command again to
/// resume.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow book --game 'connect4 6x5' --plies 4 --out 6x5.book")]
pub struct BookArgs {
    /// The book to write, or to go on with
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game, as after `newgame`
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    game: Game,
    /// The most stones of a stored position
    #[arg(long, value_name = "N", default_value_t = 8)]
    plies: u8,
    /// Store a position of the deepest ply only if solving it takes more nodes than this
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    min_nodes: u32,
    /// Look only at the N positions of each ply that random play reaches most often, and store likelier ones sooner
    #[arg(long, value_name = "N")]
    likeliest: Option<NonZero<u32>>,
    /// Build only share I of N of the deepest ply, to merge with the other shares
    #[arg(long, value_name = "I/N", value_parser = parse_part)]
    part: Option<BookPart>,
    /// Build nothing, but add these books to --out, or join them into it
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["game", "plies", "min_nodes", "likeliest", "part"])]
    merge: Vec<PathBuf>,
    /// The table's size in megabytes; more is faster
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..=MAX_HASH_MB as i64))]
    hash: u32,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,
}

fn parse_part(text: &str) -> Result<BookPart, &'static str> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index @ 1_u16.., count)) if index <= count => {
            Ok(BookPart { index: usize::from(index) - 1, count: count.into() })
        }
        _ => Err("expected I/N with I from 1 to N, such as 2/4"),
    }
}

pub fn run(args: BookArgs) -> anyhow::Result<ExitCode> {
    let _lock = WriteLock::take(&args.out)?.with_context(|| {
        format!("another run is writing {}; give each --part its own --out", args.out.display())
    })?;
    let has_begun = args.out.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file());
    let existing = has_begun.then(|| read_draft(&args.out)).transpose()?;
    let signals = Signals::default();
    let draft =
        if args.merge.is_empty() { build(&args, existing, &signals)? } else { merge(&args.merge, existing)? };
    let bytes = save(&draft, &args.out)?;
    let state = match () {
        () if draft.is_complete => "complete",
        () if signals.is_stopped() => "interrupted; run the same command to resume",
        () => "partial; merge any other parts, then build without --part to complete it",
    };
    let (game, plies, count) = (draft.plan.game, draft.plan.plies, draft.position_count());
    writeln!(
        io::stdout(),
        "{}: {game}, {plies} plies, {count} positions, {bytes} bytes, {state}",
        args.out.display()
    )?;
    Ok(if signals.is_stopped() { ExitCode::from(INTERRUPTED_STATUS) } else { ExitCode::SUCCESS })
}

fn read_draft(path: &Path) -> anyhow::Result<Draft> {
    Ok(read_book(path, None).with_context(|| format!("cannot use {}", path.display()))?.to_draft())
}

fn merge(paths: &[PathBuf], existing: Option<Draft>) -> anyhow::Result<Draft> {
    let mut merged = existing.map_or_else(|| read_draft(&paths[0]), Ok)?;
    for path in paths {
        merged.merge(read_draft(path)?).with_context(|| format!("cannot merge {}", path.display()))?;
    }
    Ok(merged)
}

fn build(args: &BookArgs, existing: Option<Draft>, signals: &Signals) -> anyhow::Result<Draft> {
    let plan =
        BookPlan { game: args.game, plies: args.plies, min_nodes: args.min_nodes, likeliest: args.likeliest };
    let mut draft = existing.map_or_else(|| Draft::new(plan), Ok)?;
    let BookPlan { game, plies, min_nodes, likeliest } = draft.plan;
    let likeliest = likeliest.map(|count| format!(" --likeliest {count}")).unwrap_or_default();
    ensure!(
        draft.plan == plan,
        "{} was begun with --game '{game}' --plies {plies} --min-nodes {min_nodes}{likeliest}; give those, or another --out",
        args.out.display()
    );
    if draft.is_complete {
        return Ok(draft);
    }
    // Finding out now that the file cannot be written saves hours.
    save(&draft, &args.out)?;
    let builder = BookBuilder::new(plan, args.part, args.hash as usize)?;
    if builder.hash_mb < args.hash as usize {
        writeln!(io::stderr(), "{} MB cannot be had; using {} MB", args.hash, builder.hash_mb)?;
    }
    let on_interrupt = signals.clone();
    ctrlc::set_handler(move || on_interrupt.stop())?;

    let (done, all) = builder.progress(&draft);
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {msg} positions stored, {eta} left")?;
    let bar = ProgressBar::new(all).with_style(style).with_position(done).with_message("0");
    bar.reset_eta();
    let threads = args
        .threads
        .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from);
    let mut last_save = Instant::now();
    builder.run(&mut draft, threads, signals, |draft| {
        bar.inc(1);
        bar.set_message(draft.position_count().to_string());
        if last_save.elapsed() >= SAVE_INTERVAL {
            last_save = Instant::now();
            log::info!("{} of {all} batches", bar.position());
            // The work goes on, as a later save may succeed.
            if let Err(error) = save(draft, &args.out) {
                bar.suspend(|| drop(writeln!(io::stderr(), "warning: {error:#}")));
            }
        }
    });
    bar.finish_and_clear();
    Ok(draft)
}

/// Replaces the file in one step, and returns its size.
fn save(draft: &Draft, path: &Path) -> anyhow::Result<usize> {
    let book = draft.to_book();
    replace_file(path, book.bytes())?;
    Ok(book.bytes().len())
}
