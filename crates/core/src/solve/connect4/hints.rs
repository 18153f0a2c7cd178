//! Killer moves and countermoves: what has worked in one place often works in the places near it.

use super::node::{Node, Question};
use crate::bitboard::NativeBitboard;

/// The cells of the latest moves that reached their targets.
pub(super) struct Hints {
    /// By the number of empty cells.
    killers: [u8; 128],
    /// By side and by the cell played last. The root has none, and takes the place after the last bit.
    countermoves: [[u8; 256]; 2],
}

impl Hints {
    pub const NONE: Self = Self { killers: [0; 128], countermoves: [[0; 256]; 2] };

    /// The killer and the countermove.
    #[inline(always)]
    pub fn of<W: NativeBitboard>(&mut self, node: &Node<W>, question: Question) -> [W; 2] {
        self.places(node, question).map(|cell| W::bit(u32::from(*cell)))
    }

    #[inline(always)]
    pub fn learn<W: NativeBitboard>(&mut self, node: &Node<W>, question: Question, by: W) {
        // A forced move says nothing of other nodes.
        if node.safe.without_first().any() {
            self.places(node, question).into_iter().for_each(|cell| *cell = by.first() as u8);
        }
    }

    #[inline(always)]
    fn places<W: NativeBitboard>(&mut self, node: &Node<W>, question: Question) -> [&mut u8; 2] {
        let empty = question.empty as usize % 128;
        [&mut self.killers[empty], &mut self.countermoves[empty % 2][node.last.first() as usize % 256]]
    }
}
