//! How threads share one question, by ABDADA. Each searches the whole tree, but defers a move that another is
//! searching, and leaves a subtree as soon as the table settles a node above it.

use super::transposition::Slots;
use crate::bitboard::{NativeBitboard, mix_wide};
use crate::framework::Visit;
use crate::platform::Vector;

/// Shallower nodes finish too soon to be worth sharing.
pub(super) const SHARED_DEPTH: i32 = 21;

/// Work on a second move is wasted if the first ends the node. So the threads try this many moves together at an
/// expected cut node, such as the root. Its first move leads to an expected all node, where they part at once. After its
/// second they try one move together, and after any later one this many again.
pub(super) const MOST_TOGETHER: u32 = 2;

/// A node's name in the ABDADA table.
pub(super) fn hash_of(key: impl NativeBitboard) -> u64 {
    mix_wide(key.to_u128())
}

/// The shared nodes that one thread is in, from the root down.
#[derive(Default)]
pub(crate) struct SharedPath<'a> {
    steps: Vec<PathEntry<'a>>,
    /// Set while unwinding: the length of the path above a node that another thread settled, and its answer.
    settled: Option<(usize, bool)>,
}

struct PathEntry<'a> {
    slots: Slots<'a>,
    target: i32,
    together: u32,
    _visit: Visit<'a>,
}

impl<'a> SharedPath<'a> {
    pub fn enter(&mut self, slots: Slots<'a>, target: i32, together: u32, visit: Visit<'a>) {
        self.steps.push(PathEntry { slots, target, together, _visit: visit });
    }

    /// How many moves of the last node the threads try together, before they part.
    pub fn moves_together(&self) -> u32 {
        self.steps.last().map_or(MOST_TOGETHER, |step| step.together)
    }

    /// Leaves the last node. Returns its answer if that is what the thread is unwinding to.
    pub fn leave(&mut self) -> Option<bool> {
        self.steps.pop()?;
        self.settled.take_if(|(length, _)| *length == self.steps.len()).map(|(_, answer)| answer)
    }

    /// Whether the thread should unwind, as another has settled a node on the path.
    #[inline(always)]
    pub fn is_overtaken<V: Vector>(&mut self) -> bool {
        for (length, step) in self.steps.iter().enumerate() {
            if let Some(answer) = step.slots.answer::<V>(step.target) {
                self.settled = Some((length, answer));
                return true;
            }
        }
        false
    }
}
