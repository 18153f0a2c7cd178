//! Best-move regression suites.

mod bless;
mod case;
mod check;
mod file;
mod junit;

pub(crate) use bless::bless;
pub(crate) use check::{Checked, Examiner, Verdict};
pub(crate) use file::Suite;
pub(crate) use junit::write_junit;
