//! Asking the network about a node, on the processor's own vectors. One copy serves boards of every size.

use super::super::geometry::Geometry;
use super::super::moves::is_proven_at_once;
use super::super::node::{Node, Question};
use super::network::{CostNetwork, Outputs, Trace};
use super::outlook::{Outlook, Outlooks};
use crate::bitboard::NativeBitboard;
use crate::platform::{LaneJob, Pair, Simd, Vector, run_on_lanes};

/// The node has a safe move.
pub(super) struct Judgement<'a, 't> {
    pub network: &'a CostNetwork<'a>,
    pub geometry: &'a Geometry,
    pub node: Node<u128>,
    pub question: Question,
    pub trace: &'t mut Trace,
}

impl<'t> Judgement<'_, 't> {
    /// For each column that is not full, or for none if the mover reaches the target without search.
    pub fn outputs(self, simd: Simd) -> &'t [Outputs] {
        run_on_lanes(simd, self)
    }

    /// Likewise, for each safe move.
    pub fn outlooks(self) -> Option<Outlooks> {
        let (geometry, node) = (self.geometry, self.node);
        of_safe_moves(geometry, &node, self.outputs(Simd::chosen()).iter().copied())
    }
}

impl<'t> LaneJob for Judgement<'_, 't> {
    type Output = &'t [Outputs];

    fn run<V: Vector>(self) -> Self::Output {
        let Self { network, geometry, node, question, trace } = self;
        V::enabled(
            #[inline(always)]
            move || match is_proven_at_once::<Pair<V::Four>>(geometry, &node, question) {
                true => &[],
                false => network.judge(geometry, &node, question, trace),
            },
        )
    }
}

/// From [`Judgement::outputs`].
#[inline(always)]
pub(super) fn of_safe_moves<W: NativeBitboard>(
    geometry: &Geometry,
    node: &Node<W>,
    outputs: impl Iterator<Item = Outputs>,
) -> Option<Outlooks> {
    let (playable, mut moves) = (node.occupied.plus(geometry.bottom()) & geometry.cells(), Outlooks::new());
    for (cell, outputs) in playable.indices().zip(outputs) {
        if (W::bit(cell) & node.safe).any() {
            moves.push(Outlook::new(outputs));
        }
    }
    (!moves.is_empty()).then_some(moves)
}
