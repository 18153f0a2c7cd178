//! Matches, suites and their statistics. Drives engines as child processes.

mod driver;
mod files;
pub(crate) mod limit;
mod matches;
mod suite;

pub(crate) use driver::{EngineOption, EngineSpec, Halt, OwnProgram, Protocol, Spelling, keep_watch};
pub(crate) use files::{WriteLock, check_writable, replace_file};
pub(crate) use limit::Limit;
pub(crate) use matches::{
    Entrant, GameRecord, IfPresent, Match, MatchPlan, Model, Openings, Sprt, Summary, Tally,
};
pub(crate) use suite::{CaseVerdict, Checked, Examiner, Suite, bless, move_field, write_junit};
