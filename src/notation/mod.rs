//! Whole positions as other programs write them.
