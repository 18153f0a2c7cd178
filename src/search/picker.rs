//! Moves from the most promising down.

use crate::board::{Choice, Choices};

/// Removes and returns the most promising move, the first of equals. Most nodes need only one or two, so
/// this beats sorting.
pub(super) fn take_best(choices: &mut Choices) -> Option<Choice> {
    let rank = |(index, choice): (usize, &Choice)| i32::from(choice.promise) << 16 | (0xffff - index as i32);
    let best = choices.iter().enumerate().map(rank).max()?;
    Some(choices.swap_remove((0xffff - (best & 0xffff)) as usize))
}
