//! Reading a book from disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::format::Book;
use super::plan::BookError;
use crate::game::Game;

const LARGEST: u64 = 4 << 30;

/// Why a book's file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BookFileError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Refused(#[from] BookError),
}

impl Book {
    /// Reads and checks a book, for `book_file` in [`Settings`](crate::engine::Settings) or
    /// [`SolverOptions`](crate::solve::SolverOptions). It is used only in its own game.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, BookFileError> {
        read_book(path.as_ref(), None)
    }
}

/// Reads and checks a book. With a `game`, a book of any other is refused.
pub fn read_book(path: &Path, game: Option<Game>) -> Result<Book, BookFileError> {
    // Opening a named pipe would wait for ever, and a wrong file may be huge.
    if !path.metadata()?.is_file() {
        return Err(BookError::NotABook.into());
    }
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(64).read_to_end(&mut bytes)?;
    if Book::has_magic(&bytes) {
        file.take(LARGEST).read_to_end(&mut bytes)?;
    }
    let book = Book::from_bytes(bytes)?;
    match game {
        Some(wanted) if wanted != book.plan.game => {
            Err(BookError::OtherGame { found: book.plan.game, wanted }.into())
        }
        _ => Ok(book),
    }
}
