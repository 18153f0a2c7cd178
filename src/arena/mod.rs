//! Matches, suites and their statistics. Drives engines as child processes.
