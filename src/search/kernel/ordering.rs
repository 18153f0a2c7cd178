//! Which move to try first: the one with the cheapest proof, by a linear model fitted to the solver's own
//! searches. A better first move is worth more far from the end, so more features are looked at there.

use super::geometry::{Geometry, fours_along};
use super::lanes::{Lanes, Vector};
use super::node::{Children, Node, Question};
use super::weights::WEIGHTS;
use crate::board::Word;

pub(super) const FEATURES: usize = 24;
/// The depths from which the second and the third group of features count.
const MIDDLE: i32 = 9;
const FAR: i32 = 14;

/// Which weights apply: by depth, by whether the mover attacks, and by who gets the last cell.
#[inline(always)]
pub(super) fn class(question: Question) -> usize {
    let band = usize::from(question.depth() >= MIDDLE) + usize::from(question.depth() >= FAR);
    4 * band + 2 * usize::from(question.is_attack()) + (question.empty & 1) as usize
}

/// What each child promises, in the low 32 bits of its lane.
#[inline(always)]
pub(super) fn promises<L: Lanes>(view: &View<L>) -> L::Numbers {
    let (weights, mut sum) = (&WEIGHTS[class(view.question)], L::Numbers::splat(0));
    view.features(
        #[inline(always)]
        |index, values| sum = sum.plus(values.times(weights[index])),
    );
    sum
}

/// All that the features are read from.
pub(super) struct View<'a, L: Lanes> {
    pub geometry: &'a Geometry,
    pub node: &'a Node<L::Word>,
    pub question: Question,
    pub children: &'a Children<L>,
    /// From [`super::follow_up::FollowUp`].
    pub enemy_fours: L,
}

impl<L: Lanes> View<'_, L> {
    /// Calls `feature` with the number and the values of each feature that counts at this depth.
    #[inline(always)]
    pub fn features(&self, mut feature: impl FnMut(usize, L::Numbers)) {
        let Self { geometry, node, question, children, enemy_fours } = *self;
        let Children { moves, playable, threats, replies, ours, empty, .. } = *children;
        let enemy_threats = L::splat(node.enemy_threats);
        // The game ends before a cell right above an enemy threat is reached.
        let live = threats & !enemy_threats.up(1);

        feature(0, replies.count());
        feature(1, (threats & playable).presence());
        feature(2, (live & playable.up(1)).presence());
        feature(3, (live & playable.up(2)).presence());
        feature(4, (live & geometry.up_to_first(threats | enemy_threats)).count());
        feature(5, (moves & L::splat(node.last.up(1))).presence());
        feature(6, (moves & L::splat(node.threats.down(1))).presence());
        feature(7, (moves & L::splat(node.threats.down(2))).presence());
        feature(8, enemy_fours.count());
        feature(9, (moves & L::splat(node.opponent().up(1))).presence());
        if question.depth() < MIDDLE {
            return;
        }

        let (mover, opponent) = (L::splat(node.mover), L::splat(node.opponent()));
        let (room, enemy_room) = (ours | empty, opponent | empty);
        let builds = self.lines_through(moves, room, mover, any_along);
        let spoils = self.lines_through(moves, enemy_room | moves, opponent, any_along);
        feature(10, builds.count());
        feature(11, spoils.count());
        feature(12, enemy_fours.presence());
        feature(13, (live & threats.down(1)).presence());
        feature(14, (moves & mover.up(1)).presence());
        feature(15, self.lines_through(moves.up(1) & empty, enemy_room, opponent, two_along).count());
        if question.depth() < FAR {
            return;
        }

        let (makers, enemy_makers) =
            (self.threat_makers(room, ours) & !threats, self.threat_makers(enemy_room, opponent));
        let enemy_makers = enemy_makers & !enemy_threats;
        feature(16, (makers & playable).count());
        feature(17, (makers & playable.up(1)).count());
        feature(18, (enemy_makers & replies).count());
        feature(19, (enemy_makers & playable.up(1)).count());
        feature(20, geometry.fours(opponent | empty & geometry.up_to_first(threats)).count());
        feature(21, self.lines_through(moves, room, room, any_along).count());
        feature(22, (moves & L::splat(geometry.upper_rows())).presence());
        feature(23, (live & L::splat(geometry.upper_rows())).count());
    }

    /// The first cells of the lines through `cell` that lie within `room` and hold `enough` of `stones`.
    /// Columns are left out: one stone on top stops them.
    #[inline(always)]
    fn lines_through(&self, cell: L, room: L, stones: L, enough: impl Fn(L, u32) -> L) -> L {
        self.geometry.sideways(
            #[inline(always)]
            |step| any_along(cell, step) & fours_along(room, step) & enough(stones, step),
        )
    }

    /// The cells of the lines within `room` that hold two of `stones`: one more there makes a threat.
    #[inline(always)]
    fn threat_makers(&self, room: L, stones: L) -> L {
        self.geometry.sideways(
            #[inline(always)]
            |step| {
                let firsts = fours_along(room, step) & two_along(stones, step);
                let halves = firsts | firsts.up(step);
                halves | halves.up(2 * step)
            },
        )
    }
}

/// The first cell of each line of four, `step` apart, that holds any of `cells`.
#[inline(always)]
fn any_along<L: Lanes>(cells: L, step: u32) -> L {
    let either = cells | cells.down(step);
    either | either.down(2 * step)
}

/// The same, for two or more.
#[inline(always)]
fn two_along<L: Lanes>(cells: L, step: u32) -> L {
    let (either, both) = (cells | cells.down(step), cells & cells.down(step));
    both | both.down(2 * step) | either & either.down(2 * step)
}
