//! Whole games: the one reader behind `inarow review`, the page and the bindings, and the writers of
//! `.psq`, `.lib` and SGF.

mod blocks;
mod by_line;
mod json;
mod kaggle;
mod match_record;
mod pgn;
mod psq;
mod reader;
mod recorded;
mod renlib;
mod rif;
mod rule_names;
mod sgf;
mod sgf_syntax;
mod sgf_write;

pub use match_record::{MatchGame, RECORD_VERSION, Reason, check_version, is_cut_short};
pub use reader::{GameReader, format_of_games};
pub use recorded::{Markup, RecordedGame, RecordedMove};
pub use rule_names::{GOMOCUP_RULES, cute_chess_variants};
