//! `inarow prove`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use inarow_arena::OutputFile;
use inarow_core::game::Player;
use inarow_core::proof::{ProofError, ProofProgress, ProveOptions, prove_with};
use inarow_core::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};
use indicatif::{HumanCount, ProgressBar};

use super::checkpoint::SAVING_SHARE;
use super::data::{all_cores, one_to};
use super::input::NotationArgs;
use super::interrupt::stopped_by_ctrl_c;
use super::limits::milliseconds;
use super::output::{INTERRUPTED_STATUS, print, refuse, tell};

const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// Write the whole strategy behind a position's result
///
/// It serves wins by threats in Gomoku and Renju, and wins and draws of small boards and Connect Four. A long proof keeps
/// FILE.checkpoint, and the same command goes on from there.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow prove 'h8 a1 h9 a4 i10 a7 j10 o1' --game gomoku --out win.json")]
pub struct ProveArgs {
    /// The position, as a line of `solve`; `-` is the empty board
    position: String,
    /// Where to write the proof; standard output if left out or `-`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    spelling: NotationArgs,
    /// The form of the proof [default: sgf for FILE.sgf, text for FILE.txt, else json]
    #[arg(long, ignore_case = true, value_parser = ["json", "sgf", "text"])]
    output: Option<String>,
    /// On a large board, seek a win for this side in which it may also make moves that threaten nothing
    #[arg(long, value_name = "SIDE", ignore_case = true, value_parser = ["x", "o", "black", "white"])]
    positional: Option<String>,
    /// Give up after this many milliseconds
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Refuse a proof of more nodes than this
    #[arg(long, value_name = "NODES", default_value_t = ProveOptions::DEFAULT_MAX_SIZE, value_parser = one_to(100_000_000))]
    max_size: usize,
    /// The memory of the search
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = one_to(MAX_HASH_MB))]
    hash: usize,
    /// The number of threads
    #[arg(long, value_name = "N", default_value_t = all_cores(), value_parser = one_to(MAX_THREADS))]
    threads: usize,
}

pub fn run(args: ProveArgs) -> Result<ExitCode> {
    let position = match args.spelling.notation.read(args.spelling.game, &args.position) {
        Ok(position) => position,
        Err(error) => return Ok(refuse(error)),
    };
    let path = args.out.as_deref().filter(|path| path.as_os_str() != "-");
    let out = path.map(|path| OutputFile::claim(path, "a proof", is_proof, &[])).transpose()?;
    let checkpoint =
        path.filter(|path| path.is_file() || !path.exists()).map(claim_checkpoint).transpose()?;
    let saved_path = || {
        checkpoint
            .as_ref()
            .map(|file| &file.path)
            .filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
    };
    let saved =
        saved_path().map(|path| fs::read(path).with_context(|| format!("cannot read {}", path.display())));
    let mut options = ProveOptions::default();
    (options.hash_mb, options.threads, options.max_size) = (args.hash, args.threads, args.max_size);
    options.movetime = args.movetime;
    options.positional =
        args.positional.map(|it| if it.starts_with(['x', 'X', 'b', 'B']) { Player::X } else { Player::O });

    let (signals, bar, mut due) = (stopped_by_ctrl_c(), ProgressBar::new_spinner(), Duration::ZERO);
    bar.enable_steady_tick(Duration::from_millis(200));
    // Only the first progress, or an end without a refusal, shows that the checkpoint was taken.
    let mut resumed = saved_path();
    let mut tell_resumed =
        || resumed.take().inspect(|path| bar.suspend(|| tell(&format!("resuming from {}", path.display()))));
    let note = |progress: &ProofProgress| {
        tell_resumed();
        note(progress, &bar, checkpoint.as_ref(), &mut due);
    };
    let outcome = prove_with(&position, &options, &signals, saved.transpose()?.as_deref(), note);
    bar.finish_and_clear();
    if !matches!(outcome, Err(ProofError::Checkpoint(_))) {
        tell_resumed();
    }
    let proof = match outcome {
        Ok(proof) => proof,
        Err(error) => {
            let advice = match (&error, saved_path().map(|path| path.display())) {
                (ProofError::Checkpoint(_), Some(path)) => {
                    bail!("{error}; remove {path}, or name another --out")
                }
                (ProofError::TooLarge { .. }, _) => "; --max-size raises it".into(),
                (ProofError::NoThreatWin, _) if options.positional.is_none() => {
                    "; --positional seeks other wins".into()
                }
                (ProofError::Unfinished, Some(path)) => format!("; the same command goes on from {path}"),
                _ => String::new(),
            };
            let status = refuse(format!("{error}{advice}"));
            return Ok(if signals.is_stopped() { INTERRUPTED_STATUS.into() } else { status });
        }
    };
    let form = args.output.as_deref().or(path.and_then(|path| path.extension()?.to_str()));
    let text = match &*form.unwrap_or_default().to_ascii_lowercase() {
        "sgf" => proof.to_sgf(),
        "text" | "txt" => proof.to_text(),
        _ => proof.to_json(),
    };
    let Some(out) = out else { return Ok(print(&text).map(|()| ExitCode::SUCCESS)?) };
    out.write(text)?;
    // One that is left behind does no harm.
    let _ = saved_path().map(fs::remove_file);
    print(&format!("proved: {}\n", proof.summary()))?;
    Ok(ExitCode::SUCCESS)
}

