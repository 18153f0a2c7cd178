//! The last four plies before the deadline. A third of all nodes are here, where the first move usually does, so there
//! is no ordering and no table.

use super::geometry::Geometry;
use super::node::{Children, Node};
use crate::bitboard::Bitboard;
use crate::platform::{Lanes, lanes_of};

/// A move that wins two plies later whatever the reply, if there is one.
#[inline(always)]
pub(super) fn wins_in_three<L: Lanes>(geometry: &Geometry, node: &Node<L::Bitboard>) -> L::Bitboard {
    let mut moves = node.safe;
    while moves.any() {
        let children = Children::<L>::new(geometry, node, &mut moves);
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
        let children = Children::<L>::new(geometry, node, &mut moves);
        for lane in lanes_of(children.present.into()) {
            let child = children.steps.child(node, lane);
            if !wins_in_three::<L>(geometry, &child).any() {
                return child.last;
            }
        }
    }
    L::Bitboard::EMPTY
}
