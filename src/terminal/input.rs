//! Moves as a person types them.

use inarow_core::game::{Cell, Game, Move, MoveError, Position, excerpt};

/// How to type a move of this game.
pub(super) fn move_form(game: Game) -> String {
    if game.has_gravity() {
        return format!("a column from 1 to {}", game.width());
    }
    // Off the diagonal, so that the example shows which number is which.
    let (column, row) = (game.width() / 2, (game.height() / 2).saturating_sub(1));
    let (letter, row) = (Cell::file_letter(column), row + 1);
    format!("a cell such as {letter}{row}, or its row and column, such as {row} {}", column + 1)
}

/// A coordinate as typed, counted from 1.
#[derive(Clone, Copy)]
enum Token {
    Letter(i64),
    Number(i64),
}

fn parts(text: &str) -> Option<Vec<Token>> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;()".contains(letter);
    let mut rest = text.trim_matches(is_separator);
    let mut parts = Vec::new();
    while let Some(first) = rest.bytes().next() {
        let sign = usize::from(first == b'-');
        let digits = rest.bytes().skip(sign).take_while(u8::is_ascii_digit).count();
        let (part, length) = match digits {
            0 if first.is_ascii_alphabetic() => {
                (Token::Letter((first.to_ascii_lowercase() - b'a' + 1).into()), 1)
            }
            0 => return None,
            _ => (Token::Number(rest[..sign + digits].parse().unwrap_or(i64::MAX)), sign + digits),
        };
        parts.push(part);
        rest = rest[length..].trim_start_matches(is_separator);
    }
    Some(parts)
}

/// The error is a sentence for the person.
pub(super) fn read_move(position: &Position, text: &str) -> Result<Move, String> {
    use Token::{Letter, Number};
    let (game, typed) = (position.game(), excerpt(text));
    let from_zero = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
    let (width, height) = (game.width(), game.height());
    let attempt = match (game.has_gravity(), &parts(text).unwrap_or_default()[..]) {
        (true, &[Number(column)]) => from_zero(column)
            .filter(|&column| column < width)
            .map(|column| position.drop_in(column))
            .ok_or_else(|| format!("Column {typed} is off the board. The columns are 1 to {width}."))?,
        (false, &[Letter(column), Number(row)] | &[Number(row), Letter(column) | Number(column)]) => {
            let cell = from_zero(column).zip(from_zero(row)).and_then(|(column, row)| game.cell(column, row));
            let last = Cell::file_letter(width - 1);
            position.place_on(cell.ok_or_else(|| {
                format!(
                    "'{typed}' is off the board. The rows are 1 to {height}, and the columns a to {last}."
                )
            })?)
        }
        _ => return Err(format!("'{typed}' is not a move. Type {}, or help.", move_form(game))),
    };
    let played = attempt.map_err(|error| match error {
        MoveError::FullColumn(column) => format!("Column {} is full.", column + 1),
        MoveError::Occupied(cell) => format!("Cell {cell} is occupied."),
        error => format!("That cannot be played: {error}."),
    })?;
    match position.foul(played.cell()) {
        Some(foul) => Err(format!("Cell {} is forbidden to X: {foul}.", played.cell())),
        None => Ok(played),
    }
}
