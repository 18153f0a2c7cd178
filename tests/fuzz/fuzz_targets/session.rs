//! No input makes a session panic or print a control character, in either dialect.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| inarow::fuzzing::session(input));
