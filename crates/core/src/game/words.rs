//! Small helpers for the words that users type.

use serde::de::{DeserializeOwned, IntoDeserializer, value};

/// A word of the user's, shortened and escaped so that an error stays one readable line.
pub fn excerpt(word: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::new();
    for letter in word.chars().take(LONGEST) {
        if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if word.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown
}

/// Reads decimal digits alone (no sign), saturating instead of overflowing.
pub(super) fn decimal(word: &str) -> Option<usize> {
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(usize::MAX))
}

/// The first word, and all that follows it.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The items, with a space between them.
pub fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The items as a choice: `a, b or c`.
pub(crate) fn choices(items: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &words[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// The variant of an enum that serializes as `word`, in any letter case.
pub(super) fn variant<T: DeserializeOwned>(word: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(word.to_ascii_lowercase())).ok()
}
