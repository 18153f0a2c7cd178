//! How this program starts another copy of itself.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, io};

static HOST: OnceLock<OwnProgram> = OnceLock::new();

/// A program, and the arguments that make it the `inarow` command.
#[derive(Clone)]
pub struct OwnProgram {
    pub path: PathBuf,
    pub arguments: Vec<String>,
}

impl OwnProgram {
    /// For when the executable is a host such as Python, which is `inarow` only with these arguments.
    pub fn declare(self) {
        HOST.get_or_init(|| self);
    }

    pub(super) fn find() -> io::Result<Self> {
        // This link still works after a rebuild has replaced the file, as happens during long matches.
        let link = Some(PathBuf::from("/proc/self/exe")).filter(|link| link.exists());
        let own = || Ok(Self { path: link.map_or_else(env::current_exe, Ok)?, arguments: Vec::new() });
        HOST.get().cloned().map_or_else(own, Ok)
    }
}
