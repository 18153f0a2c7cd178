//! Opening books: the exact scores of the Connect Four positions that are slow to solve.

mod build;
mod format;
mod positions;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

pub(crate) use build::{Builder, Part};
pub(crate) use format::BookError;
use format::Sections;

use super::kernel::Kernel;
use crate::game::Game;

/// What a book is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub game: Game,
    /// The most stones of a stored position.
    pub plies: u8,
    /// A position of that many stones is stored if it takes more nodes than this.
    pub min_nodes: u32,
}

impl Plan {
    pub fn check(self) -> Result<Self, BookError> {
        if !Kernel::serves(self.game) {
            return Err(BookError::Unsolvable(self.game));
        }
        let most = ((format::CODE_BITS - self.game.width()) / 2).min(self.game.area() - 1);
        if usize::from(self.plies) > most { Err(BookError::TooDeep(self.game, most)) } else { Ok(self) }
    }
}

/// A book as it is stored. Scores are read straight from the bytes, so opening one costs nothing.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Book {
    pub plan: Plan,
    bytes: Cow<'static, [u8]>,
    sections: Sections,
}

/// A book unpacked, to be added to. Any part of a book is a book: it only leaves more to the solver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draft {
    pub plan: Plan,
    /// By [`code`].
    scores: BTreeMap<u64, i8>,
    /// The batches of positions that have been gone through, until all have.
    finished: BTreeSet<u32>,
    pub is_complete: bool,
}

impl Book {
    /// The book in the program, if it is for `game`.
    pub fn built_in(game: Game) -> Option<&'static Self> {
        static BOOK: LazyLock<Book> = LazyLock::new(|| {
            Book::trusting(Cow::Borrowed(include_bytes!("connect4.book")))
                .expect("the tests check the built-in book")
        });
        (game == Game::CONNECT4).then(|| &*BOOK)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether positions with this many empty cells can be in the book.
    #[inline(always)]
    pub(super) fn reaches(&self, empty: i32) -> bool {
        empty + i32::from(self.plan.plies) >= self.plan.game.area() as i32
    }

    /// The score under the kernel's `key` of a position that the book [reaches](Self::reaches).
    #[inline(never)]
    pub(super) fn score(&self, key: u128) -> Option<i32> {
        self.find(code(self.plan.game, key)).map(i32::from)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("plan", &self.plan).finish_non_exhaustive()
    }
}

impl Draft {
    pub fn new(plan: Plan) -> Result<Self, BookError> {
        Ok(Self {
            plan: plan.check()?,
            scores: BTreeMap::new(),
            finished: BTreeSet::new(),
            is_complete: false,
        })
    }

    pub fn position_count(&self) -> usize {
        self.scores.len()
    }

    /// Adds all that `other` holds. Its progress counts only if the plans are the same.
    pub fn merge(&mut self, other: Self) -> Result<(), BookError> {
        if other.plan.game != self.plan.game {
            return Err(BookError::OtherGame { found: other.plan.game, wanted: self.plan.game });
        }
        if other.plan.plies > self.plan.plies {
            return Err(BookError::Deeper(other.plan.plies, self.plan.plies));
        }
        if other.scores.iter().any(|(code, score)| self.scores.get(code).is_some_and(|ours| ours != score)) {
            return Err(BookError::Disagreement);
        }
        self.scores.extend(other.scores);
        if other.plan == self.plan {
            self.finished.extend(other.finished);
            self.is_complete |= other.is_complete;
        }
        Ok(())
    }
}

/// A key with its empty cells squeezed out: for each column a 1 and then a 0 a stone; then for each stone a 1
/// if it is the mover's. Positions with equal heights get close codes, whose differences are short.
fn code(game: Game, key: u128) -> u64 {
    let stride = game.height() + 1;
    let (mut heights, mut colours, mut stones) = (0_u64, 0_u64, 0);
    for column in 0..game.width() {
        // One more than a column of the key is the mover's stones under a 1.
        let marked = ((key >> (column * stride)) as u64 & ((1 << stride) - 1)) + 1;
        let height = marked.ilog2();
        heights = (heights << 1 | 1) << height;
        colours = colours << height | marked ^ 1 << height;
        stones += height;
    }
    heights << stones | colours
}
