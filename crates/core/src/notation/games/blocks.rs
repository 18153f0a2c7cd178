//! Formats in which a game takes several lines.

use std::iter::{from_fn, once};

use crate::game::{Result, refuse};
use crate::notation::move_list::list_words;
use crate::notation::text::{Flaw, Lines, TextLine};

/// More lines than a game on the largest board has, with all that goes with it.
const MOST_LINES: usize = 1000;

/// Whether a line is more than empty fields, a comment or the fence around text copied from a chat.
pub(super) fn has_content(line: &str) -> bool {
    list_words(line).next().is_some_and(|word| !word.starts_with(['#', '`']))
}

/// The items that `next` gives. If it fails itself, the file cannot be read further, and that error is the last item.
pub(super) fn until_fatal<T>(
    mut next: impl FnMut() -> Result<Option<Result<T>>>,
) -> impl Iterator<Item = Result<T>> {
    let mut has_failed = false;
    from_fn(move || {
        (!has_failed)
            .then(&mut next)?
            .inspect_err(|_| has_failed = true)
            .unwrap_or_else(|error| Some(Err(error)))
    })
}

/// The lines with content, in groups. `starts` sees each line once, and says whether it begins a new group.
pub(super) fn blocks(
    mut lines: Lines,
    mut starts: impl FnMut(&str) -> bool,
) -> impl Iterator<Item = Result<Vec<TextLine>>> {
    let mut lines = until_fatal(move || Ok(lines.next().transpose()?.map(Ok)))
        .filter(|line| line.as_ref().map_or(true, |line| has_content(&line.text)))
        .map(move |line| (line.as_ref().is_ok_and(|line| starts(line.text.trim())), line))
        .peekable();
    from_fn(move || {
        let first = lines.next()?;
        let mut block = once(first).chain(from_fn(|| lines.next_if(|(starts, _)| !starts)));
        let kept: Result<Vec<TextLine>, _> = block.by_ref().take(MOST_LINES).map(|(_, line)| line).collect();
        let is_too_long = block.count() > 0;
        Some(kept.and_then(|kept| {
            if is_too_long || kept.iter().any(|line| line.flaw == Some(Flaw::TooLong)) {
                refuse!("the game has over {MOST_LINES} lines, or a line of over 1 MB");
            }
            Ok(kept)
        }))
    })
}
