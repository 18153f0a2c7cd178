//! What spreadsheets and other programs wrap around a position.

use std::borrow::Cow;

use crate::game::{Result, refuse};

const DELIMITERS: [char; 2] = [',', ';'];

pub(super) fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || DELIMITERS.contains(&letter)
}

/// The line without empty fields at its end, and without its quotes if it is one quoted field.
pub(super) fn unwrapped(line: &str) -> Cow<'_, str> {
    let text = line.trim_start().trim_end_matches(is_padding);
    match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.trim().replace("\"\"", "\"").into(),
        _ => text.into(),
    }
}

/// A `#` within a word, or at the start of a line that was not skipped, is no comment.
pub(super) fn without_comment(text: &str) -> &str {
    text.split_once('#')
        .filter(|(before, _)| before.ends_with(char::is_whitespace))
        .map_or(text, |(before, _)| before)
}

/// `#N/A` or `#VALUE!` stands where a position should be, so it must keep its row.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#DIV/0!"];
    words(text).next().is_some_and(|first| ERRORS.contains(&first))
}

/// Refuses digits that are split, as those before the split would be another position. In a line a separator may also
/// end the field, but not in text that is known to be `one_field`.
pub(super) fn check_digits_whole(text: &str, one_field: bool) -> Result<()> {
    let is_digit = |word: &&str| matches!(word.as_bytes(), [b'0'..=b'9']);
    if words(text).take(3).take_while(is_digit).count() == 3 {
        refuse!("the digits stand apart; run them together, as in 4455, or use --notation moves");
    }
    if one_field && text.contains(is_padding) || has_thousands_separator(text) {
        refuse!("the digits have a separator among them; expected them run together and saved as text");
    }
    Ok(())
}

/// Whether the first field is like `"4,455"` or `4 455`.
fn has_thousands_separator(line: &str) -> bool {
    let line = line.trim_start();
    let field = match line.strip_prefix('"') {
        Some(rest) => rest.split('"').next(),
        None => line.split([',', ';', '\t']).next(),
    };
    let mut groups = field.unwrap_or_default().trim_end().split([',', ' ', '\u{a0}', '\u{202f}', '\u{2009}']);
    let is_group = |group: &str, least| {
        (least..=3).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    groups.next().is_some_and(|first| is_group(first, 1))
        && groups.clone().count() > 0
        && groups.all(|group| is_group(group, 3))
}

/// The words of every field, less the quotes around them and the brackets around a list.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim();
    let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    text.split(is_padding).map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.is_empty())
}

/// Taking the next word for an empty field would read a score as a position.
pub fn first_word(text: &str) -> Result<&str> {
    if text.trim_start_matches('"').starts_with(DELIMITERS) {
        refuse!("the first field is empty; expected a position, or '-' for the empty board");
    }
    Ok(words(text).next().unwrap_or_default())
}

/// The first field alone, if it clearly ends there: at a quote, or before a label.
pub(super) fn without_labels(text: &str) -> &str {
    let mut fields = fields(text);
    let (first, next) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let is_quoted = text.starts_with('"') && first.ends_with('"');
    // Some programs quote every field, and then `"3","3"` is a move in each.
    let ends_at_quote = is_quoted && (first.contains(' ') || !next.starts_with('"'));
    if ends_at_quote || first.contains(' ') && is_name(next.trim_matches('"')) { first } else { text }
}

fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter| letter == '\t' || DELIMITERS.contains(&letter)).map(str::trim)
}

/// Whether a word begins with two letters, as no cell does.
pub(super) fn is_name(word: &str) -> bool {
    word.chars().take(2).filter(|letter| letter.is_alphabetic()).count() == 2
        && !["startpos", "pass"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Refuses a list of moves that is split both by spaces and as a table's row is, such as `3 3 4,2`.
pub(super) fn check_moves_end(text: &str) -> Result<()> {
    let mut filled = fields(text).filter(|field| !field.is_empty());
    let is_keyword = |word: &&str| is_name(word) || word.eq_ignore_ascii_case("startpos");
    let is_list = |field: &str| field.split_whitespace().filter(|word| !is_keyword(word)).count() > 1;
    if filled.clone().count() > 1 && filled.any(is_list) {
        refuse!(
            "both spaces and commas, semicolons or tabs split this line, so it is unclear whether all of it is moves or \
                    one field; name that with --column 1 or --column 2, or split the moves in one way"
        );
    }
    Ok(())
}
