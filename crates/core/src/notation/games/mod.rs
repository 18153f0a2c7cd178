//! Whole games: the one reader behind `inarow review`, the page and the bindings, and the writers of `.psq` and SGF.

mod by_line;
mod kaggle;
mod match_record;
mod psq;
mod reader;
mod recorded;
mod rif;
mod sgf;
mod sgf_syntax;
mod sgf_write;

pub use match_record::{RECORD_VERSION, Reason, check_version, is_cut_short};
pub use reader::GameReader;
pub use recorded::{RecordedGame, RecordedMove};
