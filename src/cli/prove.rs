//! `inarow prove`

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{HumanCount, ProgressBar};

use super::data::one_to;
use super::status::{INTERRUPTED_STATUS, refuse, tell};
use inarow_arena::{WriteLock, check_writable, replace_file};
use inarow_core::common::Signals;
use inarow_core::game::{Game, Player};
use inarow_core::notation::Notation;
use inarow_core::proof::{ProofProgress, ProveError, ProveOptions, prove_with};
use inarow_core::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};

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
    /// The game: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    game: Game,
    /// How the position is spelt
    #[arg(long, default_value = "moves", ignore_case = true)]
    notation: Notation,
    /// The form of the proof [default: sgf for FILE.sgf, text for FILE.txt, else json]
    #[arg(long, ignore_case = true)]
    output: Option<ProofForm>,
    /// On a large board, seek a win for this side in which he may also make moves that threaten nothing
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    positional: Option<Attacker>,
    /// Give up after this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// Refuse a proof of more nodes than this
    #[arg(long, value_name = "NODES", default_value_t = ProveOptions::DEFAULT_MAX_SIZE, value_parser = one_to(100_000_000))]
    max_size: usize,
    /// The memory of the search
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = one_to(MAX_HASH_MB))]
    hash: usize,
    /// The number of threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = one_to(MAX_THREADS))]
    threads: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Attacker {
    #[value(alias = "black")]
    X,
    #[value(alias = "white")]
    O,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ProofForm {
    /// What `inarow verify` checks
    Json,
    /// A tree of variations for Renju programs and `inarow gui`
    Sgf,
    /// The same tree, indented
    Text,
}

impl ProofForm {
    fn of(path: Option<&Path>) -> Self {
        match path.and_then(Path::extension) {
            Some(extension) if extension.eq_ignore_ascii_case("sgf") => Self::Sgf,
            Some(extension) if extension.eq_ignore_ascii_case("txt") => Self::Text,
            _ => Self::Json,
        }
    }
}

pub fn run(args: ProveArgs) -> Result<ExitCode> {
    let ProveArgs { game, notation, .. } = args;
    let position = match notation.read(game, &args.position) {
        Ok(position) => position,
        Err(error) => return Ok(refuse(&error.to_string())),
    };
    let out = args.out.as_deref().filter(|path| path.as_os_str() != "-");
    let _lock = out.map(claim).transpose()?;
    let mut saver = CheckpointSaver::new(out);
    let checkpoint = saver.load()?;
    let signals = Signals::default();
    let interrupt = signals.clone();
    ctrlc::set_handler(move || interrupt.stop()).context("cannot watch for Ctrl-C")?;
    let movetime = args.movetime.map(Duration::from_millis);
    let positional = args.positional.map(|side| match side {
        Attacker::X => Player::X,
        Attacker::O => Player::O,
    });
    let options = ProveOptions {
        hash_mb: args.hash,
        threads: args.threads,
        movetime,
        max_size: args.max_size,
        positional,
    };

    let bar = ProgressBar::new_spinner();
    bar.enable_steady_tick(Duration::from_millis(200));
    let outcome = prove_with(&position, &options, &signals, checkpoint.as_deref(), |progress| {
        saver.note(progress, &bar)
    });
    bar.finish_and_clear();
    let proof = match (outcome, &saver.path) {
        (Ok(proof), _) => proof,
        (Err(error @ ProveError::Checkpoint(_)), Some(path)) => {
            bail!("{error}; remove {}, or name another file with --out", path.display())
        }
        (Err(error), path) => {
            let advice = match (&error, path.as_ref().filter(|path| path.exists())) {
                (ProveError::TooLarge { .. }, _) => "; --max-size raises it".into(),
                (ProveError::NoThreatWin, _) if positional.is_none() => {
                    "; --positional seeks other wins".into()
                }
                (ProveError::Unfinished, Some(path)) => {
                    format!("; the same command goes on from {}", path.display())
                }
                _ => String::new(),
            };
            let status = refuse(&format!("{error}{advice}"));
            return Ok(if signals.is_stopped() { INTERRUPTED_STATUS.into() } else { status });
        }
    };
    let text = match args.output.unwrap_or(ProofForm::of(out)) {
        ProofForm::Json => proof.to_json(),
        ProofForm::Sgf => proof.to_sgf(),
        ProofForm::Text => proof.to_text(),
    };
    match out {
        None => io::stdout().write_all(text.as_bytes())?,
        Some(path) => {
            replace_file(path, text.as_bytes())?;
            // One that is left behind does no harm.
            let _ = saver.path.map(fs::remove_file);
            writeln!(io::stdout(), "proved: {}", proof.summary())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Finds out before a long search that its file can be written, and keeps other runs off it.
fn claim(path: &Path) -> Result<WriteLock> {
    ensure!(!path.exists() || path.is_file(), "cannot write {}: it is not a file", path.display());
    check_writable(path)?;
    WriteLock::take(path)?.with_context(|| format!("another run is writing {}", path.display()))
}

/// Shows progress, and keeps the checkpoint beside the proof's file.
struct CheckpointSaver {
    path: Option<PathBuf>,
    /// The time of the search at which to save next.
    due: Duration,
}

impl CheckpointSaver {
    fn new(out: Option<&Path>) -> Self {
        let path = out.map(|out| [out.as_os_str(), OsStr::new("checkpoint")].join(OsStr::new(".")).into());
        Self { path, due: Duration::ZERO }
    }

    fn load(&self) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else { return Ok(None) };
        tell(&format!("resuming from {}", path.display()));
        fs::read(path).map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    fn note(&mut self, progress: &ProofProgress, bar: &ProgressBar) {
        const INTERVAL: Duration = Duration::from_secs(10);
        /// Saving takes at most one part in this many of the time.
        const SAVING_SHARE: u32 = 20;
        let (count, what) = match (progress.size, progress.verified) {
            (0, _) => (progress.searched, "positions searched"),
            (size, 0) => (size as u64, "nodes of the proof"),
            (_, verified) => (verified as u64, "nodes verified"),
        };
        let status = format!("{} {what} in {} s", HumanCount(count), progress.elapsed.as_secs());
        bar.set_message(status.clone());
        // A search that is given up in its first moments has nothing that is worth a file.
        let is_worth_saving = !self.due.is_zero() || progress.elapsed >= Duration::from_millis(100);
        if progress.elapsed < self.due && !progress.is_last || !is_worth_saving {
            return;
        }
        if bar.is_hidden() {
            tell(&status);
        }
        let started = Instant::now();
        if let Some(Err(error)) = self.path.as_ref().map(|path| replace_file(path, &progress.checkpoint())) {
            bar.suspend(|| tell(&format!("warning: {error:#}")));
        }
        self.due = progress.elapsed + INTERVAL.max(started.elapsed() * SAVING_SHARE);
    }
}
