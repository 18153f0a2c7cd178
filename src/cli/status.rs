//! Exit statuses that several subcommands share.

use std::io::{self, Write};
use std::process::ExitCode;

/// As a shell reports a command that Ctrl-C ended.
pub(super) const INTERRUPTED_STATUS: u8 = 130;

/// Tells why an input is refused, and gives the status for that.
pub(super) fn refuse(error: &str) -> ExitCode {
    tell(&format!("error: {error}"));
    ExitCode::FAILURE
}

/// A closed standard error is no reason to stop.
pub(super) fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
