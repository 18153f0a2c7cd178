//! Positions given as a list of all their cells.

use serde_json::Value;

use super::fields;
use crate::game::{Cell, Game, Player, Position, Result, Rule, excerpt, refuse};

/// The symbols for an empty cell, X and O.
type Symbols = [&'static str; 3];

pub(super) const KAGGLE: Symbols = ["0", "1", "2"];
pub(super) const UCIML: Symbols = ["b", "x", "o"];

/// An observation, alone or under `observation`, and perhaps the configuration beside it.
pub(super) fn kaggle_observation(game: Game, object: &Value) -> Result<Position> {
    check_configuration(game, object.get("configuration").unwrap_or(object))?;
    let observation = object.get("observation").unwrap_or(object);
    let mark = observation.get("mark").filter(|mark| !mark.is_null());
    let to_move = match mark.map(number).as_deref() {
        None => None,
        Some("1") => Some(Player::X),
        Some("2") => Some(Player::O),
        Some(mark) => refuse!("bad mark '{}'; expected 1 or 2", excerpt(mark)),
    };
    let board = observation.get("board").filter(|board| board.is_array());
    let board = board.ok_or("expected the observation to have a list \"board\"")?;
    numeric_board(game, &board.to_string(), to_move)
}

/// A whole number's digits, also if it was saved as `1.0` or `"1"`.
fn number(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

/// A list of numbers, flat or by rows, from the top left.
pub(super) fn numeric_board(game: Game, text: &str, to_move: Option<Player>) -> Result<Position> {
    const BRACKETS: [char; 4] = ['[', ']', '(', ')'];
    let rows = text.split(BRACKETS).map(|row| fields::words(row).collect::<Vec<_>>());
    let rows: Vec<Vec<&str>> = rows.filter(|row| !row.is_empty()).collect();
    if let Some(row) = rows.iter().find(|row| rows.len() > 1 && row.len() != game.width()) {
        let (count, length, width, height) = (rows.len(), row.len(), game.width(), game.height());
        refuse!(
            "the board has {count} lists, one of {length} cells; expected {height} rows of {width}, the top first"
        );
    }
    let parse = |(word, number): (&&str, usize)| word.parse().map_err(|_| bad_cell(number, word));
    let numbers = rows.iter().flatten().zip(1..).map(parse).collect::<Result<Vec<f64>, _>>()?;
    Position::from_numbers(game, &numbers, to_move)
}

impl Position {
    /// Reads a board as arrays have it: row by row from the top left, with 0 for an empty cell, 1 for X, and 2 or -1
    /// for O. Unless `to_move` says, X moves at equal counts, else the side with fewer stones.
    pub fn from_numbers(game: Game, numbers: &[f64], to_move: Option<Player>) -> Result<Self> {
        if let Some(index) = numbers.iter().position(|number| ![0.0, 1.0, 2.0, -1.0].contains(number)) {
            return Err(bad_cell(index + 1, &numbers[index].to_string()).into());
        }
        if numbers.contains(&2.0) && numbers.contains(&-1.0) {
            refuse!("the board has both 2 and -1; expected 0 for an empty cell, and only one of those for O");
        }
        let side =
            |&number: &f64| (number != 0.0).then_some(if number == 1.0 { Player::X } else { Player::O });
        let stones: Vec<Option<Player>> = numbers.iter().map(side).collect();
        // Many programs write 1 for the side to move. That keeps the value under every rule but Renju's.
        let [x, o] =
            [Player::X, Player::O].map(|side| stones.iter().filter(|&&stone| stone == Some(side)).count());
        let may_be_movers_view = to_move.is_none_or(|side| side == Player::O && numbers.contains(&-1.0));
        if game.rule() == Rule::Renju && o > x && may_be_movers_view {
            refuse!(
                "White has more stones than Black, as if 1 stood for the side to move. In Renju 1 must be Black: \
                    exchange the two numbers, or name x as the side to move (to_move, or mark 1) if it is Black's"
            );
        }
        fill(game, game.cells(), &stones, to_move)
    }
}

fn bad_cell(number: usize, word: &str) -> String {
    format!("cell {number} is '{}'; expected 0, 1 for X, and 2 or -1 for O", excerpt(word))
}

fn check_configuration(game: Game, configuration: &Value) -> Result<()> {
    let ours = [("columns", game.width()), ("rows", game.height()), ("inarow", game.k())];
    let theirs = ours.map(|(key, default)| configuration.get(key).map_or(default.to_string(), number));
    if theirs == ours.map(|(_, size)| size.to_string()) {
        return Ok(());
    }
    let [width, height, k] = theirs.map(|size| excerpt(&size));
    refuse!("the observation is of another game; it needs --game 'connect4 {width}x{height} k {k}'")
}

pub(super) fn by_column(game: Game) -> impl Iterator<Item = Cell> {
    (0..game.width()).flat_map(move |column| (0..game.height()).filter_map(move |row| game.cell(column, row)))
}

/// Column by column from the bottom, then perhaps labels.
pub(super) fn uciml(game: Game, text: &str) -> Result<Position> {
    let is_cell = |word: &str| UCIML.iter().any(|symbol| symbol.eq_ignore_ascii_case(word));
    let mut words: Vec<&str> = fields::words(text).collect();
    words.truncate(words.iter().rposition(|word| is_cell(word)).map_or(1, |last| last + 1));
    let stone = |(word, number): (&&str, usize)| {
        let kind = UCIML.iter().position(|symbol| symbol.eq_ignore_ascii_case(word));
        let kind = kind.ok_or_else(|| format!("cell {number} is '{}'; expected b, x or o", excerpt(word)))?;
        Ok([None, Some(Player::X), Some(Player::O)][kind])
    };
    fill(game, by_column(game), &words.iter().zip(1..).map(stone).collect::<Result<Vec<_>>>()?, None)
}

fn fill(
    game: Game,
    cells: impl Iterator<Item = Cell>,
    stones: &[Option<Player>],
    to_move: Option<Player>,
) -> Result<Position> {
    if stones.len() != game.area() {
        refuse!("the board has {} cells; expected {} for {game}", stones.len(), game.area());
    }
    let stones = cells.zip(stones).filter_map(|(cell, &stone)| Some((cell, stone?)));
    Position::with_side_to_move(game, stones, to_move)
}
