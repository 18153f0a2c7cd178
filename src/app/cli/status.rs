//! Exit statuses that several subcommands share.

/// As a shell reports a command that Ctrl-C ended.
pub(super) const INTERRUPTED_STATUS: u8 = 130;
