//! Tables of positions, with or without a header: the one reader behind `solve`, `analyse`, `review` and openings.
//!
//! It says which text of each row is the position. Where two readings are possible it refuses, and names both.

mod header;
mod reader;
mod records;

pub use header::TableSpec;
pub use reader::{TableReader, TableRow};
