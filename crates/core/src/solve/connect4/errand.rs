//! What the search of a node is told by its parent, and by its own earlier tries.

use super::cost::Outlook;
use super::node::Question;
use crate::bitboard::NativeBitboard;

/// Nearer the deadline the network chooses no better than the linear ordering.
const PLANNED_DEPTH: i32 = 25;
/// The least cost for which a lookahead pays.
const DEAR: f32 = 5.3;
/// A move that had this chance and took so many nodes to fail has shown the lookahead something new.
const SURPRISE: (f32, u64) = (0.35, 700);

#[derive(Clone, Copy)]
pub(super) struct Errand<W> {
    /// Of the move that led here, if the node before had a plan.
    pub outlook: Option<Outlook>,
    /// The moves that have been searched, and fail.
    pub refuted: W,
}

impl<W: NativeBitboard> Errand<W> {
    pub const ROOT: Self = Self::new(Some(Outlook { chance: 0.5, success: 99.0, failure: 99.0 }));

    pub const fn new(outlook: Option<Outlook>) -> Self {
        Self { outlook, refuted: W::EMPTY }
    }

    pub fn resized<To: NativeBitboard>(self) -> Errand<To> {
        Errand { outlook: self.outlook, refuted: To::from_u128(self.refuted.to_u128()) }
    }

    /// Whether the moves should be ordered by a lookahead.
    #[inline(always)]
    pub fn is_worth_a_plan(&self, question: Question) -> bool {
        question.depth() >= PLANNED_DEPTH && self.outlook.is_some_and(|outlook| outlook.cost() >= DEAR)
    }

    /// Whether the parent should plan anew, now that the move has failed after so many `nodes`.
    #[inline(always)]
    pub fn upsets_the_plan(&self, nodes: u64, moves_left: usize) -> bool {
        self.outlook
            .is_some_and(|outlook| outlook.chance > SURPRISE.0 && nodes > SURPRISE.1 && moves_left > 1)
    }
}
