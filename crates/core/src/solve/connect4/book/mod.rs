//! Opening books: the exact scores of the Connect Four positions that are slow to solve.

mod build;
mod draft;
mod file;
mod format;
mod plan;
mod positions;
#[cfg(test)]
mod tests;

pub use build::{BookBuilder, BookPart};
pub use draft::Draft;
pub use file::{BookFileError, read_book};
pub use format::Book;
pub use plan::BookPlan;
