//! Fast boards behind one trait: bitboards for gravity, a grid of line patterns for free placement.

mod dispatch;
mod gravity;
#[cfg(any(test, feature = "training"))]
mod gravity_samples;
mod grid;
#[cfg(test)]
mod tests;
mod traits;

pub(crate) use dispatch::{prepare, with_board};
pub(crate) use gravity::GravityBoard;
pub(crate) use grid::{FourBoard, Grid};
pub(crate) use traits::{Board, Omitted, Verdict, is_large};
