//! Matches, suites and the check of a protocol. It drives engines as child processes.

mod checkup;
mod driver;
mod files;
pub mod limit;
mod matches;
mod suite;

pub use checkup::{Checkup, CheckupPlan, Grade};
pub use driver::{EngineSpec, OwnProgram, Protocol, Spelling, keep_watch};
pub use files::OutputFile;
pub use matches::{GameRecord, Match, MatchPlan, Report, Standings};
pub use suite::{CaseVerdict, Checked, Examiner, Suite, bless, junit_xml, move_field};
