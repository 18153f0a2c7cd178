//! The network's guess at a score. It uses no table, so all threads guess alike.

use super::super::geometry::Geometry;
use super::super::node::{Node, Question};
use super::judgement::Judgement;
use super::network::{CostNetwork, Trace};
use super::outlook::Outlook;
use crate::solve::bounds::Bounds;

/// A shallower question is too cheap to be worth a guess.
const GUESSED_DEPTH: i32 = 27;

/// Goes outwards from a draw, to the last target that seems to have the same answer. The node has a safe move.
pub(in super::super) fn guessed_target(
    geometry: &Geometry,
    node: &Node<u128>,
    empty: i32,
    bounds: Bounds,
) -> Option<i32> {
    let level = Question { empty, target: bounds.next_level_target() };
    let mut trace = (level.depth() >= GUESSED_DEPTH).then(Trace::new)?;
    let mut reaches = |target: i32| {
        let (network, question) = (CostNetwork::built_in(), Question { empty, target });
        let moves = Judgement { network, geometry, node: *node, question, trace: &mut trace }.outlooks();
        moves.is_none_or(|moves| Outlook::of(&moves).chance > 0.5)
    };
    if reaches(level.target) {
        (level.target + 1..=bounds.upper).take_while(|&target| reaches(target)).last()
    } else {
        (bounds.lower + 1..level.target).rev().take_while(|&target| !reaches(target)).last()
    }
}
