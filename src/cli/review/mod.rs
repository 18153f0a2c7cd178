//! `inarow review`

mod command;
mod fault_suite;
mod reviewed;
mod rows;
mod text;

pub(crate) use command::{ReviewArgs, run_review};
