//! Matches, suites and the check of a protocol. Drives engines as child processes.

mod checkup;
mod driver;
mod files;
pub(crate) mod limit;
mod matches;
mod suite;

pub(crate) use checkup::{Checkup, CheckupPlan, Grade, trial_names};
pub(crate) use driver::{EngineOption, EngineSpec, Halt, OwnProgram, Protocol, Spelling, keep_watch};
pub(crate) use files::{WriteLock, check_writable, replace_file};
pub(crate) use limit::Limit;
pub(crate) use matches::{
    CrossTable, Entrant, GameRecord, HouseRules, IfPresent, Match, MatchPlan, Model, OpeningRule,
    OpeningSelection, Openings, Pairings, Sprt, Standings, Summary, Tally,
};
pub(crate) use suite::{CaseVerdict, Checked, Examiner, Suite, bless, move_field, write_junit};
