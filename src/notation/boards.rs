//! Positions given as a list of all their cells.

use serde_json::Value;

use super::fields;
use crate::game::{Cell, Game, Player, Position, excerpt};

/// The symbols for an empty cell, X and O.
type Symbols = [&'static str; 3];

pub(super) const KAGGLE: Symbols = ["0", "1", "2"];
pub(super) const UCIML: Symbols = ["b", "x", "o"];

/// An observation, alone or under `observation`, and perhaps the configuration beside it.
pub(super) fn kaggle_observation(game: Game, object: &Value) -> Result<Position, String> {
    check_configuration(game, object.get("configuration").unwrap_or(object))?;
    let observation = object.get("observation").unwrap_or(object);
    let mark = observation.get("mark").filter(|mark| !mark.is_null());
    let to_move = match mark.map(number).as_deref() {
        None => None,
        Some("1") => Some(Player::X),
        Some("2") => Some(Player::O),
        Some(mark) => return Err(format!("bad mark '{}'; expected 1 or 2", excerpt(mark))),
    };
    let board = observation["board"].as_array().ok_or("expected the observation to have a list \"board\"")?;
    fill(game, game.cells(), board.iter().map(number), KAGGLE, to_move)
}

/// A whole number's digits, also if it was saved as `1.0` or `"1"`.
fn number(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

/// The `board` of an observation alone: row by row from the top.
pub(super) fn kaggle_list(game: Game, text: &str) -> Result<Position, String> {
    fill(game, game.cells(), fields::words(text), KAGGLE, None)
}

fn check_configuration(game: Game, configuration: &Value) -> Result<(), String> {
    let ours = [("columns", game.width()), ("rows", game.height()), ("inarow", game.k())];
    let theirs = ours.map(|(key, default)| configuration.get(key).map_or(default.to_string(), number));
    if theirs == ours.map(|(_, size)| size.to_string()) {
        return Ok(());
    }
    let [width, height, k] = theirs.map(|size| excerpt(&size));
    Err(format!("the observation is of another game; it needs --game 'connect4 {width}x{height} k {k}'"))
}

pub(super) fn by_column(game: Game) -> impl Iterator<Item = Cell> {
    (0..game.width()).flat_map(move |column| (0..game.height()).filter_map(move |row| game.cell(column, row)))
}

/// Column by column from the bottom, then perhaps labels.
pub(super) fn uciml(game: Game, text: &str) -> Result<Position, String> {
    let is_cell = |word: &str| UCIML.iter().any(|symbol| symbol.eq_ignore_ascii_case(word));
    let mut words: Vec<&str> = fields::words(text).collect();
    words.truncate(words.iter().rposition(|word| is_cell(word)).map_or(1, |last| last + 1));
    fill(game, by_column(game), words, UCIML, None)
}

/// Copies of the data set call the cells `a1`, `a2` and so on, or `pos_01`, `pos_02`.
pub(super) fn is_uciml_header(text: &str) -> bool {
    let is_numbered = |word: &str| word.starts_with(char::is_alphabetic) && word.ends_with(char::is_numeric);
    fields::words(text).take(2).filter(|word| is_numbered(word)).count() == 2
}

fn fill(
    game: Game,
    mut cells: impl Iterator<Item = Cell>,
    words: impl IntoIterator<Item = impl AsRef<str>>,
    symbols: Symbols,
    to_move: Option<Player>,
) -> Result<Position, String> {
    let mut stones = Vec::new();
    let mut count = 0;
    for word in words {
        count += 1;
        let Some(kind) = symbols.iter().position(|symbol| symbol.eq_ignore_ascii_case(word.as_ref())) else {
            let [empty, x, o] = symbols;
            return Err(format!(
                "cell {count} is '{}'; expected {empty}, {x} or {o}",
                excerpt(word.as_ref())
            ));
        };
        stones.extend(cells.next().zip([None, Some(Player::X), Some(Player::O)][kind]));
    }
    if count != game.area() {
        return Err(format!("the board has {count} cells; expected {} for {game}", game.area()));
    }
    Position::from_stones(game, stones, to_move).map_err(|error| error.to_string())
}
