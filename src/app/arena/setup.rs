//! A position as opening files and suites spell it.

use anyhow::Result;

use crate::game::{Game, Position};
use crate::notation::{list_words, play_digits, play_words};

/// Reads `[position] [startpos | [fen] FEN] [moves | pos | pons] MOVES`, where cells may run together.
pub(crate) fn read_position(game: Game, text: &str) -> Result<Position> {
    let words: Vec<&str> = list_words(text).collect();
    let mut rest = &words[..];
    take(&mut rest, "position");
    let is_fen = take(&mut rest, "fen") || rest.first().is_some_and(|word| word.contains('/'));
    let mut position = Position::new(game);
    if !take(&mut rest, "startpos") && is_fen {
        let end = rest.iter().position(|word| word.eq_ignore_ascii_case("moves")).unwrap_or(rest.len());
        position = Position::from_fen(game, &rest[..end].join(" "))?;
        rest = &rest[end..];
    }
    if take(&mut rest, "pons") {
        return Ok(play_digits(position, &rest.concat(), 1)?);
    }
    let _ = take(&mut rest, "moves") || take(&mut rest, "pos");
    Ok(play_words(position, rest.iter().flat_map(|word| split_cells(word)))?)
}

fn take(words: &mut &[&str], keyword: &str) -> bool {
    let found = words.first().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
    *words = &words[usize::from(found)..];
    found
}

/// `h8i9` is `h8` and `i9`.
fn split_cells(word: &str) -> impl Iterator<Item = &str> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_board() {
        for text in [
            "3 3 4",
            "3,3,\t4",
            "\"3 3 4\";",
            "MOVES 3 3 4",
            "position startpos moves P@d1 P@d2 e",
            "fen startpos moves 3 3 4",
            "pons 445",
            "d1D2e1",
            "pos d1d2e1",
            "7/7/7/7/3o3/3xx2",
            "fen 7/7/7/7/7/3x3 o moves 3 4",
            "7/7/7/7/3p3/3PP2[PPPPPPPPPPPPPPPPPPPpppppppppppppppppppp] b - - 0 2",
        ] {
            assert_eq!(read_position(Game::CONNECT4, text).unwrap().fen(), "7/7/7/7/3o3/3xx2 o", "{text}");
        }
    }

    #[test]
    fn the_base_of_a_number_is_never_guessed() {
        for (text, cause) in [("445", "move 1"), ("3 7", "move 2"), ("pons 405", "'0'"), ("pons 4é", "'é'")]
        {
            let message = read_position(Game::CONNECT4, text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
