//! The Connect Four solver's search: negamax with a null window, which comes down to "is there a move after which the
//! opponent misses his target?". A node's *depth* is the plies within which the attacker must win to meet the target.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::abdada::{MOST_TOGETHER, SHARED_DEPTH, SharedPath, hash_of};
use super::book::Book;
use super::credits::CreditTables;
use super::geometry::{Geometry, MAX_BATCHES};
use super::hints::Hints;
use super::last_plies::{survives_four, wins_in_five, wins_in_three};
use super::moves::{Known, Moves};
use super::near_table::NearTable;
use super::node::{Node, Question};
use super::transposition::ExactTable;
use crate::bitboard::{Bitboard, NativeBitboard};
use crate::framework::{AbdadaTable, NodeCounter, Stopped};
use crate::game::Game;
use crate::platform::{LANES, Lanes, Vector, lanes_of};

/// Nodes of this depth and more keep their children in the large table. A miss there costs more than a
/// shallower subtree does, so those use a small table that stays in the core's own cache.
const FAR_DEPTH: i32 = 19;

/// What a search reads and writes besides its own stack.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    pub geometry: &'a Geometry,
    pub near: NearTable<'a>,
    pub far: ExactTable<'a>,
    pub credits: CreditTables<'a>,
    pub book: Option<&'a Book>,
    /// Present if other threads may be asking the same question.
    pub abdada: Option<&'a AbdadaTable>,
}

/// One thread's search. `STANDARD` makes the 7x6 geometry a constant.
pub(super) struct NullWindowSearch<'a, 'm, L, const STANDARD: bool> {
    resources: Resources<'a>,
    counter: &'a mut NodeCounter<'m>,
    path: SharedPath<'a>,
    hints: Hints,
    root_empty: i32,
    lanes: PhantomData<L>,
}

impl<'a, 'm, L: Lanes, const STANDARD: bool> NullWindowSearch<'a, 'm, L, STANDARD> {
    pub fn new(resources: Resources<'a>, counter: &'a mut NodeCounter<'m>) -> Self {
        Self {
            resources,
            counter,
            path: SharedPath::default(),
            hints: Hints::NONE,
            root_empty: 0,
            lanes: PhantomData,
        }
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
        self.root_empty = question.empty;
        L::Numbers::enabled(
            #[inline(always)]
            || {
                // Going through the table first lets the other threads at this root see when it is done.
                let is_shared = question.depth() >= SHARED_DEPTH && self.resources.abdada.is_some();
                if is_shared
                    && !self.holds(node, question, node.symmetric_key(self.geometry()), MOST_TOGETHER)?
                {
                    return Ok(L::Bitboard::EMPTY);
                }
                Ok(match question.depth() {
                    // Too soon for the attacker: we cannot win before ply 3, nor can he before ply 4.
                    ..3 if question.is_attack() => L::Bitboard::EMPTY,
                    ..3 => node.safe,
                    3 => wins_in_three::<L>(self.geometry(), node),
                    4 => survives_four::<L>(self.geometry(), node),
                    _ => self.prove(node, question)?,
                })
            },
        )
    }

    /// As [`Self::prove_root`], at a depth of five or more.
    #[inline(always)]
    fn prove(&mut self, node: &Node<L::Bitboard>, question: Question) -> Result<L::Bitboard, Stopped> {
        if question.depth() < FAR_DEPTH {
            return self.prove_near(node, question);
        }
        L::Numbers::enabled(
            #[inline(always)]
            move || {
                let by = self.search_far(node, question)?;
                // Credits from nearer nodes would save nodes too, but no time.
                if by.any() {
                    self.resources.credits.earn(node, question.depth(), by);
                }
                Ok(by)
            },
        )
    }

    /// Takes the narrowest copy of the search that fits. A quarter of the nodes have one move, and most have four or fewer.
    #[inline(always)]
    fn prove_near(&mut self, node: &Node<L::Bitboard>, question: Question) -> Result<L::Bitboard, Stopped> {
        self.counter.tick()?;
        if question.depth() == 5 {
            Ok(L::Numbers::enabled(
                #[inline(always)]
                move || wins_in_five::<L>(self.geometry(), node),
            ))
        } else if node.safe.count() == 1 {
            L::Numbers::enabled(
                #[inline(always)]
                move || self.search_near::<L::Single, 1>(node, question),
            )
        } else if L::COUNT == LANES || node.safe.count() as usize <= L::COUNT {
            L::Numbers::enabled(
                #[inline(always)]
                move || self.search_near::<L, 1>(node, question),
            )
        } else {
            L::Numbers::enabled(
                #[inline(always)]
                move || self.search_near::<L, MAX_BATCHES>(node, question),
            )
        }
    }

    #[inline(always)]
    fn search_near<M: Lanes<Bitboard = L::Bitboard>, const BATCHES: usize>(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
    ) -> Result<L::Bitboard, Stopped> {
        let (geometry, table, next) = (self.geometry(), self.resources.near, question.after_move());
        let mut moves = Moves::<M, BATCHES>::none();
        let filled = moves.fill::<false>(
            geometry,
            node,
            question,
            self.hints.of(node, question),
            None,
            #[inline(always)]
            |batch| {
                table.knows(node.opponent().plus(node.occupied), batch, geometry.width as usize, next.target)
            },
        );
        if let ControlFlow::Break(by) = filled {
            return Ok(by);
        }
        while let Some(slot) = moves.take_best() {
            let child = moves.child(node, slot);
            let holds = self.prove_near(&child, next)?.any();
            table.record(child.key(), next.target, holds);
            if !holds {
                self.hints.learn(node, question, child.last);
                return Ok(child.last);
            }
        }
        Ok(L::Bitboard::EMPTY)
    }

