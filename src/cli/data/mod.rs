//! What `inarow solve` and `inarow analyse` share.

mod args;
mod row;
mod stream;

pub(crate) use args::{DataArgs, one_to};
pub(crate) use row::{Assessment, Goal, Output};
