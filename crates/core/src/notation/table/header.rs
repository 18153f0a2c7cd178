//! A table's header, and which of its columns holds the positions.

use std::ops::Range;

use crate::game::{Game, Position, excerpt};
use crate::notation::fields::{is_name, words};
use crate::notation::position::Notation;
use crate::notation::setup::read_pasted;

/// Names that mean a position in any notation.
const USUAL: [&str; 9] =
    ["position", "positions", "input", "sequence", "opening", "openings", "fen", "observation", "posstring"];
/// Names that mean one if it is a list of moves.
const OF_MOVES: [&str; 5] = ["moves", "movelist", "movesequence", "movestring", "history"];
/// Names that mean one only if no other does, as they are as often a number.
const DOUBTFUL: [&str; 7] = ["pos", "pons", "digits", "board", "state", "game", "seq"];
const IDS: [&str; 10] = ["id", "gameid", "", "index", "no", "number", "row", "game", "unnamed0", "n"];

/// What the reader of a table is to look for.
pub struct TableSpec {
    pub game: Game,
    /// `None` stands for any notation that can be seen.
    pub notation: Option<Notation>,
    /// The position's column, by its name or by its number from 1.
    pub column: Option<String>,
}

impl TableSpec {
    pub(super) fn read(&self, text: &str) -> Option<Position> {
        let position = match self.notation {
            _ if text.trim().is_empty() => return None,
            Some(notation) => notation.read(self.game, text),
            None => read_pasted(self.game, text),
        };
        position.ok()
    }

    pub(super) fn column_number(&self) -> Option<usize> {
        self.column.as_ref()?.parse::<usize>().ok()?.checked_sub(1)
    }

    fn is_board(&self) -> bool {
        matches!(self.notation, Some(Notation::Fen | Notation::Kaggle | Notation::Uciml))
    }
}

pub(super) struct Header {
    pub delimiter: u8,
    pub names: Vec<String>,
    /// Where the position may be: one column, or one for each cell. The first row of data settles a choice.
    pub candidates: Vec<Range<usize>>,
}

impl Header {
    /// The header that these fields are, if they are one.
    pub fn new(spec: &TableSpec, delimiter: u8, names: Vec<String>) -> Option<Self> {
        let named = |known: &[&str]| -> Vec<usize> {
            (0..names.len()).filter(|&index| known.contains(&&*plain(&names[index]))).collect()
        };
        let chosen = spec.column.as_ref().and_then(|column| {
            names.iter().position(|name| name.to_lowercase() == column.trim().to_lowercase())
        });
        if let Some(cells) = cell_columns(spec, &names).filter(|_| spec.column.is_none()) {
            return Some(Self { delimiter, names, candidates: vec![cells] });
        }
        let mut columns =
            [named(&USUAL), if spec.is_board() { named(&["board"]) } else { named(&OF_MOVES) }].concat();
        columns.sort_unstable();
        if columns.is_empty() {
            columns = named(&DOUBTFUL);
            columns.drain(..columns.len().saturating_sub(1));
        }
        match (chosen.filter(|_| spec.column_number().is_none()), spec.column_number()) {
            (Some(index), _) => columns = vec![index],
            (None, Some(index))
                if names.get(index).is_some_and(|name| is_title(name) && spec.read(name).is_none()) =>
            {
                let is_known = !columns.is_empty() || names.iter().all(|name| is_title(name));
                columns = is_known.then_some(index).into_iter().collect();
            }
            (None, _) if spec.column.is_some() => return None,
            // `moves,3,3,4` is a position, and so is `4455,position`.
            (None, _) if !names.iter().take(columns.first()? + 2).all(|name| is_title(name)) => return None,
            (None, _) => {}
        }
        let candidates: Vec<_> = columns.into_iter().map(|index| index..index + 1).collect();
        (!candidates.is_empty()).then_some(Self { delimiter, names, candidates })
    }

    /// Chooses among the candidates by the first row of data.
    pub fn settle(&mut self, spec: &TableSpec, fields: &[String]) -> Result<(), String> {
        let read = |columns: &Range<usize>| spec.read(&fields.get(columns.clone())?.join(" "));
        // In `game,moves` the second may be the number of moves in the first.
        let length = read(&(0..1)).map_or(0, |first| first.stone_count());
        let is_count =
            |columns: &Range<usize>| length > 2 && fields.get(columns.start) == Some(&length.to_string());
        let is_first_named = [&USUAL[..], &DOUBTFUL].concat().contains(&&*plain(&self.names[0]));
        if spec.column.is_none() && is_first_named && self.candidates.iter().any(is_count) {
            self.candidates[0] = 0..1;
        } else {
            let mut readable: Vec<_> = self
                .candidates
                .iter()
                .filter_map(|columns| Some((columns.clone(), read(columns)?.key())))
                .collect();
            readable.dedup_by_key(|(_, key)| *key);
            match &readable[..] {
                [(columns, _)] => self.candidates[0] = columns.clone(),
                [] if self.candidates.len() == 1 => {}
                _ => {
                    let both = if readable.is_empty() {
                        &self.candidates[..2]
                    } else {
                        &[readable[0].0.clone(), readable[1].0.clone()]
                    };
                    let [one, other] = [0, 1].map(|index| excerpt(&self.names[both[index].start]));
                    return Err(format!(
                        "the positions may be in '{one}' or in '{other}'; choose with --column '{one}' or --column '{other}'"
                    ));
                }
            }
        }
        self.candidates.truncate(1);
        Ok(())
    }

    /// The column that identifies a row: one that is named so, or else the first.
    pub fn id_column(&self) -> Option<usize> {
        let others = || (0..self.names.len()).filter(|index| !self.candidates[0].contains(index));
        let named = IDS.iter().find_map(|id| others().find(|&index| plain(&self.names[index]) == *id));
        named.or(others().next().filter(|&index| index == 0))
    }
}

pub(super) fn names_ids(name: &str) -> bool {
    IDS.contains(&&*plain(name))
}

/// Whether a field could name a column.
pub(super) fn is_title(field: &str) -> bool {
    !field.trim_start_matches(['#', '_', '"']).starts_with(|letter: char| !letter.is_alphabetic())
}

/// Whether a line is words alone, the first of which names positions, such as `position score`.
pub(super) fn is_header_in_words(text: &str) -> bool {
    if !text.starts_with(char::is_alphabetic) {
        return false;
    }
    let mut words = words(text);
    let names_positions = |word: &str| {
        [&USUAL[..], &OF_MOVES, &DOUBTFUL].concat().contains(&&*plain(word))
            || word.eq_ignore_ascii_case("sep=")
    };
    words.next().is_some_and(names_positions) && words.all(is_name)
}

/// `Move_List` as `movelist`.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A column for each cell, named `a1`, `a2` and so on, `pos_01`, `pos_02`, or by numbers alone.
fn cell_columns(spec: &TableSpec, names: &[String]) -> Option<Range<usize>> {
    let is_numbered = |name: &String| name.ends_with(char::is_numeric) && !name.contains([' ', '.', '-']);
    let start = names.iter().position(is_numbered)?;
    let cells = names.get(start..start + spec.game.area())?;
    let are_distinct =
        cells.iter().enumerate().all(|(index, name)| is_numbered(name) && !cells[..index].contains(name));
    let is_by_cell = matches!(spec.notation, Some(Notation::Kaggle | Notation::Uciml));
    (is_by_cell && are_distinct && cells.len() > 3).then_some(start..start + cells.len())
}
