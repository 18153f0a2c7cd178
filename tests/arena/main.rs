//! `inarow match` and `inarow suite`, run as users run them. The mock engines are shell scripts.
#![cfg(unix)]

mod books;
mod examples;
mod faults;
mod matches;
mod proofs;
mod protocols;
mod records;
mod sandbox;
mod suites;
