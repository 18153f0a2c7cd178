//! Tables of positions, with or without a header: the one reader behind `solve`, `analyse`, `review` and openings.
//!
//! What a row means depends on the header, the flags and the row itself. Where two readings are possible, it is refused
//! and both are named.

mod header;
mod reader;
mod records;
mod row;

pub use header::TableSpec;
pub use reader::TableReader;
pub use row::TableRow;
