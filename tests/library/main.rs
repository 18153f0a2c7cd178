//! The library as other programs use it. These tests need no feature.

mod games;
#[cfg(feature = "serde")]
mod serialize;
mod solver;
mod trees;
