//! What the network has said of recent nodes. A lookahead meets many of those of the one above it, on any thread.
//!
//! An answer is rounded alike whether it was kept or not, so the cache changes only the speed of a search.

use bytemuck::{Pod, Zeroable, cast};

use super::super::node::{Node, Question};
use super::network::Outputs;
use crate::bitboard::{NativeBitboard, mix, mix_wide};
use crate::platform::{CacheLine, line_of};

/// An answer for a wider board would not fit in a line.
pub(super) const MOST_COLUMNS: usize = 18;
/// More would gain little.
pub(in super::super) const MOST_CACHE_LINES: usize = (1 << 20) / size_of::<CacheLine>();
/// What an output of 1 is kept as, and what a zero stands for.
const UNITS: Outputs = [12.0, 8.0, 8.0];
const MIDDLES: Outputs = [0.0, 14.0, 14.0];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Answer {
    columns: [[i8; 3]; MOST_COLUMNS],
    /// It is 0 for a node that needs no search.
    count: u16,
}

#[derive(Clone, Copy)]
pub(in super::super) struct CostCache<'a>(pub &'a [CacheLine]);

impl CostCache<'_> {
    /// What is kept for the node, or else what `judge` gives.
    #[inline(always)]
    pub(super) fn outputs<'a, W: NativeBitboard>(
        self,
        node: &Node<W>,
        question: Question,
        judge: impl FnOnce() -> &'a [Outputs],
    ) -> impl Iterator<Item = Outputs> {
        let key = mix(mix_wide(node.key().to_u128()) ^ question.target as u64);
        let words = line_of(self.0, key).remembered(key, || {
            let outputs = judge();
            let mut answer = Answer { count: outputs.len() as u16, ..Answer::zeroed() };
            for (kept, outputs) in answer.columns.iter_mut().zip(outputs) {
                *kept = [0, 1, 2].map(|kind| ((outputs[kind] - MIDDLES[kind]) * UNITS[kind]) as i8);
            }
            cast(answer)
        });
        let Answer { columns, count } = cast(words);
        let restored =
            |kept: [i8; 3]| [0, 1, 2].map(|kind| f32::from(kept[kind]) / UNITS[kind] + MIDDLES[kind]);
        columns.into_iter().take(count.into()).map(restored)
    }
}
