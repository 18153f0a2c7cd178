//! The `inarow` program around the core: arguments, matches, the terminal game, the web server and training.

mod arena;
mod cli;
mod terminal;
#[cfg(any(test, feature = "training"))]
mod training;
mod web;

pub use cli::{run_command_line, run_hosted_command_line};
