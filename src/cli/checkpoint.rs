//! `inarow solve --checkpoint`: saving the dearest entries of the table while the solver works.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use anyhow::{Context, Result, anyhow, ensure};
use inarow_arena::OutputFile;
use inarow_core::game::Position;
use inarow_core::solve::Solver;

use super::interrupt::stopped_by_ctrl_c;
use super::output::{INTERRUPTED_STATUS, tell};

/// The wait between two saves doubles up to this.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);
/// Saving takes at most one part in this many of the time.
pub(super) const SAVING_SHARE: u32 = 20;

pub(super) struct Checkpoint {
    file: OutputFile,
    /// The first of the input, which the file is about.
    position: OnceLock<Position>,
}

impl Checkpoint {
    pub fn claim(path: &Path) -> Result<Self> {
        ensure!(
            path.as_os_str() != "-",
            "--checkpoint needs a file, which can be read again; - is standard output"
        );
        Ok(Self { file: OutputFile::claim_checkpoint(path)?, position: OnceLock::new() })
    }

    /// Goes on from the file if there is one. Saving at once shows a full disk before any work is done.
    pub fn begin(&self, solver: &Solver, position: &Position) -> Result<()> {
        let path = &self.file.path;
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            let resume = || solver.resume(position, &fs::read(path)?).map_err(|cause| anyhow!(cause));
            resume().with_context(|| format!("cannot resume from {}", path.display()))?;
            tell(&format!("resuming from {}", path.display()));
        } else {
            self.file.write(solver.checkpoint(position))?;
        }
        self.position.get_or_init(|| position.clone());
        Ok(())
    }

    fn save(&self, solver: &Solver) -> Result<()> {
        self.position.get().map_or(Ok(()), |position| self.file.write(solver.checkpoint(position)))
    }

    /// Saves from time to time while `work` runs, at Ctrl-C, and at the end.
    pub fn keep_during<T>(&self, solver: &Solver, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // Nothing is sent: the end of the work drops the sender.
        let ((working, ended), signals, started) = (channel::<()>(), stopped_by_ctrl_c(), Instant::now());
        let keep = move || {
            let mut due = Duration::from_millis(250);
            while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                let (is_interrupted, now) = (signals.is_stopped(), started.elapsed());
                if is_interrupted || now >= due {
                    // The work goes on, as a later save may succeed.
                    let _ = self.save(solver).inspect_err(|error| tell(&format!("warning: {error:#}")));
                    due = now + now.min(SAVE_INTERVAL).max((started.elapsed() - now) * SAVING_SHARE);
                }
                if is_interrupted {
                    tell("interrupted; run the same command to resume");
                    self.file.unlock();
                    process::exit(INTERRUPTED_STATUS.into());
                }
            }
        };
        let outcome = thread::scope(|scope| {
            let _working = working;
            scope.spawn(keep);
            work()
        });
        let saved = self.save(solver);
        outcome.and_then(|outcome| saved.map(|()| outcome))
    }
}
