//! What the dialects share in reading a line.

use std::time::Duration;

use crate::game::split_word;
use crate::notation::TextLine;

/// More plies than any game has.
pub(super) const DEEPEST: i64 = 1000;

/// The text of a line, and why it cannot be trusted if it cannot.
pub(super) fn clean(line: TextLine) -> (String, Option<String>) {
    // A caller written in C may send the NUL that ends its strings; any other is damage.
    let text = line.text.trim_matches(|letter: char| letter == '\0' || letter.is_whitespace());
    let has_nul = if text.is_empty() { &line.text } else { text }.contains('\0');
    let flaw = line.flaw.map(|flaw| flaw.to_string());
    let flaw = flaw.or_else(|| has_nul.then(|| "the line holds a NUL byte; expected text".into()));
    (text.replace(['\0', char::REPLACEMENT_CHARACTER], " "), flaw)
}

/// The text before the first word that is `keyword`, and the text after it.
pub(super) fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return Some((text[..text.len() - rest.len()].trim(), after));
        }
        rest = after;
    }
    None
}

/// A decimal number; one too large to hold is as large as can be.
pub(super) fn integer(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(if word.starts_with('-') { i64::MIN } else { i64::MAX }))
}

/// GUIs send negative clocks, and a deadline must not overflow.
pub(super) fn milliseconds(count: i64) -> Duration {
    const THREE_YEARS: i64 = 100_000_000_000;
    Duration::from_millis(count.clamp(0, THREE_YEARS) as u64)
}
