//! Reading the files that users keep, and the one way to write a result to a file.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use inarow_core::notation::{Lines, TextLine};

/// The kind of a file shows within so many bytes.
const HEAD_BYTES: u64 = 64 << 10;

/// The lines of a file, with errors that name it.
pub(crate) fn read_lines(path: &Path) -> Result<impl Iterator<Item = Result<TextLine>>> {
    let cannot_read = move || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    Ok(Lines::new(file).map(move |line| line.with_context(cannot_read)))
}

/// A file that this run may write, and that no other run can until this is dropped.
pub struct OutputFile {
    /// As the user named it.
    pub path: PathBuf,
    /// Where a link leads, so that replacing the file leaves it a link.
    target: PathBuf,
    /// The lock is on a file beside it, since the file itself is replaced. A device or a pipe has none.
    lock: Option<(PathBuf, File)>,
}

impl OutputFile {
    /// Finds out, before any long work, whether a result may go to `path`.
    ///
    /// It refuses any of `inputs`, and a file with something in it whose first lines `is_kind` does not know. `kind` is
    /// for that message, such as "a proof".
    pub fn claim(
        path: &Path,
        kind: &str,
        is_kind: impl Fn(&str) -> bool,
        inputs: &[PathBuf],
    ) -> Result<Self> {
        let claim = || {
            ensure!(!path.is_dir(), "it is a folder");
            let mut output = Self { path: path.into(), target: std::path::absolute(path)?, lock: None };
            if path.is_file() {
                output.target = fs::canonicalize(path)?;
                let is_target = |input| fs::canonicalize(input).is_ok_and(|input| input == output.target);
                ensure!(!inputs.iter().any(is_target), "it is an input of this command");
                ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
                let lines = Lines::new(File::open(path)?.take(HEAD_BYTES));
                let head = lines.map(|line| Ok(line?.text + "\n")).collect::<Result<String>>()?;
                ensure!(head.is_empty() || is_kind(&head), "it is not {kind}; move it, or name another file");
            } else if path.exists() {
                return Ok(output);
            }
            let mut name = output.target.clone().into_os_string();
            name.push(".inarow-lock");
            let file = File::options().create(true).append(true).read(true).open(&name)?;
            // Some file systems have no locks, which is no reason to stop.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                bail!("another run is writing it");
            }
            output.lock = Some((name.into(), file));
            Ok(output)
        };
        claim().with_context(|| format!("cannot write {}", path.display()))
    }

    /// As `claim`, for the state of a proof or a solve.
    pub fn claim_checkpoint(path: &Path) -> Result<Self> {
        Self::claim(path, "a checkpoint", |head| head.starts_with("inarow-checkpoint"), &[])
    }

    /// Removes the lock's file. One that is left behind, as after a kill, is not locked and does no harm.
    pub fn unlock(&self) {
        let _ = self.lock.as_ref().map(|(path, _)| fs::remove_file(path));
    }

    /// Gives the file new contents. It holds all the old or all the new, whenever we are killed or the disk fills.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        let write = || -> Result<()> {
            let Some(folder) = self.target.parent().filter(|_| self.lock.is_some()) else {
                return Ok(fs::write(&self.path, contents)?);
            };
            // The draft's name is always the same, so that one which a kill has left behind is replaced.
            let mut named = tempfile::Builder::new();
            named.prefix(self.target.file_name().unwrap_or_default()).rand_bytes(0).suffix(".inarow-new");
            // A file that is made in the usual way gets the user's default permissions.
            let mut draft = named.make_in(folder, |path| {
                let _ = fs::remove_file(path);
                File::create_new(path)
            })?;
            if let Ok(old) = self.target.metadata() {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.write_all(contents.as_ref())?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&self.target).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        self.unlock();
    }
}
