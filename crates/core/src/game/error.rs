//! The error for input that is refused: a game, a board, a step of an opening or a file.

/// Why a game, a position or a file could not be read or written. Displays as the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub String);

macro_rules! from_causes {
    ($($cause:ty),*) => {$(
        impl From<$cause> for NotationError {
            fn from(cause: $cause) -> Self {
                Self(cause.to_string())
            }
        }
    )*};
}
from_causes!(String, &str, std::io::Error, serde_json::Error);

impl NotationError {
    /// The same error, after the name of its place.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

pub(crate) type Result<T, E = NotationError> = std::result::Result<T, E>;

/// Returns an error with this message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err(format!($($message)*).into()) };
}

/// Returns an error with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => { if !$condition { return Err(format!($($message)*).into()) } };
}
pub(crate) use {ensure, from_causes, refuse};
