//! The options that outlast a search.

use std::sync::Arc;
use std::time::Duration;

use crate::eval::Network;
use crate::game::Game;
use crate::search::Algorithm;
use crate::solve::Book;

/// How to search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Settings {
    /// The number of threads. Only one gives repeatable results.
    pub threads: usize,
    /// The number of best moves to report, each with its score and line. Mirror images share a line, unless the
    /// number has room for every legal move.
    pub multi_pv: usize,
    /// Whether the opening book may be used.
    pub own_book: bool,
    /// The time kept back from every move for the pipe and the caller.
    pub move_overhead: Duration,
    /// Which search answers.
    pub algorithm: Algorithm,
    /// Whether the textbook algorithms prefer a quicker win. If not, they score all wins alike.
    pub win_distance: bool,
    /// Picks among equally good moves; 0 always takes the same one.
    pub seed: u64,
    /// The playing strength, from 0, which plays at random, to [`Settings::FULL_STRENGTH`].
    pub level: u8,
    /// Used in place of the built-in book, for its own game.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub book_file: Option<Arc<Book>>,
    /// Used in place of the built-in network, in every game that has one.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub eval_file: Option<Network>,
}

impl Settings {
    /// The highest level, at which nothing is held back.
    pub const FULL_STRENGTH: u8 = 10;

    pub(crate) fn book_for(&self, game: Game) -> Option<&Book> {
        // In WebAssembly, to look at the built-in book is to download it.
        if self.own_book { Book::choose(game, self.book_file.as_deref()) } else { None }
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
            win_distance: true,
            seed: 0,
            level: Self::FULL_STRENGTH,
            book_file: None,
            eval_file: None,
        }
    }
}
