//! A table's header, and which of its columns may hold the positions.

use crate::game::{Game, Position, excerpt};
use crate::notation::position::Notation;
use crate::notation::setup::read_pasted;

/// Names that mean a position in any notation.
const USUAL: [&str; 9] =
    ["position", "positions", "input", "sequence", "opening", "openings", "fen", "observation", "posstring"];
/// Names that mean one if it is a list of moves.
const OF_MOVES: [&str; 5] = ["moves", "movelist", "movesequence", "movestring", "history"];
/// Names that are as often those of a number.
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
        match self.notation {
            _ if text.trim().is_empty() => None,
            Some(notation) => notation.read(self.game, text).ok(),
            None => read_pasted(self.game, text).ok(),
        }
    }

    pub(super) fn column_name(&self) -> Option<String> {
        self.column.as_deref().filter(|_| self.column_number().is_none()).map(excerpt)
    }

    pub(super) fn column_number(&self) -> Option<usize> {
        self.column.as_ref()?.parse::<usize>().ok()?.checked_sub(1)
    }
}

#[derive(PartialEq)]
pub(super) struct Header {
    pub delimiter: u8,
    pub names: Vec<String>,
    /// The columns in which the position may begin. There is at least one.
    pub candidates: Vec<usize>,
    /// The columns that the position takes: one, or one for each cell.
    pub width: usize,
    /// Whether the line cannot be a bad row instead.
    pub is_certain: bool,
    /// The column that may name each row's game.
    pub game: Option<usize>,
    /// The columns of Black's name, White's and the result.
    pub story: [Option<usize>; 3],
}

impl Header {
    /// The header that these fields are, if they are one.
    pub fn new(spec: &TableSpec, delimiter: u8, names: Vec<String>) -> Option<Self> {
        let named = |known: &[&str]| -> Vec<usize> {
            (0..names.len()).filter(|&index| known.contains(&&*plain(&names[index]))).collect()
        };
        let is_by_cell = matches!(spec.notation, Some(Notation::Kaggle | Notation::Uciml));
        let is_board = is_by_cell || spec.notation == Some(Notation::Fen);
        let usual = named(&[&USUAL[..], if is_board { &["board"] } else { &OF_MOVES }].concat());
        let are_titles = names.iter().all(|name| is_title(name));
        let is_certain = are_titles && !usual.is_empty() && delimiter != b' ';
        let cells = first_cell_column(&names, spec.game.area()).filter(|_| is_by_cell);
        let (candidates, width) = match (&spec.column, spec.column_number(), cells) {
            (_, Some(index), _) => {
                let is_name =
                    names.get(index).is_some_and(|name| is_title(name) && spec.read(name).is_none());
                (Vec::from_iter((is_name && (are_titles || !usual.is_empty())).then_some(index)), 1)
            }
            (Some(name), None, _) => (named(&[&plain(name)]), 1),
            (None, _, Some(first)) => (vec![first], spec.game.area()),
            (None, _, None) if usual.is_empty() => (Vec::from_iter(named(&DOUBTFUL).pop()), 1),
            (None, _, None) => (usual, 1),
        };
        let first = *candidates.first()?;
        // `moves,3,3,4` is a position, and so is `4455,position`.
        let is_header =
            spec.column.is_some() || width > 1 || names.iter().take(first + 2).all(|it| is_title(it));
        // Spaces split a title too, so they need more: `position score`, or `id moves`.
        let is_title_line = delimiter == b' ' && first > 0 && !IDS.contains(&&*plain(&names[0]));
        let [game, story @ ..] = ["game", "black", "white", "result"].map(|name| named(&[name]).pop());
        (is_header && !is_title_line).then_some(Self {
            delimiter,
            names,
            candidates,
            width,
            is_certain,
            game,
            story,
        })
    }

    /// Of these columns, the one that identifies a row: one that is named so, or else the first of the table.
    pub fn id_column(&self, columns: &[usize]) -> Option<usize> {
        let named = IDS.iter().find_map(|id| columns.iter().find(|&&index| plain(&self.names[index]) == *id));
        named.or(columns.first().filter(|&&index| index == 0)).copied()
    }
}

/// Whether a field could name a column.
pub(super) fn is_title(field: &str) -> bool {
    !field.trim_start_matches(['#', '_', '"']).starts_with(|letter: char| !letter.is_alphabetic())
}

/// `Move_List` as `movelist`.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The first of a column for each cell, named `a1`, `a2` and so on, `pos_01`, `pos_02`, or by numbers alone.
fn first_cell_column(names: &[String], area: usize) -> Option<usize> {
    let is_numbered = |name: &String| name.ends_with(char::is_numeric) && !name.contains([' ', '.', '-']);
    let first = names.iter().position(is_numbered)?;
    let cells = names.get(first..first + area)?;
    let is_cell = |(index, name)| is_numbered(name) && !cells[..index].contains(name);
    (area > 3 && cells.iter().enumerate().all(is_cell)).then_some(first)
}
