//! Best-move regression suites.

mod bless;
mod case;
mod check;
mod file;
mod junit;

pub use bless::bless;
pub use case::move_field;
pub use check::{CaseVerdict, Checked, Examiner};
pub use file::Suite;
pub use junit::junit_xml;
