//! The core of `inarow`: rules, notations, boards, evaluation, search, solvers, proofs, review and protocols.
//!
//! It starts no process and opens no socket or terminal. Its paths may change with any version: the package `inarow`
//! re-exports what stays.

pub mod bitboard;
pub mod board;
pub mod diagram;
pub mod engine;
pub mod eval;
pub mod framework;
pub mod game;
pub mod notation;
pub mod platform;
pub mod positions;
pub mod proof;
pub mod protocol;
pub mod reasons;
pub mod review;
pub mod search;
pub mod solve;
pub mod threats;
