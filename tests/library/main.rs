//! The library as other programs use it. These tests need no feature.

mod games;
mod release_0_1;
#[cfg(feature = "serde")]
mod serialize;
mod solver;
