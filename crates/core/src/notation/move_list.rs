//! Positions given as the moves that led to them.

use crate::game::{Move, MoveError, Position, Result, ensure, excerpt, refuse};

/// The words of a list, however it was separated.
pub fn list_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter))
        .filter(|word| !word.is_empty())
}

/// Plays moves spelt as in the protocol.
pub fn play_words<'a>(start: Position, words: impl IntoIterator<Item = &'a str>) -> Result<Position> {
    play(start, words, |position, word| Ok(position.parse_move(word)?))
}

/// Plays columns run together, a digit each; `first` names the leftmost. A lone `-` is no move at all.
pub(crate) fn play_digits(start: Position, digits: &str, first: usize) -> Result<Position> {
    let game = start.game();
    let last = (first + game.width() - 1).min(9);
    let digits = if digits == "-" { "" } else { digits };
    play(start, digits.split_inclusive(|_| true), |position, word| {
        ensure!(game.has_gravity(), "digits name columns, which needs a game with gravity");
        let digit = usize::from(word.as_bytes()[0].wrapping_sub(b'0'));
        if !(first..=last).contains(&digit) {
            refuse!("'{}' is not a column; expected a digit in {first}..{last}", excerpt(word));
        }
        // A full column is named as the user counts it.
        position.drop_in(digit - first).map_err(|_| MoveError::FullColumn(digit).into())
    })
}

fn play<'a>(
    mut position: Position,
    words: impl IntoIterator<Item = &'a str>,
    read: impl Fn(&Position, &str) -> Result<Move>,
) -> Result<Position> {
    for (word, number) in words.into_iter().zip(1..) {
        if position.outcome().is_some() && !position.can_pass() {
            refuse!("move {number}: '{}' comes after the end: the game is already over", excerpt(word));
        }
        position.push(read(&position, word).map_err(|error| error.at(format_args!("move {number}")))?)?;
    }
    Ok(position)
}

/// `h8i9` is `h8` and `i9`, and `h8passi9` has a pass between them. A word that begins with a digit stays whole.
pub fn split_cells(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let seam = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
        let end = match rest.as_bytes().windows(2).position(seam) {
            _ if rest.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass")) => 4,
            Some(last) if !word.starts_with(|letter: char| letter.is_ascii_digit()) => last + 1,
            _ => rest.len(),
        };
        let cell;
        (cell, rest) = rest.split_at(end);
        (!cell.is_empty()).then_some(cell)
    })
}
