//! The last five plies before the deadline. Here the defender's first move usually does, so there is no ordering and no table.

use super::geometry::Geometry;
use super::node::{Children, Node, Steps};
use crate::bitboard::Bitboard;
use crate::platform::{Lanes, Mask, lanes_of};

/// A move that wins two plies later whatever the reply, if there is one.
#[inline(always)]
pub(super) fn wins_in_three<L: Lanes>(geometry: &Geometry, node: &Node<L::Bitboard>) -> L::Bitboard {
    let mut moves = node.safe;
    while moves.any() {
        let children = Children::<L>::of_next_batch(geometry, node, &mut moves);
        if children.unanswerable() != 0 {
            return children.one_move_of(children.unanswerable());
        }
    }
    L::Bitboard::EMPTY
}

/// A move after which the opponent has no win in three, if there is one.
#[inline(always)]
pub(super) fn survives_four<L: Lanes>(geometry: &Geometry, node: &Node<L::Bitboard>) -> L::Bitboard {
    // Most moves do, so one is tried before all children are made. Letting the opponent reply with unsafe moves too
    // saves finding the safe ones, and can only send us on to the full search.
    let above = node.last.up(1) & node.safe;
    let played = if above.any() { above } else { node.safe ^ node.safe.without_first() };
    let occupied = node.occupied | played;
    let playable = occupied.plus(geometry.bottom()) & geometry.cells();
    let child = Node { mover: node.opponent(), occupied, safe: playable, ..*node };
    if !wins_in_three::<L>(geometry, &child).any() {
        return played;
    }
    let mut moves = node.safe;
    while moves.any() {
        let children = Children::<L>::of_next_batch(geometry, node, &mut moves);
        for lane in lanes_of(children.present.into()) {
            let child = children.steps.child(node, lane);
            if !wins_in_three::<L>(geometry, &child).any() {
                return child.last;
            }
        }
    }
    L::Bitboard::EMPTY
}

/// A move that wins within five plies, if there is one. There seldom is, so all moves are tested against one reply at once.
#[inline(always)]
pub(super) fn wins_in_five<L: Lanes>(geometry: &Geometry, node: &Node<L::Bitboard>) -> L::Bitboard {
    let mut moves = node.safe;
    loop {
        let children = Children::<L>::of_next_batch(geometry, node, &mut moves);
        if children.unanswerable() != 0 {
            return children.one_move_of(children.unanswerable());
        }
        let Steps { moves: played, replies, .. } = children.steps;
        let above = played.up(1) & replies;
        let reply = above.where_any(above.folded(), replies ^ replies.without_first());
        let playable = children.playable ^ reply | reply.up(1) & children.empty;
        let doubtful = may_win_in_three(geometry, children.ours, children.empty ^ reply, playable);
        for lane in lanes_of((doubtful & children.present).into()) {
            let child = children.steps.child(node, lane);
            if !survives_four::<L>(geometry, &child).any() {
                return child.last;
            }
        }
        if !moves.any() {
            return L::Bitboard::EMPTY;
        }
    }
}

/// The lanes where the mover, who has no win in one, might win in three.
#[inline(always)]
fn may_win_in_three<L: Lanes>(geometry: &Geometry, stones: L, empty: L, playable: L) -> Mask {
    // With all the playable cells he would have every threat that one of them gives.
    let threats = geometry.completions(stones | playable) & empty;
    // A move that makes two other cells playable threats is among these itself.
    let three_playable = (threats & playable).without_first().without_first();
    let stacked = threats & threats.down(1) & (playable | playable.up(1));
    let has_two_waits = (playable & !threats.down(1)).without_first().any();
    (three_playable | stacked).any() | threats.any() & !has_two_waits
}
