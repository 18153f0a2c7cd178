//! What `inarow solve` and `inarow analyse` share.

mod args;
mod row;
mod stream;

pub(crate) use args::DataArgs;
pub(crate) use row::Goal;
