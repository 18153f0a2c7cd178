//! Move ordering: first the move with the cheapest proof, by a linear model fitted to the solver's own
//! searches. A better first move is worth more far from the end, so more features are looked at there.

use super::deep_ordering::{DEEP, deep_class, deep_features};
use super::deep_weights::DEEP_WEIGHTS;
use super::geometry::{Geometry, any_along, fours_along, two_along};
use super::node::{Children, Node, Question, Steps};
use super::weights::WEIGHTS;
use crate::bitboard::Bitboard;
use crate::platform::{LANES, Lanes, Vector};

/// What the model knows of the position after a move, in the order of the weights. "We" made the move.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    /// The opponent's safe replies.
    Replies,
    /// A threat of ours is playable, and must be blocked.
    ForcesReply,
    /// A threat of ours lies one cell above a playable one.
    ThreatOneUp,
    /// The same, two cells above.
    ThreatTwoUp,
    /// Our threats with no other threat below them.
    FirstThreats,
    /// The move is on top of the last one.
    OnLastMove,
    /// The move is right under a threat of ours.
    UnderOwnThreat,
    /// The same, two cells under.
    TwoUnderOwnThreat,
    /// The fours that the opponent can make against the follow-up strategy.
    EnemyFours,
    /// The move is on top of an enemy stone.
    OnEnemyStone,
    /// The column's distance from the nearer edge.
    Centrality,
    /// Our open lines that the move adds to.
    LinesBuilt,
    /// The opponent's open lines that it blocks.
    LinesSpoilt,
    /// Whether `EnemyFours` is above zero.
    HasEnemyFour,
    /// Two threats of ours, one on top of the other.
    StackedThreats,
    /// The move is on top of our own stone.
    OnOwnStone,
    /// The opponent's lines of two stones through the cell that the move makes playable.
    EnemyLinesOpened,
    /// The playable cells at which we would make a threat.
    PlayableMakers,
    /// The same, one cell higher.
    MakersOneUp,
    /// The replies that make a threat.
    EnemyMakersInReply,
    /// The cells one above the playable ones at which the opponent would make a threat.
    EnemyMakersOneUp,
    /// The fours that the opponent could make below our threats.
    EnemyFoursBelowThreats,
    /// The lines through the move that no enemy stone blocks.
    RoomForLines,
    /// The move is on the top row, or an even number of rows below it.
    OnUpperRow,
    /// Our threats on those rows.
    ThreatsOnUpperRows,
}

pub(super) const FEATURES: usize = Feature::ThreatsOnUpperRows as usize + 1;
/// The depths from which the second and the third group of features count.
const MIDDLE: i32 = 9;
const FAR: i32 = 14;
/// For a killer move and for a countermove. The fit cannot find it, as its samples have no history.
const HINT_WEIGHT: i32 = 35;
/// The same goes for each of a move's credits.
const CREDIT_WEIGHT: i32 = 110;
/// From this depth up, a hint comes from a node too unlike this one, and misleads more than it helps.
const UNHINTED: i32 = 31;

/// Which weights apply: by depth and by role.
#[inline(always)]
pub(super) fn class(question: Question) -> usize {
    let band = usize::from(question.depth() >= MIDDLE) + usize::from(question.depth() >= FAR);
    4 * band + question.role()
}

/// Each child's place in the order: lower is earlier, and always under `u16::MAX`.
#[inline(always)]
pub(super) fn ranks<L: Lanes, const IS_FAR: bool>(
    view: &OrderingView<L>,
    hints: [L::Bitboard; 2],
    credits: L::Numbers,
) -> [u16; LANES] {
    let (is_deep, mut rank) = (IS_FAR && view.question.depth() >= DEEP, L::Numbers::splat(0x4000));
    let mut weights: &[i32; FEATURES] = &WEIGHTS[class(view.question)];
    if is_deep {
        let all = &DEEP_WEIGHTS[deep_class(view.geometry, view.question)];
        let (first, rest) = all.split_first_chunk().expect("the deep weights come last");
        let mut rest = rest.iter();
        weights = first;
        deep_features(
            view.geometry,
            view.node,
            view.children,
            #[inline(always)]
            |values| rank = rank.minus(values.times(rest.next().copied().unwrap_or(0))),
        );
    }
    view.features(
        #[inline(always)]
        |feature, values| rank = rank.minus(values.times(weights[feature as usize])),
    );
    rank = rank.minus(credits.times(CREDIT_WEIGHT));
    let hint_weight = if view.question.depth() < UNHINTED { HINT_WEIGHT } else { 0 };
    for hint in hints {
        rank = rank.minus((view.children.steps.moves & L::splat(hint)).presence().times(hint_weight));
    }
    (rank & L::Numbers::splat(0x7fff)).shorts()
}

