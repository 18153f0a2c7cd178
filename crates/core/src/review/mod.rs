//! Judging the moves of a game: the value before and after each, and what it cost.

mod annotate;
mod mark;
mod reviewer;
#[cfg(test)]
mod tests;
mod walk;

pub use annotate::REMARK;
pub use mark::Mark;
pub use reviewer::Reviewer;
pub use walk::{MoveReview, deciding_move, walk_back};
