//! Why a request is refused.

use std::fmt;

/// The cause of a refusal, in words for the person at the page.
#[derive(Debug)]
pub struct RequestError(pub(super) String);

impl<Cause: std::error::Error> From<Cause> for RequestError {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