/// In any of its forms. SGF and text begin a strategy with its claim.
fn is_proof(head: &str) -> bool {
    let is_claim =
        |text: &str| matches!(text.split('.').next(), Some("X wins" | "O wins" | "X does not lose"));
    let is_sgf = head.starts_with("(;") && head.split("C[").nth(1).is_some_and(is_claim);
    is_sgf || head.contains("\"inarow-proof\"") || head.contains("\nFEN: ") && head.lines().any(is_claim)
}

fn claim_checkpoint(out: &Path) -> Result<OutputFile> {
    let mut path = out.as_os_str().to_owned();
    path.push(".checkpoint");
    OutputFile::claim_checkpoint(path.as_ref())
}

/// Shows progress, and saves the checkpoint once the search has run for the time `due`.
fn note(progress: &ProofProgress, bar: &ProgressBar, checkpoint: Option<&OutputFile>, due: &mut Duration) {
    let percent = |thousandths: usize| format!("{}.{}%", thousandths / 10, thousandths % 10);
    let (size, settled) = (HumanCount(progress.size as u64), progress.settled.map(|it| percent(it as usize)));
    let (searched, seconds) = (HumanCount(progress.searched), progress.elapsed.as_secs());
    bar.set_message(match (progress.size, progress.verified, settled) {
        (0, _, None) => format!("{searched} positions searched in {seconds} s"),
        (0, _, Some(share)) => {
            format!("{searched} positions searched in {seconds} s; the next bound is about {share} settled")
        }
        (_, 0, None) => format!("{size} nodes of the proof in {seconds} s"),
        (_, 0, Some(share)) => {
            format!("{size} nodes of the proof in {seconds} s; about {share} of it is built")
        }
        (all, done, _) => {
            format!("{} of {size} nodes verified in {seconds} s", percent(1000 * done.min(all) / all))
        }
    });
    // A search that is given up in its first moments has nothing that is worth a file.
    if progress.elapsed < *due && !progress.is_last || progress.elapsed < Duration::from_millis(100) {
        return;
    }
    if bar.is_hidden() {
        tell(&bar.message());
    }
    let started = Instant::now();
    if let Some(Err(error)) = checkpoint.map(|file| file.write(progress.checkpoint())) {
        bar.suspend(|| tell(&format!("warning: {error:#}")));
    }
    *due = progress.elapsed + SAVE_INTERVAL.max(started.elapsed() * SAVING_SHARE);
}
