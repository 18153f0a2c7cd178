//! Reading and replacing the files that users keep.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use inarow_core::notation::{Lines, TextLine};

/// The lines of a file, with errors that name it.
pub(super) fn read_lines(path: &Path) -> Result<impl Iterator<Item = Result<TextLine>>> {
    let cannot_read = move || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    Ok(Lines::new(file).map(move |line| line.with_context(cannot_read)))
}

/// Gives a file new contents, so that it holds all the old or all the new whenever we are killed or the disk fills.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let (mut draft, target) = draft_of(path)?;
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write()
        .with_context(|| format!("cannot {}write {}", if path.exists() { "re" } else { "" }, path.display()))
}

/// Finds out before a long run whether [`replace_file`] can succeed.
pub fn check_writable(path: &Path) -> Result<()> {
    draft_of(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// An empty file beside `path` with the permissions that it is to have, and where to move it.
fn draft_of(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    let target = resolved(path)?;
    // A file that is made in the usual way gets the user's default permissions.
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().make_in(target.parent().context("it is not a file")?, create)?;
    if let Ok(old) = fs::metadata(&target) {
        ensure!(!old.permissions().readonly(), "the file is read-only");
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok((draft, target))
}

/// Where a link leads, so that replacing the file leaves it a link.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    if path.exists() { fs::canonicalize(path) } else { std::path::absolute(path) }
}

/// Keeps a second process from writing the same file. The lock is on a file beside it, since the file itself is
/// replaced as it is saved, and since on Windows a lock keeps readers out too.
pub struct WriteLock {
    path: PathBuf,
    _file: File,
}

impl WriteLock {
    /// `None` if another process has it.
    pub fn take(path: &Path) -> Result<Option<Self>> {
        let lock = || -> io::Result<Option<Self>> {
            let mut name = resolved(path)?.into_os_string();
            name.push(".lock");
            let file = File::options().create(true).write(true).truncate(false).open(&name)?;
            // Some file systems have no locks, which is no reason to stop.
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            Ok((!is_taken).then(|| Self { path: name.into(), _file: file }))
        };
        lock().with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // One that is left behind, as after a kill, is not locked and does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
