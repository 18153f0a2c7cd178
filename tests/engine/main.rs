//! The engine as its callers meet it: the real binary, over real pipes.

mod bad_input;
mod client;
mod commands;
mod eval_file;
mod gomocup;
mod lines;
mod openings;
mod order;
mod pipe;
mod pitfalls;
mod random_sessions;
mod solving;
mod swap2;
mod threats;
mod transcripts;
