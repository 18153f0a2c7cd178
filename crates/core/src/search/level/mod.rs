//! Playing below full strength, with a person's faults: few moves considered, short sight, second choices.
//!
//! Only the order of the search's scores counts, never their size, so a new evaluation does not change the levels.

mod handicap;
mod intuition;

pub(crate) use handicap::Handicap;
pub(crate) use intuition::by_appeal;
