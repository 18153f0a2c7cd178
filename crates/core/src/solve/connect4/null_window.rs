//! The Connect Four solver's search: negamax with a null window, which comes down to "is there a move after which the
//! opponent misses his target?". A node's *depth* is the plies within which the attacker must win to meet the target.

use std::iter;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::book::Book;
use super::branch::{Branch, Standing};
use super::credits::CreditTables;
use super::geometry::{Geometry, MAX_BATCHES};
use super::hints::Hints;
use super::last_plies::{survives_four, wins_in_five, wins_in_three};
use super::moves::{Known, Moves};
use super::near_table::NearTable;
use super::node::{Node, Question};
use super::shared_tree::{SHARED_DEPTH, SharedTrees, Worker};
use super::transposition::ExactTable;
use crate::bitboard::{Bitboard, NativeBitboard};
use crate::framework::{NodeCounter, Stopped};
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
    pub trees: Option<&'a SharedTrees>,
}

/// One thread's search. `STANDARD` makes the 7x6 geometry a constant.
pub(super) struct NullWindowSearch<'a, 'm, L, const STANDARD: bool> {
    resources: Resources<'a>,
    counter: &'a mut NodeCounter<'m>,
    hints: Hints,
    /// The ply of a node, for the progress, is this less its empty cells. It is too large where a shared tree tells the progress.
    root_empty: i32,
    /// The count of nodes at which a turn in a shared tree ends.
    pause_at: u64,
    /// Where a search was when it paused or stopped.
    unfinished: Option<Branch>,
    lanes: PhantomData<L>,
}

impl<'a, 'm, L: Lanes, const STANDARD: bool> NullWindowSearch<'a, 'm, L, STANDARD> {
    pub fn new(resources: Resources<'a>, counter: &'a mut NodeCounter<'m>) -> Self {
        Self {
            resources,
            counter,
            hints: Hints::NONE,
            root_empty: i32::MAX,
            pause_at: u64::MAX,
            unfinished: None,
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
        if let Some(trees) = self.resources.trees.filter(|_| question.depth() >= SHARED_DEPTH) {
            return trees.prove(node.resized(), question, self).map(L::Bitboard::from_u128);
        }
        self.root_empty = question.empty;
        self.prove_alone(node, question)
    }

    fn prove_alone(&mut self, node: &Node<L::Bitboard>, question: Question) -> Result<L::Bitboard, Stopped> {
        L::Numbers::enabled(
            #[inline(always)]
            || {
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
        let all = node.safe.count();
        while let Some(slot) = moves.take_best() {
            let refuted = all - moves.open.count_ones() - 1;
            self.counter.note_moves((self.root_empty - question.empty) as usize, refuted, all);
            let (child, nodes_before) = (moves.child(node, slot), self.counter.nodes());
            let is_paused = nodes_before >= self.pause_at && depth >= SHARED_DEPTH;
            let answer = if is_paused { Err(Stopped) } else { self.prove(&child, next) };
            let nodes = self.counter.nodes() - nodes_before;
            let holds =
                answer.inspect_err(|Stopped| self.keep_unfinished(node, &child, nodes, &mut moves))?.any();
            table.slots(keys[slot]).record::<L::Numbers>(next.target, holds, nodes);
            if !holds {
                self.hints.learn(node, question, child.last);
                return Ok(child.last);
            }
        }
        Ok(L::Bitboard::EMPTY)
    }

    /// Adds `node` to the path of a search that is unwinding from `child`, after so many `nodes` there.
    #[cold]
    fn keep_unfinished(
        &mut self,
        node: &Node<L::Bitboard>,
        child: &Node<L::Bitboard>,
        nodes: u64,
        moves: &mut Moves<L, MAX_BATCHES>,
    ) {
        let mut first = self.unfinished.take().unwrap_or_else(|| Branch::leaf(child.resized()));
        first.work = nodes;
        let rest =
            iter::from_fn(|| moves.take_best().map(|slot| Branch::leaf(moves.child(node, slot).resized())));
        self.unfinished = Some(Branch::new(node.resized(), iter::once(first).chain(rest).collect()));
    }
}

impl<'m, L: Lanes, const STANDARD: bool> Worker<'m> for NullWindowSearch<'_, 'm, L, STANDARD> {
    fn search(&mut self, node: &Node<u128>, question: Question, nodes: u64) -> Standing {
        self.pause_at = self.counter.nodes() + nodes;
        match self.prove_alone(&node.resized(), question) {
            Ok(by) => Standing::Answered(by.to_u128()),
            Err(Stopped) => Standing::Open(self.unfinished.take().unwrap_or_else(|| Branch::leaf(*node))),
        }
    }

    fn learn(&mut self, node: &Node<u128>, question: Question, child: &Branch, holds: bool) {
        let (node, next) = (node.resized::<L::Bitboard>(), child.node.resized::<L::Bitboard>());
        let slots = self.resources.far.slots(next.symmetric_key(self.geometry()));
        L::Numbers::enabled(
            #[inline(always)]
            || slots.record::<L::Numbers>(question.after_move().target, holds, child.work),
        );
        if !holds {
            self.hints.learn(&node, question, next.last);
            self.resources.credits.earn(&node, question.depth(), next.last);
        }
    }

    fn counter(&mut self) -> &mut NodeCounter<'m> {
        self.counter
    }
}
