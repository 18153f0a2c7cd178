//! Positions given as the moves that led to them.

use super::error::NotationError;
use crate::game::{Move, MoveError, Position, excerpt};

/// Why a list of moves was refused, and at which move, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number}: {cause}")]
pub struct MoveListError {
    number: usize,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("'{0}' comes after the end: the game is already over")]
    AfterTheEnd(String),
    #[error("'{0}' is not a column; expected a digit in {1}..{2}")]
    Digit(String, usize, usize),
    #[error("digits name columns, which needs a game with gravity")]
    NoGravity,
}

/// The words of a list, however it was separated.
pub fn list_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter))
        .filter(|word| !word.is_empty())
}

/// Plays moves spelt as in the protocol.
pub fn play_words<'a>(
    start: Position,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<Position, MoveListError> {
    play(start, words, |position, word| Ok(position.parse_move(word)?))
}

/// Plays columns run together, a digit each; `first` names the leftmost. A lone `-` is no move at all.
pub(crate) fn play_digits(start: Position, digits: &str, first: usize) -> Result<Position, MoveListError> {
    let game = start.game();
    let last = (first + game.width() - 1).min(9);
    let digits = if digits == "-" { "" } else { digits };
    play(start, digits.split_inclusive(|_| true), |position, word| {
        if !game.has_gravity() {
            return Err(Cause::NoGravity);
        }
        let digit = usize::from(word.as_bytes()[0].wrapping_sub(b'0'));
        if !(first..=last).contains(&digit) {
            return Err(Cause::Digit(excerpt(word), first, last));
        }
        // A full column is named as the user counts it.
        position.drop_in(digit - first).map_err(|_| MoveError::FullColumn(digit).into())
    })
}

fn play<'a>(
    mut position: Position,
    words: impl IntoIterator<Item = &'a str>,
    read: impl Fn(&Position, &str) -> Result<Move, Cause>,
) -> Result<Position, MoveListError> {
    for (word, number) in words.into_iter().zip(1..) {
        let played = match position.outcome() {
            Some(_) => Err(Cause::AfterTheEnd(excerpt(word))),
            None => read(&position, word),
        };
        played
            .and_then(|played| Ok(position.push(played)?))
            .map_err(|cause| MoveListError { number, cause })?;
    }
    Ok(position)
}

impl From<MoveListError> for NotationError {
    fn from(cause: MoveListError) -> Self {
        Self(cause.to_string())
    }
}

/// `h8i9` is `h8` and `i9`. A word that begins with a digit stays whole.
pub fn split_cells(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let seam = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
        let end = match rest.as_bytes().windows(2).position(seam) {
            Some(last) if !word.starts_with(|letter: char| letter.is_ascii_digit()) => last + 1,
            _ => rest.len(),
        };
        let cell;
        (cell, rest) = rest.split_at(end);
        (!cell.is_empty()).then_some(cell)
    })
}
