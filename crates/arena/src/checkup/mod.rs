//! Finds out why an engine would forfeit. It speaks through the drivers of matches, so it is just as strict.

mod diagnosis;
mod interview;
mod positions;
mod result;
mod runner;
mod trials;

pub use result::Grade;
pub use runner::{Checkup, CheckupPlan};
