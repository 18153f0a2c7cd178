//! Positions, tables of positions and whole games, as other programs write them and people save them.

mod boards;
mod fields;
mod games;
mod move_list;
mod position;
mod setup;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use crate::game::NotationError;
pub use fields::first_word;
pub use games::{
    GOMOCUP_RULES, GameReader, Markup, MatchGame, RECORD_VERSION, Reason, RecordedGame, RecordedMove,
    check_version, cute_chess_variants, format_of_games, is_cut_short,
};
pub(crate) use move_list::play_digits;
pub use move_list::{list_words, play_words, split_cells};
pub use position::{DataLine, Notation};
pub use setup::{read_opening, read_pasted, read_setup};
pub use table::{TableReader, TableRow, TableSpec};
pub use text::{Flaw, Lines, TextLine};
