//! The Connect Four solver's search: negamax with a null window, which comes down to "is there a move after which the
//! opponent misses his target?". A node's *depth* is the plies within which the attacker must win to meet the target.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::abdada::{SHARED_DEPTH, SharedPath, hash_of};
use super::book::Book;
use super::follow_up::FollowUp;
use super::geometry::{Geometry, MAX_BATCHES};
use super::node::{Children, Node, Question, Steps};
use super::ordering::{self, OrderingView};
use super::transposition::{ExactTable, Slots};
use crate::bitboard::{Bitboard, NativeBitboard};
use crate::common::{AbdadaTable, NodeCounter, Stopped};
use crate::platform::{LANES, Lanes, Mask, Vector, lanes_of};

/// Nodes of this depth and more keep their children in the large table. A miss there costs more than a
/// shallower subtree does, so those use a small table that stays in the core's own cache.
const FAR_DEPTH: i32 = 15;

/// What a search reads and writes besides its own stack.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    pub geometry: &'a Geometry,
    pub near: ExactTable<'a>,
    pub far: ExactTable<'a>,
    pub book: Option<&'a Book>,
    /// Present if other threads may be asking the same question.
    pub abdada: Option<&'a AbdadaTable>,
}

/// One thread's search. `STANDARD` makes the 7x6 geometry a constant.
pub(super) struct NullWindowSearch<'a, 'm, L, const STANDARD: bool> {
    resources: Resources<'a>,
    counter: &'a mut NodeCounter<'m>,
    path: SharedPath<'a>,
    lanes: PhantomData<L>,
}

/// A node's moves, by column.
struct Moves<L> {
    /// With each batch's [`ordering::ranks`].
    batches: ArrayVec<(Steps<L>, [u16; LANES]), MAX_BATCHES>,
    /// A bit for each move not yet refuted.
    open: u32,
}

impl<'a, 'm, L: Lanes, const STANDARD: bool> NullWindowSearch<'a, 'm, L, STANDARD> {
    pub fn new(resources: Resources<'a>, counter: &'a mut NodeCounter<'m>) -> Self {
        Self { resources, counter, path: SharedPath::default(), lanes: PhantomData }
    }

