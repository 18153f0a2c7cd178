//! Matches, suites and the check of a protocol. Drives engines as child processes.

mod checkup;
mod driver;
mod files;
pub mod limit;
mod matches;
mod suite;

pub use checkup::{Checkup, CheckupPlan, Grade, trial_names};
pub use driver::{EngineOption, EngineSpec, Halt, OwnProgram, Protocol, Spelling, keep_watch};
pub use files::{WriteLock, check_writable, replace_file};
pub use limit::Limit;
pub use matches::{
    CrossTable, Entrant, GameRecord, HouseRules, IfPresent, Match, MatchPlan, Model, OpeningRule,
    OpeningSelection, Openings, Pairings, Sprt, Standings, Summary, Tally,
};
pub use suite::{CaseVerdict, Checked, Examiner, Suite, bless, move_field, write_junit};
