//! What the side that has just moved is sure of by only answering: Allis's claimeven, for any height, with
//! ceilings and the odd threat.
//!
//! Call the top row and every second row below it *upper*. With an even number of empty cells we can answer
//! a stone in a lower row by the cell on top of it, and a stone in a playable upper cell by another such cell.
//! That gets us every upper cell that is not playable now; all others are conceded. A threat of ours on a cell
//! that we get is a *ceiling*: the game ends there, so the cells above it count for nobody.
//!
//! With an odd number we need a threat in a lower row. Taken as the top of its column, it swaps upper and
//! lower there and makes the count even.

use super::geometry::{Geometry, fours_along};
use super::node::{Children, Question};
use crate::platform::{Lanes, Mask, Vector};

pub(super) struct FollowUp<L> {
    /// The children in which the strategy can be followed.
    applies: Mask,
    our_share: L,
    ceilings: L,
    /// The empty cells that are not above a ceiling.
    in_play: L,
    /// The fours that the opponent could make of his stones and the cells conceded.
    pub enemy_fours: L,
}

impl<L: Lanes> FollowUp<L> {
    /// `question` is the parent's.
    #[inline(always)]
    pub fn new(
        geometry: &Geometry,
        children: &Children<L>,
        opponent: L::Bitboard,
        question: Question,
    ) -> Self {
        let later = children.empty & !children.playable;
        let (mut applies, mut upper) = (children.present, L::splat(geometry.upper_rows()));
        if question.empty % 2 == 0 {
            let odd_threats = children.steps.threats & later & !upper;
            let chosen = odd_threats ^ odd_threats.without_first();
            // Adding a bit to a full column carries into its spare bit.
            let spare = L::splat(geometry.cells()).plus(chosen) & L::splat(geometry.spare_row());
            upper = upper ^ spare.minus(spare.down(geometry.stride - 1));
            applies &= odd_threats.any();
        }
        let our_share = later & upper;
        let ceilings = children.steps.threats & our_share;
        let in_play = children.empty & geometry.up_to_first(ceilings);
        let enemy_fours = geometry.fours(L::splat(opponent) | in_play & !our_share);
        Self { applies, our_share, ceilings: ceilings & in_play, in_play, enemy_fours }
    }

    /// The moves that the strategy proves to reach the parent's target.
    #[inline(always)]
    pub fn proves(
        &self,
        geometry: &Geometry,
        children: &Children<L>,
        opponent: L::Bitboard,
        question: Question,
    ) -> Mask {
        let cannot_lose = self.applies & !self.enemy_fours.any();
        if !question.is_attack() && question.empty % 2 == 0 {
            // An opponent with no row or diagonal left can only threaten in columns, one at a time, and each is blocked.
            let room = L::splat(opponent) | children.empty;
            let lines = geometry.sideways(
                #[inline(always)]
                |step| fours_along(room, step),
            );
            return cannot_lose | children.present & !lines.any();
        }
        if cannot_lose == 0 || !question.is_attack() {
            return cannot_lose;
        }
        if question.target == 1 {
            return cannot_lose & geometry.fours(children.ours | self.our_share).any();
        }
        // How soon we win: the opponent can fill every cell in play but each ceiling and the cell under it. Then he
        // must play under a ceiling, and we win on it two plies later.
        let delay = self.in_play.count().minus(self.ceilings.count().up(1));
        let in_time = delay.less(L::Numbers::splat((question.depth() - 2) as u64));
        cannot_lose & self.ceilings.any() & in_time
    }
}
