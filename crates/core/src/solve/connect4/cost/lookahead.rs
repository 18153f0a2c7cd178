//! A small search with the network, before the real search of a dear node. It also sees what the table has proven, which
//! costs nothing more. So it leads a proof into its own finished parts.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::super::credits::CreditTables;
use super::super::geometry::Geometry;
use super::super::node::{Node, Question};
use super::super::transposition::ExactTable;
use super::cache::{CostCache, MOST_COLUMNS};
use super::judgement::{Judgement, of_safe_moves};
use super::network::{CostNetwork, LEAST_DEPTH, Trace};
use super::outlook::{Outlook, Outlooks, exp, ln};
use crate::bitboard::Bitboard;
use crate::framework::{NodeCounter, Stopped};
use crate::game::Game;
use crate::platform::{Lanes, Simd, Vector};

/// What each credit takes off a move's cost.
const CREDIT_WORTH: f32 = 0.55;
/// How far a move's outlook goes towards that of the node after it.
const TRUST: f32 = 0.75;
/// The nodes of a first round. Each further round has so many times as many, if the node still looks dear enough.
const FIRST_ROUND: f32 = 64.0;
const GROWTH: f32 = 6.0;
/// The limits of a plan: in nodes, and as a share of those that the search has left, so that a short turn proves something too.
const MOST_NODES: f32 = 1e6;
const MOST_SHARE: f32 = 0.02;
/// A move whose price or cost leads by 1 gets e to this power times the nodes.
const FOCUS: f32 = 1.2;

/// Whether plans pay. On a board that is very unlike those of its training, the network misleads.
pub(in super::super) fn suits_network(game: Game) -> bool {
    (6..=MOST_COLUMNS).contains(&game.width()) && (4..=9).contains(&game.height())
}

pub(in super::super) struct Lookahead<'a, 'm, L> {
    pub geometry: &'a Geometry,
    pub table: ExactTable<'a>,
    pub credits: CreditTables<'a>,
    pub cache: CostCache<'a>,
    pub simd: Simd,
    pub trace: &'a mut Trace,
    pub counter: &'a mut NodeCounter<'m>,
    pub lanes: PhantomData<L>,
}

impl<L: Lanes> Lookahead<'_, '_, L> {
    /// The outlooks of the safe moves, of which all but the `open` ones are refuted. `None` if one is known to succeed.
    pub fn plan(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        open: L::Bitboard,
    ) -> Result<Option<Outlooks>, Stopped> {
        let Some(mut moves) = self.visit(node, question, open)? else { return Ok(None) };
        let (mut round, most) = (FIRST_ROUND, MOST_NODES.min(MOST_SHARE * self.counter.nodes_left() as f32));
        loop {
            let worth = worth(Outlook::of(&moves), question).min(most);
            self.deepen(node, question, &mut moves, worth.min(round))?;
            if worth <= round {
                return Ok(Some(moves));
            }
            round *= GROWTH;
        }
    }

    /// Mends the outlooks of `moves` with so many `nodes`. They go to the best moves or, if all seem to fail, to the dearest.
    fn deepen(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        moves: &mut Outlooks,
        nodes: f32,
    ) -> Result<(), Stopped> {
        if nodes < 1.0 || question.depth() <= LEAST_DEPTH {
            return Ok(());
        }
        let whole = Outlook::of(moves);
        let interest = |each: &Outlook| {
            let both =
                [whole.price() - each.price(), each.failure - whole.failure].map(|lead| exp(FOCUS * lead));
            if each.chance > 0.0 { both } else { [0.0; 2] }
        };
        let interests: ArrayVec<_, { Game::MAX_SIDE }> = moves.iter().map(interest).collect();
        let [hope, dread] = [0, 1].map(|kind| interests.iter().map(|each| each[kind]).sum::<f32>() + 1e-9);
        for ((cell, outlook), [good, dear]) in node.safe.indices().zip(moves).zip(interests) {
            let share = nodes * (whole.chance * good / hope + (1.0 - whole.chance) * dear / dread);
            if share < 1.0 {
                continue;
            }
            let (next, next_question) = next_choice::<L>(self.geometry, node, question, cell);
            let seen = |found: Outlook| seen_from(question, next_question, found);
            *outlook = if !next.safe.any() {
                seen(Outlook::known(false, 0.0))
            } else if let Some(mut replies) = self.visit(&next, next_question, next.safe)? {
                self.deepen(&next, next_question, &mut replies, share - 1.0)?;
                outlook.towards(seen(Outlook::of(&replies)), TRUST)
            } else {
                seen(Outlook::known(true, 0.0))
            };
        }
        Ok(())
    }

    /// As [`Self::plan`], from the network and the tables alone.
    fn visit(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        open: L::Bitboard,
    ) -> Result<Option<Outlooks>, Stopped> {
        self.counter.tick()?;
        Ok(L::Numbers::enabled(
            #[inline(always)]
            || {
                let (geometry, trace) = (self.geometry, &mut *self.trace);
                let mut slots = ArrayVec::<_, { Game::MAX_SIDE }>::new();
                node.for_each_child_key(geometry, |_, key| slots.push(self.table.slots(key)));
                slots.iter().for_each(|slots| slots.prefetch());

                let outputs = self.cache.outputs(node, question, || {
                    let network = CostNetwork::built_in();
                    Judgement { network, geometry, node: node.resized(), question, trace }.outputs(self.simd)
                });
                let (credits, base) =
                    (self.credits.at(question.depth()), node.opponent().plus(node.occupied));
                let mut moves = of_safe_moves(geometry, node, outputs)?;
                for ((played, outlook), slots) in
                    node.safe.indices().map(L::Bitboard::bit).zip(&mut moves).zip(slots)
                {
                    match slots.knows::<L::Numbers>(question.after_move().target) {
                        (true, _) => return None,
                        (_, false) if (played & open).any() => {
                            outlook.success -= CREDIT_WORTH * f32::from(credits.count(base.plus(played)))
                        }
                        _ => *outlook = Outlook::known(false, 0.0),
                    }
                }
                Some(moves)
            },
        ))
    }
}

/// The nodes that a lookahead repays. The network underrates how cost grows with depth. And if every move fails, their
/// order does not matter.
fn worth(Outlook { chance, success, .. }: Outlook, question: Question) -> f32 {
    exp(0.53 * success + 0.14 * (question.depth() - 29) as f32 + 1.6 * ln(chance + 1e-6))
}

/// The node after the move on `cell`, and after any forced moves that follow.
pub(super) fn next_choice<L: Lanes>(
    geometry: &Geometry,
    node: &Node<L::Bitboard>,
    question: Question,
    cell: u32,
) -> (Node<L::Bitboard>, Question) {
    let (mut node, mut question, mut played) = (*node, question, L::Bitboard::bit(cell));
    loop {
        (node, question) = (node.after::<L>(geometry, played), question.after_move());
        played = node.safe;
        if played.count() != 1 || question.depth() <= LEAST_DEPTH {
            return (node, question);
        }
    }
}

/// The outlook of a `later` node, for the mover of an `earlier` one.
pub(super) fn seen_from(earlier: Question, later: Question, outlook: Outlook) -> Outlook {
    if earlier.is_attack() == later.is_attack() { outlook } else { outlook.flipped() }
}
