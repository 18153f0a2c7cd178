//! Numbered lists of moves, perhaps below tags: Cute Chess's PGN, PlayOK's records, and what people type.

use std::collections::HashMap;

use super::blocks::blocks;
use super::by_line::new_game;
use super::recorded::{RecordedGame, player_name, read_word};
use super::rule_names::{cute_chess_variants, read_under};
use crate::game::{Game, Position, Result, ensure, excerpt, refuse};
use crate::notation::move_list::list_words;
use crate::notation::setup::{RESULTS, first_move_number, result_named, without_move_number};
use crate::notation::text::{Lines, TextLine};

/// The name, in lower case, and the value of a line such as `[Black "Ann"]`.
pub(super) fn tag(line: &str) -> Option<(String, String)> {
    let (name, value) = line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")?;
    let value = value.replace("\\\"", "\"").replace("\\\\", "\\");
    name.starts_with(char::is_alphabetic).then(|| (name.trim().to_lowercase(), value))
}

fn is_result(word: &str) -> bool {
    RESULTS.iter().any(|(result, _)| *result == word)
}

pub(super) fn pgn_games(lines: Lines, hint: Option<Game>) -> impl Iterator<Item = Result<RecordedGame>> {
    let (mut has_moves, mut is_in_comment) = (false, false);
    let starts_game = move |line: &str| {
        if tag(line).is_some() || new_game(line).is_some() {
            is_in_comment = false;
            return std::mem::take(&mut has_moves);
        }
        let number = first_move_number(line).filter(|_| !is_in_comment);
        let starts = has_moves && number == Some(1) && !line.starts_with("1..");
        has_moves |= number.is_some() || is_result(line);
        is_in_comment = line.rfind(['{', '}']).map_or(is_in_comment, |last| line[last..].starts_with('{'));
        starts
    };
    // A `newgame` line holds for the games after it too, even if it is refused.
    let mut hint = Ok(hint);
    blocks(lines, starts_game).map(move |block| {
        let block = block?;
        if let Some(name) = block.iter().rev().find_map(|line| new_game(line.text.trim())) {
            hint = name.parse().map(Some);
        }
        let read = hint.clone().and_then(|hint| read_pgn(&block, hint));
        read.map_err(|error| error.at(format_args!("line {}", block[0].number)))
    })
}

/// What stands below the tags.
#[derive(Default)]
struct MoveText {
    /// Each with its comment.
    moves: Vec<(String, String)>,
    result: Option<String>,
    /// PlayOK's choices of colour and empty turns. Each takes a seat's turn.
    idle_turns: usize,
    /// The moves before the last choice of colour, or those that Cute Chess took from a book.
    given: usize,
    has_variations: bool,
}

impl MoveText {
    fn read(text: &str) -> Result<Self> {
        /// Swap2 settles the colours by then.
        const LAST_CHOICE: usize = 5;
        let (mut read, mut depth) = (Self::default(), 0_usize);
        for part in text.split_inclusive('}') {
            let (words, comment) = part.split_once('{').unwrap_or((part, "}"));
            let Some(comment) = comment.strip_suffix('}') else {
                refuse!("a comment lacks its closing '}}'")
            };
            for word in list_words(&words.replace('(', " ( ").replace(')', ") ").to_lowercase()) {
                match without_move_number(word).trim_end_matches(['!', '?', '+', '#']) {
                    "(" => (depth, read.has_variations) = (depth + 1, true),
                    _ if depth > 0 => depth -= usize::from(word.ends_with(')')),
                    _ if read.result.is_some() => refuse!("'{}' comes after the result", excerpt(word)),
                    _ if is_result(word) => read.result = Some(word.into()),
                    // PlayOK has an empty turn only after a choice of colour.
                    "--" if read.idle_turns == 0 || read.moves.len() > LAST_CHOICE => {
                        read.moves.push(("pass".into(), String::new()));
                    }
                    "white" | "black" | "swap" | "--" if read.moves.len() <= LAST_CHOICE => {
                        (read.idle_turns, read.given) = (read.idle_turns + 1, read.moves.len());
                    }
                    word if word.is_empty() || word.starts_with('$') => {}
                    word => read.moves.push((word.into(), String::new())),
                }
            }
            match read.moves.last_mut().filter(|_| depth == 0) {
                Some(_) if comment == "book" => read.given = read.moves.len(),
                Some((_, kept)) => *kept += comment.trim(),
                None => {}
            }
        }
        ensure!(depth == 0, "a variation lacks its closing ')'");
        Ok(read)
    }
}

fn read_pgn(lines: &[TextLine], hint: Option<Game>) -> Result<RecordedGame> {
    let lines = || lines.iter().map(|line| line.text.trim());
    let tags: HashMap<String, String> = lines().filter_map(tag).collect();
    let body: Vec<&str> = lines().filter(|line| tag(line).is_none() && new_game(line).is_none()).collect();
    let text = MoveText::read(&body.join("\n"))?;
    let play = |game| {
        let start = tags.get("fen").map_or(Ok(Position::new(game)), |fen| Position::from_fen(game, fen))?;
        RecordedGame::from_moves(start, text.moves.iter().map(|(word, _)| word.as_str()), read_word)
    };

    let name = ["variant", "rule", "rules"].into_iter().find_map(|key| tags.get(key));
    let variant = cute_chess_variants()
        .into_iter()
        .find(|(known, _)| tags.get("variant").is_some_and(|name| name.eq_ignore_ascii_case(known)));
    // PlayOK gives its number for the game, and the board's size.
    let mut recorded = match (variant, name, tags.get("gametype")) {
        (Some((_, game)), ..) => play(game),
        (_, Some(name), _) => read_under(Some(name), None, hint, play),
        (_, _, Some(kind)) => {
            let mut fields = list_words(kind);
            let name = format!("GameType {}", fields.next().unwrap_or_default());
            let side = fields.next().and_then(|side| side.parse().ok());
            read_under(Some(&name), side.zip(side), hint, play)
        }
        _ => play(hint.unwrap_or_default()),
    }?;

    // As in chess, Cute Chess has White move first.
    let is_like_chess = variant.is_some() || recorded.start.game().has_gravity();
    let seats = if is_like_chess { ["white", "black"] } else { ["black", "white"] };
    recorded.names = seats.map(|seat| player_name(tags.get(seat)?));
    recorded.date = tags.get("date").filter(|date| !date.starts_with('?')).cloned();
    let result = text.result.as_ref().or(tags.get("result"));
    recorded.result = result.and_then(|result| result_named(result));
    if text.idle_turns % 2 == 1 {
        recorded.swap_seats();
    }
    recorded.opening_plies = recorded.opening_plies.max(text.given);
    recorded.warnings.extend(text.has_variations.then(|| "the variations are left out".into()));
    recorded.moves.iter_mut().zip(text.moves).for_each(|(each, (_, comment))| each.comment = comment);
    Ok(recorded)
}
