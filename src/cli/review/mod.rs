//! `inarow review`

mod command;
mod fault_suite;
mod reviewed;
mod text;

pub(crate) use command::{ReviewArgs, run_review};