    #[inline(always)]
    fn geometry(&self) -> &'a Geometry {
        if STANDARD { &Geometry::STANDARD } else { self.resources.geometry }
    }

    /// Some of the moves that reach the target; empty if none does. The mover has a safe move and no win in one.
    pub fn prove_root(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
    ) -> Result<L::Bitboard, Stopped> {
        L::Numbers::enabled(
            #[inline(always)]
            || {
                // Going through the table first lets the other threads at this root see when it is done.
                let is_shared = question.depth() >= SHARED_DEPTH && self.resources.abdada.is_some();
                if is_shared && !self.holds(node, question, self.resources.far.slots(node.key()))? {
                    return Ok(L::Bitboard::EMPTY);
                }
                Ok(match question.depth() {
                    // Too soon for the attacker: we cannot win before ply 3, nor can he before ply 4.
                    ..3 if question.is_attack() => L::Bitboard::EMPTY,
                    ..3 => node.safe,
                    3 => self.wins_in_three(node),
                    4 => self.survives_four(node),
                    _ => self.prove(node, question)?,
                })
            },
        )
    }

    /// As [`Self::prove_root`], at a depth of five or more.
    #[inline(always)]
    fn prove(&mut self, node: &Node<L::Bitboard>, question: Question) -> Result<L::Bitboard, Stopped> {
        L::Numbers::enabled(
            #[inline(always)]
            move || self.search(node, question),
        )
    }

    #[inline(always)]
    fn search(&mut self, node: &Node<L::Bitboard>, question: Question) -> Result<L::Bitboard, Stopped> {
        self.counter.tick()?;
        let (geometry, depth) = (self.geometry(), question.depth());
        let table = if depth >= FAR_DEPTH { self.resources.far } else { self.resources.near };
        let mut moves = Moves { batches: ArrayVec::new(), open: 0 };
        let distinct = node.distinct_moves(geometry);
        for batch in 0..geometry.batches() {
            // Step 1. Make all children at once. Many nodes end here, by a win in three or by claimeven.
            let children = Children::<L>::new(geometry, node, distinct, batch);
            let mut ranks = [0; LANES];
            if geometry.batches() == 1 || children.present != 0 {
                let follow_up = FollowUp::new(geometry, &children, node.opponent(), question);
                let proven = children.unanswerable() | follow_up.proves(geometry, &children, question);
                if proven != 0 {
                    return Ok(children.one_move_of(proven));
                }

                // Step 2. Prefetch the children's table entries, and order the moves while those arrive.
                if depth >= FAR_DEPTH {
                    for lane in lanes_of(children.present.into()) {
                        table.slots(children.steps.child(node, lane).key()).prefetch();
                    }
                }
                if distinct.without_first().any() {
                    let enemy_fours = follow_up.enemy_fours;
                    ranks = ordering::ranks(&OrderingView {
                        geometry,
                        node,
                        question,
                        batch,
                        children: &children,
                        enemy_fours,
                    });
                }
            }
            moves.open |= u32::from(children.present) << (batch * LANES);
            moves.batches.push((children.steps, ranks));
        }
        if depth == 5 {
            // The children are too cheap for a table.
            while let Some(column) = moves.take_best() {
                self.counter.tick()?;
                let child = moves.child(node, column);
                if !self.survives_four(&child).any() {
                    return Ok(child.last);
                }
            }
            return Ok(L::Bitboard::EMPTY);
        }

        // Step 3. Enhanced transposition cutoffs: a child that the table or the book refutes ends the node, and one
        // that is known to hold needs no search.
        let next = question.after_move();
        let book = self.resources.book.filter(|book| book.reaches(next.empty));
        for column in lanes_of(moves.open) {
            let child = moves.child(node, column);
            let (fails, holds) = match book.and_then(|book| book.score(child.key().to_u128())) {
                Some(score) => (score < next.target, score >= next.target),
                None => table.slots(child.key()).knows::<L::Numbers>(next.target),
            };
            if fails {
                return Ok(child.last);
            }
            moves.open &= !(u32::from(holds) << column);
        }

        // Step 4. Search the other moves, best first.
        if depth > SHARED_DEPTH && self.resources.abdada.is_some() {
            return self.share_moves(node, next, &mut moves);
        }
        while let Some(column) = moves.take_best() {
            let child = moves.child(node, column);
            let nodes_before = self.counter.nodes();
            let holds = self.prove(&child, next)?.any();
            table.slots(child.key()).record::<L::Numbers>(
                next.target,
                holds,
                self.counter.nodes() - nodes_before,
            );
            if !holds {
                return Ok(child.last);
            }
        }
        Ok(L::Bitboard::EMPTY)
    }

    #[inline(always)]
    fn wins_in_three(&self, node: &Node<L::Bitboard>) -> L::Bitboard {
        for batch in 0..self.geometry().batches() {
            let children = Children::<L>::new(self.geometry(), node, node.safe, batch);
            if children.unanswerable() != 0 {
                return children.one_move_of(children.unanswerable());
            }
        }
        L::Bitboard::EMPTY
    }

    /// A move after which the opponent has no win in three. A third of all nodes are this near the deadline, where
    /// the first move usually does, so there is no ordering and no table.
    #[inline(always)]
    fn survives_four(&self, node: &Node<L::Bitboard>) -> L::Bitboard {
        for batch in 0..self.geometry().batches() {
            let children = Children::<L>::new(self.geometry(), node, node.safe, batch);
            for lane in lanes_of(children.present.into()) {
                let child = children.steps.child(node, lane);
                if !self.wins_in_three(&child).any() {
                    return child.last;
                }
            }
        }
        L::Bitboard::EMPTY
    }

    /// PathEntry 4 among other threads. All try the best move together, as it usually ends the node; after that
    /// each takes moves that nobody is busy with, and then helps with the others.
    #[inline(always)]
    fn share_moves(
        &mut self,
        node: &Node<L::Bitboard>,
        next: Question,
        moves: &mut Moves<L>,
    ) -> Result<L::Bitboard, Stopped> {
        let Resources { far, abdada: Some(abdada), .. } = self.resources else {
            unreachable!("the caller shares the question")
        };
        let (mut put_off, mut is_first) = (0, true);
        for is_last_round in [false, true] {
            while let Some(column) = moves.take_best() {
                if self.path.is_overtaken::<L::Numbers>() {
                    return Err(Stopped);
                }
                let child = moves.child(node, column);
                if !is_first && !is_last_round && abdada.is_busy(hash_of(child.key())) {
                    put_off |= 1 << column;
                } else if !self.holds(&child, next, far.slots(child.key()))? {
                    return Ok(child.last);
                }
                is_first = false;
            }
            moves.open = put_off;
        }
        Ok(L::Bitboard::EMPTY)
    }

    /// Answers `question` among other threads, by the table, by search or by being overtaken.
    #[inline(always)]
    fn holds(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        slots: Slots<'a>,
    ) -> Result<bool, Stopped> {
        if let Some(answer) = slots.answer::<L::Numbers>(question.target) {
            return Ok(answer);
        }
        let abdada = self.resources.abdada.expect("the caller shares the question");
        let nodes_before = self.counter.nodes();
        self.path.enter(slots, question.target, abdada.visit(hash_of(node.key())));
        let answer = self.prove(node, question).map(Bitboard::any);
        if let Ok(holds) = answer {
            slots.record::<L::Numbers>(question.target, holds, self.counter.nodes() - nodes_before);
        }
        self.path.leave().map_or(answer, Ok)
    }
}

impl<L: Lanes> Moves<L> {
    #[inline(always)]
    fn child(&self, parent: &Node<L::Bitboard>, column: usize) -> Node<L::Bitboard> {
        self.batches[column / LANES].0.child(parent, column % LANES)
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<usize> {
        if self.open == 0 {
            return None;
        }
        let mut best = (u16::MAX, 0);
        for (batch, (_, ranks)) in self.batches.iter().enumerate() {
            let (rank, lane) = L::Numbers::least(*ranks, (self.open >> (batch * LANES)) as Mask);
            if batch == 0 || rank < best.0 {
                best = (rank, batch * LANES + lane);
            }
        }
        self.open &= !(1 << best.1);
        Some(best.1)
    }
}