/// All that the features are read from.
pub(super) struct OrderingView<'a, L: Lanes> {
    pub geometry: &'a Geometry,
    pub node: &'a Node<L::Bitboard>,
    pub question: Question,
    pub children: &'a Children<L>,
    /// From [`super::follow_up::FollowUp`].
    pub enemy_fours: L,
}

impl<L: Lanes> OrderingView<'_, L> {
    /// Calls `feature` with the name and the values of each feature that counts at this depth.
    #[inline(always)]
    pub fn features(&self, mut feature: impl FnMut(Feature, L::Numbers)) {
        let Self { geometry, node, question, children, enemy_fours } = *self;
        let Children { ours, empty, playable, steps: Steps { moves, threats, replies, .. }, .. } = *children;
        let enemy_threats = L::splat(node.enemy_threats);
        // The game ends before a cell right above an enemy threat is reached.
        let live = threats & !enemy_threats.up(1);

        feature(Feature::Replies, replies.count());
        feature(Feature::ForcesReply, (threats & playable).presence());
        feature(Feature::ThreatOneUp, (live & playable.up(1)).presence());
        feature(Feature::ThreatTwoUp, (live & playable.up(2)).presence());
        feature(Feature::FirstThreats, (live & geometry.up_to_first(threats | enemy_threats)).count());
        feature(Feature::OnLastMove, (moves & L::splat(node.last.up(1))).presence());
        feature(Feature::UnderOwnThreat, (moves & L::splat(node.threats.down(1))).presence());
        feature(Feature::TwoUnderOwnThreat, (moves & L::splat(node.threats.down(2))).presence());
        feature(Feature::EnemyFours, enemy_fours.count());
        feature(Feature::OnEnemyStone, (moves & L::splat(node.opponent().up(1))).presence());
        feature(Feature::Centrality, geometry.centrality(moves));
        if question.depth() < MIDDLE {
            return;
        }

        let (mover, opponent) = (L::splat(node.mover), L::splat(node.opponent()));
        let (room, enemy_room) = (ours | empty, opponent | empty);
        let builds = self.lines_through::<1>(moves, room, mover);
        let spoils = self.lines_through::<1>(moves, enemy_room | moves, opponent);
        feature(Feature::LinesBuilt, builds.count());
        feature(Feature::LinesSpoilt, spoils.count());
        feature(Feature::HasEnemyFour, enemy_fours.presence());
        feature(Feature::StackedThreats, (live & threats.down(1)).presence());
        feature(Feature::OnOwnStone, (moves & mover.up(1)).presence());
        feature(
            Feature::EnemyLinesOpened,
            self.lines_through::<2>(moves.up(1) & empty, enemy_room, opponent).count(),
        );
        if question.depth() < FAR {
            return;
        }

        let (makers, enemy_makers) =
            (geometry.threat_makers(room, ours) & !threats, geometry.threat_makers(enemy_room, opponent));
        let enemy_makers = enemy_makers & !enemy_threats;
        feature(Feature::PlayableMakers, (makers & playable).count());
        feature(Feature::MakersOneUp, (makers & playable.up(1)).count());
        feature(Feature::EnemyMakersInReply, (enemy_makers & replies).count());
        feature(Feature::EnemyMakersOneUp, (enemy_makers & playable.up(1)).count());
        feature(
            Feature::EnemyFoursBelowThreats,
            geometry.fours(opponent | empty & geometry.up_to_first(threats)).count(),
        );
        feature(Feature::RoomForLines, self.lines_through::<1>(moves, room, room).count());
        feature(Feature::OnUpperRow, (moves & L::splat(geometry.upper_rows())).presence());
        feature(Feature::ThreatsOnUpperRows, (live & L::splat(geometry.upper_rows())).count());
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
}
