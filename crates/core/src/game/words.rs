//! Small helpers for the words that users type.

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
