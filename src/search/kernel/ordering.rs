//! Which move to try first: the one with the cheapest proof, by a linear model fitted to the solver's own
//! searches. A better first move is worth more far from the end, so more features are looked at there.

use super::geometry::{Geometry, fours_along};
use super::lanes::{LANES, Lanes, Vector};
use super::node::{Children, Node, Question, Steps};
use super::weights::WEIGHTS;
use crate::board::Word;

pub(super) const FEATURES: usize = 25;
/// The depths from which the second and the third group of features count.
const MIDDLE: i32 = 9;
const FAR: i32 = 14;

/// Which weights apply: by depth, by whether the mover attacks, and by who gets the last cell.
#[inline(always)]
pub(super) fn class(question: Question) -> usize {
    let band = usize::from(question.depth() >= MIDDLE) + usize::from(question.depth() >= FAR);
    4 * band + 2 * usize::from(question.is_attack()) + (question.empty & 1) as usize
}

/// Each child's place in the order: lower is earlier, and always under `u16::MAX`.
#[inline(always)]
pub(super) fn ranks<L: Lanes>(view: &View<L>) -> [u16; LANES] {
    let (weights, mut rank) = (&WEIGHTS[class(view.question)], L::Numbers::splat(0x4000));
    view.features(
        #[inline(always)]
        |index, values| rank = rank.minus(values.times(weights[index])),
    );
    (rank & L::Numbers::splat(0x7fff)).shorts()
}

/// All that the features are read from.
pub(super) struct View<'a, L: Lanes> {
    pub geometry: &'a Geometry,
    pub node: &'a Node<L::Word>,
    pub question: Question,
    pub batch: usize,
    pub children: &'a Children<L>,
    /// From [`super::follow_up::FollowUp`].
    pub enemy_fours: L,
}

impl<L: Lanes> View<'_, L> {
    /// Calls `feature` with the number and the values of each feature that counts at this depth.
    #[inline(always)]
    pub fn features(&self, mut feature: impl FnMut(usize, L::Numbers)) {
        let Self { geometry, node, question, batch, children, enemy_fours } = *self;
        let Children { ours, empty, playable, steps: Steps { moves, threats, replies, .. }, .. } = *children;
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
        feature(10, L::Numbers::from_halves(&geometry.centrality[batch]));
        if question.depth() < MIDDLE {
            return;
        }

        let (mover, opponent) = (L::splat(node.mover), L::splat(node.opponent()));
        let (room, enemy_room) = (ours | empty, opponent | empty);
        let builds = self.lines_through::<1>(moves, room, mover);
        let spoils = self.lines_through::<1>(moves, enemy_room | moves, opponent);
        feature(11, builds.count());
        feature(12, spoils.count());
        feature(13, enemy_fours.presence());
        feature(14, (live & threats.down(1)).presence());
        feature(15, (moves & mover.up(1)).presence());
        feature(16, self.lines_through::<2>(moves.up(1) & empty, enemy_room, opponent).count());
        if question.depth() < FAR {
            return;
        }

        let (makers, enemy_makers) =
            (self.threat_makers(room, ours) & !threats, self.threat_makers(enemy_room, opponent));
        let enemy_makers = enemy_makers & !enemy_threats;
        feature(17, (makers & playable).count());
        feature(18, (makers & playable.up(1)).count());
        feature(19, (enemy_makers & replies).count());
        feature(20, (enemy_makers & playable.up(1)).count());
        feature(21, geometry.fours(opponent | empty & geometry.up_to_first(threats)).count());
        feature(22, self.lines_through::<1>(moves, room, room).count());
        feature(23, (moves & L::splat(geometry.upper_rows())).presence());
        feature(24, (live & L::splat(geometry.upper_rows())).count());
    }

    /// The first cells of the lines through `cell` that lie within `room` and hold `LEAST` (1 or 2) of `stones`.
    /// Columns are left out: one stone on top stops them.
    #[inline(always)]
    fn lines_through<const LEAST: usize>(&self, cell: L, room: L, stones: L) -> L {
        self.geometry.sideways(
            #[inline(always)]
            |step| {
                let held = if LEAST == 1 { any_along(stones, step) } else { two_along(stones, step) };
                any_along(cell, step) & fours_along(room, step) & held
            },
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
