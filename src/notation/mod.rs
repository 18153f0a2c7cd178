//! Positions as other programs write them, and lines of text as people save them.

mod boards;
mod fields;
mod move_list;
mod position;
mod text;
mod write;

pub(crate) use fields::first_word;
pub(crate) use move_list::{MoveListError, list_words, play_digits, play_words};
pub(crate) use position::DataLine;
pub use position::{Notation, NotationError};
pub(crate) use text::{Flaw, Lines, TextLine};
