//! Reading and replacing the files that users keep.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::notation::{Lines, TextLine};

/// The lines of a file, with errors that name it.
pub(super) fn read_lines(path: &Path) -> Result<impl Iterator<Item = Result<TextLine>>> {
    let cannot_read = move || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    Ok(Lines::new(file).map(move |line| line.with_context(cannot_read)))
}

/// Gives an existing file new contents, so that it holds all the old or all the new whenever we are killed.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // A link must stay a link.
        let target = fs::canonicalize(path)?;
        let permissions = fs::metadata(&target)?.permissions();
        ensure!(!permissions.readonly(), "the file is read-only");
        let mut draft = tempfile::NamedTempFile::new_in(target.parent().context("it is not a file")?)?;
        draft.write_all(contents)?;
        draft.as_file().set_permissions(permissions)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot rewrite {}", path.display()))
}
