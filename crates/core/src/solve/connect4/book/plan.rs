//! What a book is to hold, and why one is refused.

/// The newest version of the file format.
pub(super) const BOOK_VERSION: u16 = 2;
/// An entry has 64 bits for a position's code and its score.
pub(super) const SCORE_BITS: u32 = 7;
const CODE_BITS: usize = (u64::BITS - SCORE_BITS) as usize;

use std::num::NonZero;

use crate::game::Game;
use crate::solve::connect4::geometry::is_connect4_solvable;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BookError {
    #[error("this is not an inarow book")]
    NotABook,
    #[error("the book has format version {0}, and this inarow reads only up to {BOOK_VERSION}; upgrade it")]
    Newer(u16),
    #[error("the book is damaged or cut short: its checksum or layout is wrong")]
    Damaged,
    #[error("the book is for {found}, not {wanted}")]
    OtherGame { found: Game, wanted: Game },
    #[error("no book can be made for {0}; books are for connect4 with k 4, where W x (H + 1) is at most 128")]
    Unsolvable(Game),
    #[error("a book for {0} holds at most {1} plies")]
    TooDeep(Game, usize),
    #[error("a book of {0} plies does not fit in one of {1}; name the deepest first")]
    Deeper(u8, u8),
    #[error("the books give one position different scores, so one of them is wrong")]
    Disagreement,
}

/// What a book is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookPlan {
    pub game: Game,
    /// The most stones of a stored position.
    pub plies: u8,
    /// A position of that many stones is stored if it takes more nodes than this.
    pub min_nodes: u32,
    /// Of each ply, only so many positions are looked at: those that random play reaches most often.
    pub likeliest: Option<NonZero<u32>>,
}

impl BookPlan {
    pub fn check(self) -> Result<Self, BookError> {
        if !is_connect4_solvable(self.game) {
            return Err(BookError::Unsolvable(self.game));
        }
        let most = ((CODE_BITS - self.game.width()) / 2).min(self.game.area() - 1);
        if usize::from(self.plies) > most { Err(BookError::TooDeep(self.game, most)) } else { Ok(self) }
    }
}
