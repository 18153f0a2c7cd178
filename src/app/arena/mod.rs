//! Matches, suites and their statistics. Drives engines as child processes.

mod driver;
pub(crate) mod files;
pub(crate) mod limit;
mod matches;
mod setup;
mod suite;

pub(crate) use driver::{EngineOption, EngineSpec, Halt, Protocol, Reason, Spelling, keep_watch};
pub(crate) use limit::Limit;
pub(crate) use matches::{
    Entrant, GameRecord, IfPresent, Match, MatchPlan, Model, Openings, Sprt, Summary, Tally, check_version,
};
pub(crate) use setup::read_position;
pub(crate) use suite::{CaseVerdict, Checked, Examiner, Suite, bless, write_junit};
