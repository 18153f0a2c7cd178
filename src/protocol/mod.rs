//! Lines to commands and replies to lines, in each dialect.
