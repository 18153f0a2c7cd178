//! The error of every reader and writer here.

use crate::game::{FenError, GameError, MoveError};

/// Why a position or a game could not be read or written. Displays as the cause.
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
from_causes!(FenError, GameError, MoveError, std::io::Error, serde_json::Error);

impl NotationError {
    /// The same error, after the name of its place.
    pub(super) fn at(self, place: impl std::fmt::Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

/// Returns a [`NotationError`] with this message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::notation::NotationError(format!($($message)*)))
    };
}
pub(crate) use refuse;
