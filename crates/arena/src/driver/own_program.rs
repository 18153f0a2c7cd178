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
        match HOST.get() {
            Some(host) => Ok(host.clone()),
            None => Ok(Self { path: env::current_exe()?, arguments: Vec::new() }),
        }
    }

    /// As `find`, by a link that still works after a rebuild has replaced the file, as happens during long matches.
    #[cfg(unix)]
    pub(super) fn find_running() -> io::Result<Self> {
        let link = PathBuf::from("/proc/self/exe");
        if HOST.get().is_none() && link.exists() {
            Ok(Self { path: link, arguments: Vec::new() })
        } else {
            Self::find()
        }
    }
}
