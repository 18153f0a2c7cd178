//! The clock. The standard library's panics in a browser; this one is the same type everywhere else.

pub type Instant = web_time::Instant;
