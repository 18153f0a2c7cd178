//! Best-move regression suites.

mod amend;
mod bless;
mod case;
mod check;
mod file;
mod junit;

pub(crate) use bless::bless;
pub(crate) use case::move_field;
pub(crate) use check::{CaseVerdict, Checked, Examiner};
pub(crate) use file::Suite;
pub(crate) use junit::write_junit;
