//! A position on one line, in each notation.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::boards;
use super::fields;
use super::move_list::{play_digits, play_words, split_cells};
use crate::game::{Game, NotationError, Position, Result, excerpt, refuse, spaced};

/// How a line spells a position. Parses from and displays as its name in lower case.
///
/// ```
/// use inarow::{Game, Notation};
///
/// let position = Notation::Pons.read(Game::CONNECT4, "445")?;
/// assert_eq!(Notation::Moves.write(&position)?, "3 3 4");
/// assert_eq!(Notation::Fen.write(&position)?, "7/7/7/7/3o3/3xx2 o");
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Notation {
    /// Moves as in the protocol: `3 3 4`, or `b2 a1`
    Moves,
    /// Columns from 1, run together: `4455`
    Pons,
    /// Columns from 0, run together: `3344`
    Digits,
    /// Cells run together: `h8i9`
    Pos,
    /// Rows from the top: `7/7/7/7/3o3/3xx2 o`
    Fen,
    /// A Kaggle ConnectX observation: `{"board": [0, ...], "mark": 1}`
    Kaggle,
    /// A row of the UCI Machine Learning data set: `b,b,x,o,...`
    Uciml,
}

impl FromStr for Notation {
    type Err = NotationError;

    fn from_str(name: &str) -> Result<Self> {
        const KNOWN: &str = "moves, pons, digits, pos, fen, kaggle or uciml";
        let named =
            Self::ALL.iter().copied().find(|notation| notation.to_string().eq_ignore_ascii_case(name));
        named.ok_or_else(|| format!("unknown notation '{}'; expected {KNOWN}", excerpt(name)).into())
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a line of data holds.
pub struct DataLine {
    /// The `id` of a JSON line.
    pub id: Option<Box<RawValue>>,
    pub position: Result<Position>,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] =
        &[Self::Moves, Self::Pons, Self::Digits, Self::Pos, Self::Fen, Self::Kaggle, Self::Uciml];

    /// Reads a position of `game`, as `inarow solve` reads a line. `-` is the empty board.
    pub fn read(self, game: Game, text: &str) -> Result<Position> {
        self.read_line(game, text).position
    }

    /// Whether a position is a string of column digits.
    pub fn is_digits(self) -> bool {
        matches!(self, Self::Pons | Self::Digits)
    }

    pub fn read_line(self, game: Game, line: &str) -> DataLine {
        let text = fields::unwrapped(line);
        if self.is_digits()
            && let Err(error) = fields::check_digits_whole(line, false)
        {
            return DataLine { id: None, position: Err(error) };
        }
        if !text.starts_with('{') {
            return DataLine { id: None, position: self.read_text(game, &text) };
        }
        let read = |json: &str| serde_json::from_str(json).map(|object| (exact_id(json, &object), object));
        // Python prints an observation with single quotes.
        match read(&text).or_else(|error| read(&text.replace('\'', "\"")).map_err(|_| error)) {
            Ok((id, object)) => DataLine { position: self.read_object(game, &object), id },
            Err(error) => {
                let cause = error.to_string().replace("at line 1 column", "at column");
                DataLine { id: None, position: Err(format!("bad JSON: {cause}").into()) }
            }
        }
    }

    fn read_object(self, game: Game, object: &Value) -> Result<Position> {
        check_named_game(game, object["game"].as_str().unwrap_or_default())?;
        match (self, object["position"].as_str()) {
            (Self::Kaggle, Some(text)) => self.read(game, text),
            (Self::Kaggle, _) => boards::kaggle_observation(game, object),
            (_, Some(text)) => self.read_text(game, text),
            (_, None) => refuse!("expected a JSON line to have a string \"position\", or --notation kaggle"),
        }
    }

    fn read_text(self, game: Game, text: &str) -> Result<Position> {
        let start = Position::new(game);
        let text = fields::without_comment(text);
        match self {
            Self::Fen => Position::from_fen(game, &spaced(fields::words(text))),
            Self::Kaggle => boards::numeric_board(game, text, None),
            Self::Uciml => boards::uciml(game, text),
            Self::Pons => play_digits(start, fields::first_word(text)?, 1),
            Self::Digits => play_digits(start, fields::first_word(text)?, 0),
            Self::Moves => play_words(start, move_words(fields::without_labels(text))?),
            Self::Pos => play_words(start, pos_words(text)?),
        }
    }
}

/// Refuses a row that says it is of another game. A bare name such as `gomoku` leaves the size and the rule open.
pub(super) fn check_named_game(game: Game, name: &str) -> Result<()> {
    let Ok(named) = name.parse::<Game>() else { return Ok(()) };
    let is_bare = !name.trim().contains(' ');
    if named != game && !(is_bare && named.has_gravity() == game.has_gravity()) {
        refuse!("the row is of {named}, and not of {game}; it needs --game '{named}'");
    }
    Ok(())
}

/// A number that is too long for 64 bits keeps its digits, which a `Value` would round.
fn exact_id(json: &str, object: &Value) -> Option<Box<RawValue>> {
    #[derive(serde::Deserialize)]
    struct Identified {
        id: Box<RawValue>,
    }
    let id = object.get("id").filter(|id| !id.is_null())?;
    let exact = id.is_f64().then(|| serde_json::from_str::<Identified>(json).ok()).flatten();
    exact.map(|Identified { id }| id).or_else(|| to_raw_value(id).ok())
}

/// Also reads a `position` command, a list in brackets, and moves in a field each.
fn move_words(text: &str) -> Result<impl Iterator<Item = &str>> {
    fields::check_moves_end(text)?;
    let is_preamble =
        |word: &&str| ["position", "startpos", "moves", "-"].iter().any(|w| w.eq_ignore_ascii_case(word));
    Ok(fields::words(text).skip_while(is_preamble))
}

/// Labels may follow the string, unless they could be more of its moves.
fn pos_words(text: &str) -> Result<Vec<&str>> {
    let first = fields::first_word(text)?;
    let mut moves = split_cells(if first == "-" { "" } else { first }).collect::<Vec<_>>();
    let others: Vec<&str> = fields::words(text).skip(1).collect();
    let is_cell = |name: &str| {
        name.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && name.ends_with(|digit: char| digit.is_ascii_digit())
    };
    let are_moves =
        |word: &&str| split_cells(word).all(|name| is_cell(name) || name.eq_ignore_ascii_case("pass"));
    match others.iter().take_while(|word| are_moves(word)).count() {
        0 => {}
        count if moves.len() == 1 => moves.extend(others[..count].iter().flat_map(|word| split_cells(word))),
        1 if others.len() > 1 => {}
        _ => {
            refuse!("unclear whether '{}' is a move; expected the moves run together", excerpt(others[0]));
        }
    }
    Ok(moves)
}
