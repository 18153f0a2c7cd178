//! What spreadsheets and other programs wrap around a position.

use std::borrow::Cow;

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

/// Whether the first field is like `"4,455"`, whose first word alone would be another position.
pub(super) fn has_thousands_separator(line: &str) -> bool {
    let field = line.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let groups = field.and_then(|(field, _)| field.split_once(','));
    groups.is_some_and(|(_, rest)| {
        rest.split(',').all(|group| group.len() == 3 && group.parse::<u16>().is_ok())
    })
}

/// The words of every field, less the quotes around them and the brackets around a list.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim();
    let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    text.split(is_padding).map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.is_empty())
}

/// Taking the next word for an empty field would read a score as a position.
pub(crate) fn first_word(text: &str) -> Result<&str, String> {
    if text.trim_start_matches('"').starts_with(DELIMITERS) {
        return Err("the first field is empty; expected a position, or '-' for the empty board".into());
    }
    Ok(words(text).next().unwrap_or_default())
}

/// The first field alone, if it is several words and clearly ends there: at a quote, or before a label.
pub(super) fn without_labels(text: &str) -> &str {
    let mut fields = fields(text);
    let (first, next) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let is_quoted = text.starts_with('"') && first.ends_with('"');
    if first.contains(' ') && (is_quoted || is_name(next.trim_matches('"'))) { first } else { text }
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| letter == '\t' || DELIMITERS.contains(&letter)).map(str::trim)
}

/// Whether the line names columns: the first as positions are called, and none as a move is spelt.
pub(super) fn is_header(text: &str) -> bool {
    let mut words = words(text);
    text.starts_with(char::is_alphabetic) && words.next().is_some_and(names_positions) && words.all(is_name)
}

/// In a header that has the positions after other columns: the number of theirs, from 1.
pub(super) fn later_position_column(text: &str) -> Option<usize> {
    let names = fields(text).map(|field| field.trim_matches('"'));
    let index = names.take_while(|name| name.is_empty() || is_name(name)).position(names_positions)?;
    (index > 0).then_some(index + 1)
}

fn names_positions(word: &str) -> bool {
    const NAMES: &str = "position positions moves sequence input board fen pos pons digits game sep=";
    NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(word))
}

fn is_name(word: &str) -> bool {
    word.chars().take(2).filter(|letter| letter.is_alphabetic()).count() == 2
        && !word.eq_ignore_ascii_case("startpos")
}
