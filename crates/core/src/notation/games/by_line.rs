//! Files with a game on each line: match records, protocol commands, tables of move lists and numbered lists.

use std::io;

use super::kaggle::Episode;
use super::match_record::{is_cut_short, match_game};
use super::recorded::RecordedGame;
use crate::game::Position;
use crate::notation::error::NotationError;
use crate::notation::move_list::play_words;
use crate::notation::setup::{first_move_number, numbered_moves, read_pasted};
use crate::notation::table::{TableReader, TableRow};

/// More than any game's numbered list takes.
const LONGEST_LIST: usize = 1 << 16;

pub(super) struct LineGames<'a> {
    rows: TableReader<'a>,
    /// A row that was read to see whether a numbered list goes on.
    ahead: Option<io::Result<TableRow>>,
    /// A `newgame` line with no position after it is a game too.
    lacks_position: bool,
    has_failed: bool,
}

impl<'a> LineGames<'a> {
    pub fn new(rows: TableReader<'a>) -> Self {
        Self { rows, ahead: None, lacks_position: false, has_failed: false }
    }

    fn read(&mut self, row: &TableRow) -> Result<Option<RecordedGame>, NotationError> {
        let (text, game) = (row.text().map_err(NotationError)?.trim(), self.rows.spec.game);
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if first.eq_ignore_ascii_case("newgame") {
            // The lines after a game that is refused would be read as another.
            let named = rest.parse().inspect_err(|_| self.has_failed = true)?;
            (self.rows.spec.game, self.lacks_position) = (named, true);
            return Ok(None);
        }
        // Text copied from a chat comes between fences, and a numbered list may have tags above it.
        if text.starts_with("```") || first.starts_with('[') && text.ends_with("\"]") && !text.contains(',') {
            return Ok(None);
        }
        self.lacks_position = false;
        let position = match self.rows.spec.notation {
            _ if text.starts_with('{') && text.contains("\"steps\"") => {
                return serde_json::from_str::<Episode>(text)?.into_game().map(Some);
            }
            _ if text.starts_with('{') && text.contains("\"version\"") => return match_game(text).map(Some),
            _ if first_move_number(text).is_some() => {
                play_words(Position::new(game), numbered_moves(&self.whole_list(text)))?
            }
            Some(notation) => notation.read(game, text)?,
            None => read_pasted(game, text)?,
        };
        Ok(Some(RecordedGame::new(&position)))
    }

    /// A numbered list, with the lines on which it goes on.
    fn whole_list(&mut self, start: &str) -> String {
        let mut list = start.to_string();
        loop {
            match self.rows.next() {
                Some(Ok(row)) if first_move_number(&row.line.text) > Some(1) && list.len() < LONGEST_LIST => {
                    list.extend([" ", &row.line.text])
                }
                other => {
                    self.ahead = other;
                    return list;
                }
            }
        }
    }
}

impl Iterator for LineGames<'_> {
    type Item = Result<RecordedGame, NotationError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_failed {
            let Some(row) = self.ahead.take().or_else(|| self.rows.next()) else {
                return std::mem::take(&mut self.lacks_position)
                    .then(|| Ok(RecordedGame::new(&Position::new(self.rows.spec.game))));
            };
            self.has_failed = row.is_err();
            let read = |row: TableRow| {
                self.read(&row).map_err(|error| {
                    if is_cut_short(&row.line.text) {
                        NotationError(format!("line {} is cut short", row.line.number))
                    } else {
                        error.at(format_args!("line {}", row.line.number))
                    }
                })
            };
            if let Some(game) = row.map_err(Into::into).and_then(read).transpose() {
                return Some(game);
            }
        }
        None
    }
}
