//! `inarow book`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use inarow_arena::OutputFile;
use inarow_core::framework::Signals;
use inarow_core::game::Game;
use inarow_core::solve::{BookBuilder, BookPart, BookPlan, Draft, MAX_HASH_MB, MAX_THREADS, read_book};
use indicatif::ProgressBar;

use super::data::{all_cores, one_to, warn_of_smaller_table};
use super::interrupt::stopped_by_ctrl_c;
use super::output::{INTERRUPTED_STATUS, print, styled, tell};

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
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = one_to(MAX_HASH_MB))]
    hash: usize,
    /// The number of threads
    #[arg(long, value_name = "N", default_value_t = all_cores(), value_parser = one_to(MAX_THREADS))]
    threads: usize,
}

fn parse_part(text: &str) -> Result<BookPart, &'static str> {
    match text.split_once('/').map(|(index, count)| (index.parse::<u16>(), count.parse::<u16>())) {
        Some((Ok(index @ 1..), Ok(count))) if index <= count => {
            Ok(BookPart { index: (index - 1).into(), count: count.into() })
        }
        _ => Err("expected I/N with I from 1 to N, such as 2/4"),
    }
}

pub fn run(args: BookArgs) -> Result<ExitCode> {
    let out = OutputFile::claim(&args.out, "an inarow book", |head| head.starts_with("inarowbk"), &[])?;
    let has_begun = args.out.metadata().is_ok_and(|file| file.len() > 0);
    let plan =
        BookPlan { game: args.game, plies: args.plies, min_nodes: args.min_nodes, likeliest: args.likeliest };
    let first = has_begun.then_some(&args.out).or(args.merge.first());
    let (mut draft, signals) =
        (first.map_or_else(|| Ok(Draft::new(plan)?), |path| read_draft(path))?, stopped_by_ctrl_c());
    for path in &args.merge {
        draft.merge(read_draft(path)?).with_context(|| format!("cannot merge {}", path.display()))?;
    }
    let (name, BookPlan { game, plies, min_nodes, likeliest }) = (args.out.display(), draft.plan);
    let likeliest = likeliest.map(|count| format!(" --likeliest {count}")).unwrap_or_default();
    ensure!(
        draft.plan == plan || !args.merge.is_empty(),
        "{name} was begun with --game '{game}' --plies {plies} --min-nodes {min_nodes}{likeliest}; give those, or another --out"
    );
    if args.merge.is_empty() && !draft.is_complete {
        build(&args, &mut draft, &out, &signals)?;
    }
    let book = draft.to_book();
    out.write(book.bytes())?;
    let state = match (draft.is_complete, signals.is_stopped()) {
        (true, _) => "complete",
        (_, true) => "interrupted; run the same command to resume",
        _ => "partial; merge any other parts, then build without --part to complete it",
    };
    let (count, bytes) = (draft.position_count(), book.bytes().len());
    print(&format!("{name}: {game}, {plies} plies, {count} positions, {bytes} bytes, {state}\n"))?;
    Ok(if signals.is_stopped() { INTERRUPTED_STATUS.into() } else { ExitCode::SUCCESS })
}

fn read_draft(path: &Path) -> Result<Draft> {
    Ok(read_book(path, None).with_context(|| format!("cannot use {}", path.display()))?.to_draft())
}

fn build(args: &BookArgs, draft: &mut Draft, out: &OutputFile, signals: &Signals) -> Result<()> {
    // Finding out now that the disk is full saves hours.
    out.write(draft.to_book().bytes())?;
    let builder = BookBuilder::new(draft.plan, args.part, args.hash)?;
    warn_of_smaller_table(args.hash, builder.hash_mb);
    let ((done, all), mut last_save, mut last_count) =
        (builder.progress(draft), Instant::now(), Instant::now());
    let bar = styled(ProgressBar::new(all).with_position(done), "{wide_bar} {percent}% {msg}, {eta} left");
    builder.run(draft, args.threads, signals, |draft| {
        if last_count.elapsed() < Duration::from_millis(200) {
            return;
        }
        last_count = Instant::now();
        bar.set_position(builder.progress(draft).0);
        bar.set_message(format!("{} positions stored", draft.position_count()));
        if last_save.elapsed() >= SAVE_INTERVAL {
            last_save = Instant::now();
            if bar.is_hidden() {
                let (done, stored) = (bar.position(), bar.message());
                tell(&format!(
                    "progress: {done} of {all} positions settled, {}%; {stored}",
                    100 * done / all.max(1)
                ));
            }
            // The work goes on, as a later save may succeed.
            if let Err(error) = out.write(draft.to_book().bytes()) {
                bar.suspend(|| tell(&format!("warning: {error:#}")));
            }
        }
    });
    Ok(())
}
