//! A position as people type it, in whatever notation can be seen: in opening files, suites and pasted text.

use super::fields;
use super::move_list::{list_words, play_digits, play_words, split_cells};
use super::position::Notation;
use crate::game::{
    Game, Move, NotationError, Opening, OpeningRule, Outcome, Player, Position, Result, excerpt, refuse,
    split_word,
};

/// Reads `[position] [startpos | [fen] FEN] [moves | pos | pons] MOVES`, where cells may run together.
pub fn read_setup(game: Game, text: &str) -> Result<Position> {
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
        return play_digits(position, &rest.concat(), 1);
    }
    let _ = take(&mut rest, "moves") || take(&mut rest, "pos");
    play_words(position, rest.iter().flat_map(|word| split_cells(word)))
}

fn take(words: &mut &[&str], keyword: &str) -> bool {
    let found = words.first().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
    *words = &words[usize::from(found)..];
    found
}

/// As [`read_setup`], for a line of an opening file. It may also be offsets from the centre, or a numbered list.
pub fn read_opening(game: Game, text: &str) -> Result<Position> {
    if let Some(position) = read_offsets(game, text) {
        return position;
    }
    match first_move_number(text) {
        Some(1) => return play_words(Position::new(game), numbered_moves(text)),
        Some(number) => refuse!("the list begins at move {number}; expected it whole, on one line"),
        None => {}
    }
    let text = fields::unwrapped(text);
    let text = fields::without_labels(&text);
    if !text.contains('/') {
        fields::check_moves_end(text)?;
    }
    read_setup(game, text)
}

/// As [`read_opening`], for pasted text, which may also be spelt as a line of `inarow solve`.
pub fn read_pasted(game: Game, text: &str) -> Result<Position> {
    if let Some(read) = read_steps(game, text) {
        return Ok(read?.1);
    }
    let first = list_words(text).next().unwrap_or_default();
    if game.has_gravity()
        && first.bytes().take(3).filter(u8::is_ascii_digit).count() == 3
        && !first.contains(['.', '/'])
    {
        let digits = excerpt(first);
        refuse!(
            "'{digits}' may count its columns from 0 or from 1; choose the notation, or write 'pons {digits}' for 1"
        );
    }
    if split_cells(first).count() > 1 && !first.contains(['/', '"', '{']) {
        return Notation::Pos.read(game, text);
    }
    let position = Notation::Moves.read(game, text).or_else(|_| read_opening(game, text));
    if position.is_err()
        && game.has_gravity()
        && text.contains('-')
        && read_offsets(Game::GOMOKU, text).is_some()
    {
        refuse!(
            "these seem to be offsets from the centre, not moves of {game}; name the game, such as 'gomoku 20x20'"
        );
    }
    position
}

/// Reads `[position opening] RULE STEPS [moves MOVES]`. `None` unless the text begins with an opening rule.
pub(super) fn read_steps(game: Game, text: &str) -> Option<Result<(Opening, Position)>> {
    let text = text.trim_start().trim_start_matches("position opening ");
    split_word(text).0.parse::<OpeningRule>().ok()?;
    let (steps, moves) = text.split_once(" moves ").unwrap_or((text, ""));
    Some(Opening::read(game, steps).and_then(|opening| {
        let position = play_words(opening.position().clone(), list_words(moves))?;
        Ok((opening, position))
    }))
}

/// Pairs of `x,y` from the centre, as Gomocup ships its openings. `None` unless the text is such pairs.
///
/// The cells are those of the Gomocup protocol, so that a brain sees the points that its own manager would send.
fn read_offsets(game: Game, text: &str) -> Option<Result<Position>> {
    let numbers = list_words(text).map(|word| word.parse().ok()).collect::<Option<Vec<i32>>>()?;
    let (pairs @ [_, ..], []) = numbers.as_chunks::<2>() else { return None };
    let play = |position: Position, (&[x, y], number): (&[i32; 2], usize)| {
        let from_centre = |side: usize, offset: i32| (side / 2).checked_add_signed(offset as isize);
        let cell = from_centre(game.width(), x).zip(from_centre(game.height(), y));
        let Some(cell) = cell.and_then(|(column, row)| game.cell(column, row)) else {
            refuse!(
                "move {number}: the offset {x},{y} from the centre is off the board of {game}; name the right size"
            );
        };
        position
            .play(Move::new(game, cell))
            .map_err(|cause| NotationError::from(cause).at(format_args!("move {number}")))
    };
    (!game.has_gravity()).then(|| pairs.iter().zip(1..).try_fold(Position::new(game), play))
}

/// The number that begins a list such as `1. h8 h9 2. i9` or `12) g7`.
pub(super) fn first_move_number(text: &str) -> Option<u32> {
    let (number, rest) = text.trim_start().split_once(['.', ')'])?;
    number.parse().ok().filter(|_| !rest.starts_with(|letter: char| letter.is_ascii_digit()))
}

/// `h8` of `1.h8`. Nothing is left of a number alone.
pub(super) fn without_move_number(word: &str) -> &str {
    first_move_number(word).and(word.rsplit(['.', ')']).next()).unwrap_or(word)
}

/// The results that may end a numbered list, by the seats in the order of play.
pub(super) const RESULTS: [(&str, Option<Outcome>); 7] = [
    ("1-0", Some(Outcome::Win(Player::X))),
    ("1:0", Some(Outcome::Win(Player::X))),
    ("0-1", Some(Outcome::Win(Player::O))),
    ("0:1", Some(Outcome::Win(Player::O))),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("0.5-0.5", Some(Outcome::Draw)),
    ("*", None),
];

pub(super) fn result_named(word: &str) -> Option<Outcome> {
    RESULTS.into_iter().find(|&(known, _)| known == word)?.1
}

/// The moves of a numbered list, less the numbers and the result.
fn numbered_moves(text: &str) -> impl Iterator<Item = &str> {
    let words = list_words(text).filter(|word| RESULTS.iter().all(|(result, _)| result != word));
    words.map(without_move_number).filter(|word| !word.is_empty())
}
