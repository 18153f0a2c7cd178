//! More features for the move ordering near the root, where nodes are few and the choice of a move decides the cost.
//!
//! They count each side's open lines by direction and by row, since the player who can answer every move gets the upper
//! rows (see `follow_up.rs`). What those counts are worth depends on the board's height.

use super::geometry::{Geometry, any_along, fours_along, two_along};
use super::node::{Children, Node, Question};
use crate::bitboard::Bitboard;
use crate::platform::Lanes;

/// The depth from which they count.
pub(super) const DEEP: i32 = 22;
pub(super) const DEEP_FEATURES: usize = 44;

/// Which weights apply: by the height, by whether the mover attacks, and by who gets the last cell.
#[inline(always)]
pub(super) fn deep_class(geometry: &Geometry, question: Question) -> usize {
    4 * (geometry.stride as usize - 1).clamp(4, 7) - 16 + question.role()
}

/// Calls `feature` with the values of each, in the order of the weights.
#[inline(always)]
pub(super) fn deep_features<L: Lanes>(
    geometry: &Geometry,
    node: &Node<L::Bitboard>,
    children: &Children<L>,
    mut feature: impl FnMut(L::Numbers),
) {
    let Children { ours, empty, playable, steps, .. } = *children;
    let (opponent, enemy_threats) = (L::splat(node.opponent()), L::splat(node.enemy_threats) & empty);
    let (upper, bottom, later) =
        (L::splat(geometry.upper_rows()), L::splat(geometry.bottom()), empty & !playable);
    let [falling, row, rising] = geometry.steps();

    for (stones, threats) in [(ours, steps.threats), (opponent, enemy_threats)] {
        let room = stones | empty;
        // The open lines, those with a stone, and those with two.
        let open = [fours_along(room, row), fours_along(room, rising), fours_along(room, falling)];
        let one = [any_along(stones, row), any_along(stones, rising), any_along(stones, falling)];
        let two = [two_along(stones, row), two_along(stones, rising), two_along(stones, falling)];
        for held in [open, one, two] {
            feature((open[0] & held[0] & upper).count());
            feature((open[0] & held[0] & !upper).count());
            feature((open[1] & held[1]).count().plus((open[2] & held[2]).count()));
        }
        feature((open[0] & bottom).count());
        feature((fours_along(room, 1) & two_along(stones, 1)).count());
        feature((geometry.on_lines(room) & empty).count());
        // The fours that each way of sharing out the cells would give.
        for share in [later & upper, empty & !upper | playable, later & upper | playable] {
            feature(geometry.fours(stones | share).count());
        }
        // The lowest threats of their columns, and the cells that would make a threat.
        let first_threats = threats & geometry.up_to_first(steps.threats | enemy_threats);
        for cells in [first_threats, geometry.threat_makers(room, stones) & later & !threats] {
            feature((cells & upper).count());
            feature((cells & !upper).count());
        }
    }
    let enemy_lines = geometry.on_lines(opponent | empty | steps.moves);
    let beside_last = L::splat(node.last.up(row) | node.last.down(row));
    feature(playable.count());
    feature((playable & upper).count());
    for cells in [bottom, beside_last, enemy_lines, enemy_lines.down(1)] {
        feature((steps.moves & cells).presence());
    }
}
