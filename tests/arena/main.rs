//! `inarow match`, `check` and `suite`, run as users run them. The mock engines are shell scripts.
#![cfg(unix)]

mod books;
mod check;
mod examples;
mod faults;
mod matches;
mod openings;
mod proofs;
mod protocols;
mod records;
mod referee;
mod results;
mod sandbox;
mod suites;
mod tournaments;
