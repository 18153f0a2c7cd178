//! Files with a game on each line: match records, episodes, protocol commands and tables of move lists.

use super::kaggle::Episode;
use super::match_record::{MatchGame, is_cut_short};
use super::recorded::{RecordedGame, player_name};
use crate::game::{Position, Result, split_word};
use crate::notation::setup::{read_pasted, read_steps, result_named};
use crate::notation::table::{TableReader, TableRow};

pub(super) struct LineGames<'a> {
    rows: TableReader<'a>,
    /// A `newgame` line with no position after it is a game too.
    lacks_position: bool,
    has_failed: bool,
}

/// The game that a `newgame` line names.
pub(super) fn new_game(line: &str) -> Option<&str> {
    let (first, rest) = split_word(line);
    first.eq_ignore_ascii_case("newgame").then_some(rest)
}

impl<'a> LineGames<'a> {
    pub fn new(rows: TableReader<'a>) -> Self {
        Self { rows, lacks_position: false, has_failed: false }
    }

    fn read(&mut self, row: &TableRow) -> Result<Option<RecordedGame>> {
        let (text, game) = (row.text()?.trim(), self.rows.spec.game);
        if let Some(name) = new_game(text) {
            // The lines after a game that is refused would be read as another.
            let named = name.parse().inspect_err(|_| self.has_failed = true)?;
            (self.rows.spec.game, self.lacks_position) = (named, true);
            return Ok(None);
        }
        // Text copied from a chat comes between fences.
        if text.starts_with("```") {
            return Ok(None);
        }
        self.lacks_position = false;
        let has_key = |key| text.starts_with('{') && text.contains(key);
        let mut recorded = match self.rows.spec.notation {
            _ if has_key("\"steps\"") => serde_json::from_str::<Episode>(text)?.into_game()?,
            _ if has_key("\"version\"") => MatchGame::read(text)?,
            Some(notation) => RecordedGame::new(&notation.read(game, text)?),
            None => RecordedGame::new(&read_pasted(game, text)?),
        };
        if let Some(Ok((opening, _))) = read_steps(game, text) {
            recorded.set_opening(opening)?;
        }
        // With gravity there is no custom of which colour moves first.
        if let [black, white, result] = &row.story
            && !game.has_gravity()
            && row.story.iter().any(|field| !field.is_empty())
        {
            recorded.names = [player_name(black), player_name(white)];
            recorded.result = result_named(result);
        }
        let warnings = row.warning.map(String::from).into_iter().chain(recorded.warnings).collect();
        Ok(Some(RecordedGame { warnings, ..recorded }))
    }
}

impl Iterator for LineGames<'_> {
    type Item = Result<RecordedGame>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_failed {
            let Some(row) = self.rows.next() else {
                return std::mem::take(&mut self.lacks_position)
                    .then(|| Ok(RecordedGame::new(&Position::new(self.rows.spec.game))));
            };
            self.has_failed = row.is_err();
            let read = |row: TableRow| {
                self.read(&row).map_err(|error| match is_cut_short(&row.line.text) {
                    true => format!("line {} is cut short", row.line.number).into(),
                    false => error.at(format_args!("line {}", row.line.number)),
                })
            };
            if let Some(game) = row.map_err(Into::into).and_then(read).transpose() {
                return Some(game);
            }
        }
        None
    }
}
