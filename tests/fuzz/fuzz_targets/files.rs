//! No file makes the readers of tables and games panic, and a game that is read can be written and read again.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inarow::fuzzing::files(bytes));
