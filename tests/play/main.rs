//! `inarow play`, as the real binary over real pipes, and the levels.

mod levels;
mod terminal;
