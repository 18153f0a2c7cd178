//! What the side that has just moved is sure of by only answering: Allis's claimeven, for any height, with
//! ceilings and the odd threat.
//!
//! Call the top row and every second row below it *upper*. With an even number of empty cells we can answer
//! a stone in a lower row by the cell on top of it, and a stone in a playable upper cell by another such cell.
//! That gets us every upper cell that is not playable now; all others are conceded. A threat of ours on a cell
//! that we get is a *ceiling*: the game ends there, so the cells above it count for nobody.
//!
//! A threat in a lower row can be taken as the top of its column. That swaps upper and lower there, and changes the count
//! from odd to even or back. We take all such threats, or all but one.

use super::geometry::Geometry;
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
        let (upper, one) = (L::splat(geometry.upper_rows()), L::Numbers::splat(1));
        // A column is named by its spare bit, which adding to a full column carries into.
        let odd_threats = children.steps.threats & later & !upper;
        let odd_columns = L::splat(geometry.cells()).plus(odd_threats) & L::splat(geometry.spare_row());
        let is_odd = odd_columns.count().plus(L::Numbers::splat((question.empty - 1) as u64)) & one;
        let swapped = odd_columns.without_first().where_any(is_odd, odd_columns);
        let applies = children.present & if question.empty % 2 == 0 { odd_columns.any() } else { Mask::MAX };
        let our_share = later & (upper ^ swapped.minus(swapped.down(geometry.stride - 1)));
        let ceilings = children.steps.threats & our_share;
        let in_play = children.empty & geometry.up_to_first(ceilings);
        let enemy_fours = geometry.fours(L::splat(opponent) | in_play & !our_share);
        Self { applies, our_share, ceilings: ceilings & in_play, in_play, enemy_fours }
    }

    /// The moves that the strategy proves to reach the parent's target.
    #[inline(always)]
    pub fn proves(&self, geometry: &Geometry, children: &Children<L>, question: Question) -> Mask {
        let cannot_lose = self.applies & !self.enemy_fours.any();
        if cannot_lose == 0 || !question.is_attack() {
            return cannot_lose;
        }
        // How soon we win: the opponent can fill every cell in play but each ceiling and the cell under it. Then he
        // must play under a ceiling, and we win on it two plies later.
        let delay = self.in_play.count().minus(self.ceilings.count().up(1));
        let depth = question.depth() as u64;
        let nearly_in_time = cannot_lose & delay.less(L::Numbers::splat(depth));
        if nearly_in_time == 0 {
            return 0;
        }
        // A four of the rest of our share, Allis's aftereven, is two more cells that he cannot fill.
        let afterevens = geometry.fours(children.ours | self.our_share & self.in_play & !self.ceilings);
        nearly_in_time
            & (afterevens.any()
                | self.ceilings.any() & delay.plus(L::Numbers::splat(2)).less(L::Numbers::splat(depth)))
    }
}
