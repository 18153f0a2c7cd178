//! The options that outlast a search.

use std::sync::Arc;
use std::time::Duration;

use super::Book;
use crate::game::Game;

/// Which search answers a `go`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Everything the engine has.
    #[default]
    Tuned,
    /// The textbook search of every line, with no table and no extension.
    Minimax,
    /// The values and moves of `Minimax`, in fewer nodes.
    AlphaBeta,
}

/// How to search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The number of threads. Only one gives repeatable results.
    pub threads: usize,
    /// The number of best moves to report, each with its score and line.
    pub multi_pv: usize,
    /// Whether the opening book may be used.
    pub own_book: bool,
    /// The time kept back from every move for the pipe and the caller.
    pub move_overhead: Duration,
    /// Which search answers.
    pub algorithm: Algorithm,
    /// Picks among equally good moves; 0 always takes the same one.
    pub seed: u64,
    /// The playing strength, from 1 to [`Settings::FULL_STRENGTH`].
    pub level: u8,
    /// Used in place of the built-in book, for its own game.
    pub(crate) book_file: Option<Arc<Book>>,
}

impl Settings {
    /// The highest level, at which nothing is held back.
    pub const FULL_STRENGTH: u8 = 10;

    pub(crate) fn book_for(&self, game: Game) -> Option<&Book> {
        let from_file = self.book_file.as_deref().filter(|book| book.plan.game == game);
        from_file.or_else(|| Book::built_in(game)).filter(|_| self.own_book)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1,
            multi_pv: 1,
            own_book: true,
            move_overhead: Duration::from_millis(10),
            algorithm: Algorithm::Tuned,
            seed: 0,
            level: Self::FULL_STRENGTH,
            book_file: None,
        }
    }
}
