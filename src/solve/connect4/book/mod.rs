//! Opening books: the exact scores of the Connect Four positions that are slow to solve.

mod build;
mod draft;
mod file;
mod format;
mod plan;
mod positions;
#[cfg(test)]
mod tests;

pub(crate) use build::{BookBuilder, BookPart};
pub(crate) use draft::Draft;
pub(crate) use file::read_book;
pub(crate) use format::Book;
pub(crate) use plan::BookPlan;
