//! A node's moves: whether one reaches the target without a search, and else the order to try them in.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::credits::Credits;
use super::follow_up::FollowUp;
use super::geometry::{Batch, Geometry, MAX_BATCHES};
use super::node::{Children, Node, Question, Steps};
use super::ordering::{self, OrderingView};
use super::stalling::stalls;
use crate::bitboard::Bitboard;
use crate::platform::{LANES, Lanes, Mask, Vector};

/// By slot: the lane, after those of the batches before. The node's moves must fit in `BATCHES`.
pub(super) struct Moves<L, const BATCHES: usize> {
    /// With each batch's [`ordering::ranks`].
    batches: ArrayVec<(Steps<L>, [u16; LANES]), BATCHES>,
    /// A bit for each move not yet refuted.
    pub open: u32,
}

impl<L: Lanes, const BATCHES: usize> Moves<L, BATCHES> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { batches: ArrayVec::new(), open: 0 }
    }

    /// Makes all children at once. Many nodes end here, with a win in three, claimeven or stalling. Otherwise
    /// `consult` sees each batch of children, and may end the node too, or name the lanes that need no search.
    #[inline(always)]
    pub fn fill<const IS_FAR: bool>(
        &mut self,
        geometry: &Geometry,
        node: &Node<L::Bitboard>,
        question: Question,
        hints: [L::Bitboard; 2],
        credits: Option<Credits>,
        mut consult: impl FnMut(&Batch<L>) -> Known,
    ) -> ControlFlow<L::Bitboard> {
        let mut moves = node.safe;
        loop {
            let batch = geometry.next_batch::<L>(&mut moves);
            let children = Children::<L>::new(geometry, node, batch.lanes);
            // It comes first so that its reads overlap the arithmetic.
            let (known, has_more) = (consult(&batch), BATCHES > 1 && moves.any());
            let follow_up = FollowUp::new(geometry, &children, node.opponent(), question);
            let mut proven = children.unanswerable()
                | follow_up.proves(geometry, &children, question)
                | known.reach & children.present;
            // Credits and the root's answer use the move. There it is the leftmost, so that any number of lanes gives the same.
            let is_used = IS_FAR || !node.last.any();
            while !question.is_attack() && (proven == 0 || is_used) {
                let to_the_left = children.present & !proven & proven.wrapping_sub(1);
                match stalls(geometry, &children, to_the_left, node.opponent(), question) {
                    0 => break,
                    lanes => proven |= lanes,
                }
            }
            if proven != 0 {
                return ControlFlow::Break(children.one_move_of(proven));
            }
            let (mut ranks, open) = ([0; LANES], children.present & !known.miss);
            let has_choice = open != 0 && (open & (open - 1) != 0 || has_more || self.open != 0);
            if L::COUNT > 1 && has_choice {
                let (children, enemy_fours) = (&children, follow_up.enemy_fours);
                let credits = match credits {
                    Some(credits) => credits.of(node, &batch, geometry.width as usize),
                    None => L::Numbers::splat(0),
                };
                ranks = ordering::ranks::<L, IS_FAR>(
                    &OrderingView { geometry, node, question, children, enemy_fours },
                    hints,
                    credits,
                );
            }
            self.open |= u32::from(open) << (self.batches.len() * L::COUNT);
            self.batches.push((children.steps, ranks));
            if !has_more {
                break;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    pub fn child(&self, parent: &Node<L::Bitboard>, slot: usize) -> Node<L::Bitboard> {
        self.batches[if BATCHES == 1 { 0 } else { slot / L::COUNT }].0.child(parent, slot % L::COUNT)
    }

    /// Puts a move further back in the order.
    pub fn put_off(&mut self, slot: usize, delay: u16) {
        let rank = &mut self.batches[slot / L::COUNT].1[slot % L::COUNT];
        *rank = rank.saturating_add(delay).min(u16::MAX - 1);
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<usize> {
        if self.open == 0 {
            return None;
        }
        if L::COUNT == 1 {
            self.open = 0;
            return Some(0);
        }
        let mut best = (u16::MAX, 0);
        for (batch, (_, ranks)) in self.batches.iter().enumerate() {
            let (rank, lane) = L::Numbers::least(
                *ranks,
                (self.open >> (batch * L::COUNT)) as Mask & (Mask::MAX >> (LANES - L::COUNT)),
            );
            if batch == 0 || rank < best.0 {
                best = (rank, batch * L::COUNT + lane);
            }
        }
        self.open &= !(1 << best.1);
        Some(best.1)
    }
}

/// Whether a move reaches the target without a search.
#[inline(always)]
pub(super) fn is_proven_at_once<L: Lanes>(
    geometry: &Geometry,
    node: &Node<L::Bitboard>,
    question: Question,
) -> bool {
    // With no move left open, none is ranked.
    let (mut moves, all_miss) = (Moves::<L, MAX_BATCHES>::none(), Known { reach: 0, miss: Mask::MAX });
    moves.fill::<false>(geometry, node, question, [L::Bitboard::EMPTY; 2], None, |_| all_miss).is_break()
}

/// The lanes whose moves are known to reach the target, and to miss it.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub reach: Mask,
    pub miss: Mask,
}

impl Known {
    pub const NOTHING: Self = Self { reach: 0, miss: 0 };
}
