//! Positions, tables of positions and whole games, as other programs write them and people save them.

mod boards;
mod error;
mod fields;
mod games;
mod move_list;
mod position;
mod setup;
mod table;
mod text;
mod write;

pub use error::NotationError;
pub(crate) use fields::first_word;
pub use games::{GameReader, RecordedGame, RecordedMove};
pub(crate) use games::{RECORD_VERSION, Reason, check_version, is_cut_short};
pub(crate) use move_list::{MoveListError, list_words, play_digits, play_words, split_cells};
pub(crate) use position::DataLine;
pub use position::Notation;
pub(crate) use setup::{read_opening, read_pasted, read_setup};
pub(crate) use table::{TableReader, TableRow, TableSpec};
pub(crate) use text::{Flaw, Lines, TextLine};
