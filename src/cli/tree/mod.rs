//! `inarow tree`

mod command;
mod drawing;
mod json;

pub(super) use command::{TreeArgs, run_tree};
