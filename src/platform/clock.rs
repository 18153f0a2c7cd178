//! The clock. The standard library's panics in a browser; this one is the same type everywhere else.

pub(crate) type Instant = web_time::Instant;