    #[inline(always)]
    fn search_far(&mut self, node: &Node<L::Bitboard>, question: Question) -> Result<L::Bitboard, Stopped> {
        self.counter.tick()?;
        let (geometry, table, next) = (self.geometry(), self.resources.far, question.after_move());

        // Step 1. Prefetch the children's entries, and make and order the moves while those arrive.
        let base = node.opponent().plus(node.occupied);
        let (image, mut keys, mut node) =
            (geometry.mirrored(base), [L::Bitboard::EMPTY; Game::MAX_SIDE], *node);
        if image == base {
            node.safe = node.safe & geometry.left_half();
        }
        for (number, cell) in node.safe.indices().enumerate() {
            let column = cell / geometry.stride;
            let opposite = cell + (geometry.width - 1) * geometry.stride - 2 * column * geometry.stride;
            let key = base.plus(L::Bitboard::bit(cell)).min(image.plus(L::Bitboard::bit(opposite)));
            table.slots(key).prefetch();
            keys[if L::COUNT == LANES { column as usize } else { number }] = key;
        }
        let (node, mut moves) = (&node, Moves::<L, MAX_BATCHES>::none());
        let (hints, depth) = (self.hints.of(node, question), question.depth());
        let credits = (depth - 2 >= FAR_DEPTH).then(|| self.resources.credits.at(depth));
        if let ControlFlow::Break(by) =
            moves.fill::<true>(geometry, node, question, hints, credits, |_| Known::NOTHING)
        {
            return Ok(by);
        }

        // Step 2. Enhanced transposition cutoffs: a child that the table or the book refutes ends the node, and one
        // that is known to hold needs no search.
        let book = self.resources.book.filter(|book| book.reaches(next.empty));
        for slot in lanes_of(moves.open) {
            let (fails, holds) = match book.and_then(|book| book.score(keys[slot].to_u128())) {
                Some(score) => (score < next.target, score >= next.target),
                None => table.slots(keys[slot]).knows::<L::Numbers>(next.target),
            };
            if fails {
                return Ok(moves.child(node, slot).last);
            }
            moves.open &= !(u32::from(holds) << slot);
        }

        // Step 3. Search the other moves, best first.
        if depth > SHARED_DEPTH && self.resources.abdada.is_some() {
            return self.share_moves(node, question, &mut moves);
        }
        while let Some(slot) = moves.take_best() {
            self.note_progress(node, question, moves.open);
            let (child, nodes_before) = (moves.child(node, slot), self.counter.nodes());
            let holds = self.prove(&child, next)?.any();
            let nodes = self.counter.nodes() - nodes_before;
            table.slots(keys[slot]).record::<L::Numbers>(next.target, holds, nodes);
            if !holds {
                self.hints.learn(node, question, child.last);
                return Ok(child.last);
            }
        }
        Ok(L::Bitboard::EMPTY)
    }

    /// Tells the counter how many of the node's moves are refuted, as another is begun and the `open` ones wait.
    #[inline(always)]
    fn note_progress(&self, node: &Node<L::Bitboard>, question: Question, open: u32) {
        let all = node.safe.count();
        self.counter.note_moves(
            (self.root_empty - question.empty) as usize,
            all - open.count_ones() - 1,
            all,
        );
    }

    /// Step 3 among other threads. All try a move together while it is likely to end the node; after that
    /// each takes moves that nobody is busy with, and then helps with the others.
    #[inline(always)]
    fn share_moves(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        moves: &mut Moves<L, MAX_BATCHES>,
    ) -> Result<L::Bitboard, Stopped> {
        let abdada = self.resources.abdada.expect("the caller shares the question");
        let refuted = node.safe.count() - moves.open.count_ones();
        let (mut put_off, mut together) = (0, self.path.moves_together().saturating_sub(refuted));
        for is_last_round in [false, true] {
            while let Some(slot) = moves.take_best() {
                if self.path.is_overtaken::<L::Numbers>() {
                    return Err(Stopped);
                }
                self.note_progress(node, question, moves.open | put_off);
                let child = moves.child(node, slot);
                let key = child.symmetric_key(self.geometry());
                if together == 0 && !is_last_round && abdada.is_busy(hash_of(key)) {
                    put_off |= 1 << slot;
                } else if !self.holds(&child, question.after_move(), key, MOST_TOGETHER - together)? {
                    self.hints.learn(node, question, child.last);
                    return Ok(child.last);
                }
                together = together.saturating_sub(1);
            }
            moves.open = std::mem::take(&mut put_off);
        }
        Ok(L::Bitboard::EMPTY)
    }

    /// Answers `question` among other threads, by the table, by search or by being overtaken.
    #[inline(always)]
    fn holds(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        key: L::Bitboard,
        together: u32,
    ) -> Result<bool, Stopped> {
        let slots = self.resources.far.slots(key);
        if let Some(answer) = slots.answer::<L::Numbers>(question.target) {
            return Ok(answer);
        }
        let abdada = self.resources.abdada.expect("the caller shares the question");
        let nodes_before = self.counter.nodes();
        self.path.enter(slots, question.target, together, abdada.visit(hash_of(key)));
        let answer = self.prove(node, question).map(Bitboard::any);
        if let Ok(holds) = answer {
            slots.record::<L::Numbers>(question.target, holds, self.counter.nodes() - nodes_before);
        }
        self.path.leave().map_or(answer, Ok)
    }
}
