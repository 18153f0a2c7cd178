//! The Connect Four solver's search: negamax with a null window, which comes down to "is there a move after which the
//! opponent misses his target?". A node's *depth* is the plies within which the attacker must win to meet the target.

use std::iter;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::book::Book;
use super::branch::{Branch, Standing};
use super::cost::{CostCache, Lookahead, Outlook, Outlooks, Trace};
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
use crate::platform::{LANES, Lanes, Simd, Vector, lanes_of};

/// Nodes of this depth and more keep their children in the large table. A miss there costs more than a
/// shallower subtree does, so those use a small table that stays in the core's own cache.
const FAR_DEPTH: i32 = 19;
/// What a unit of a move's price in a plan counts, beside its rank by the linear ordering.
const RANKS_PER_PRICE: f32 = 370.0;
/// Nearer the deadline the network chooses no better than the linear ordering.
const PLANNED_DEPTH: i32 = 25;
/// The least cost for which a lookahead pays.
const DEAR: f32 = 5.3;

/// What a search reads and writes besides its own stack.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    pub simd: Simd,
    pub geometry: &'a Geometry,
    pub near: NearTable<'a>,
    pub far: ExactTable<'a>,
    pub credits: CreditTables<'a>,
    /// Without it, no node gets a plan.
    pub costs: Option<CostCache<'a>>,
    pub book: Option<&'a Book>,
    /// Without them, the search is plainly depth-first, and no thread can help it.
    pub trees: Option<&'a SharedTrees>,
}

/// One thread's search. `STANDARD` makes the 7x6 geometry a constant.
pub(super) struct NullWindowSearch<'a, 'm, L, const STANDARD: bool> {
    resources: Resources<'a>,
    counter: &'a mut NodeCounter<'m>,
    hints: Hints,
    /// Room for the network, once it is needed.
    trace: Option<Box<Trace>>,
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
            trace: None,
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
        self.prove_alone(node, question, Some(Outlook::UNKNOWN))
    }

    fn prove_alone(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        outlook: Option<Outlook>,
    ) -> Result<L::Bitboard, Stopped> {
        L::Numbers::enabled(
            #[inline(always)]
            || {
                Ok(match question.depth() {
                    // Too soon for the attacker: we cannot win before ply 3, nor can he before ply 4.
                    ..3 if question.is_attack() => L::Bitboard::EMPTY,
                    ..3 => node.safe,
                    3 => wins_in_three::<L>(self.geometry(), node),
                    4 => survives_four::<L>(self.geometry(), node),
                    _ => self.prove(node, question, outlook)?,
                })
            },
        )
    }

    /// As [`Self::prove_root`], at a depth of five or more.
    #[inline(always)]
    fn prove(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        outlook: Option<Outlook>,
    ) -> Result<L::Bitboard, Stopped> {
        if question.depth() < FAR_DEPTH {
            return self.prove_near(node, question);
        }
        L::Numbers::enabled(
            #[inline(always)]
            move || {
                let by = self.search_far(node, question, outlook)?;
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
    fn search_far(
        &mut self,
        node: &Node<L::Bitboard>,
        question: Question,
        outlook: Option<Outlook>,
    ) -> Result<L::Bitboard, Stopped> {
        self.counter.tick()?;
        let (geometry, table, next) = (self.geometry(), self.resources.far, question.after_move());

        // Step 1. Prefetch the children's entries, and make and order the moves while those arrive.
        let (mut node, mut keys, mut number) = (*node, [L::Bitboard::EMPTY; Game::MAX_SIDE], 0);
        let base = node.opponent().plus(node.occupied);
        if geometry.mirrored(base) == base {
            node.safe = node.safe & geometry.left_half();
        }
        node.for_each_child_key(
            geometry,
            #[inline(always)]
            |column, key| {
                table.slots(key).prefetch();
                keys[if L::COUNT == LANES { column } else { number }] = key;
                number += 1;
            },
        );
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

        // Step 3. At a dear node, look ahead with the network.
        let mut plan = Outlooks::new();
        if depth >= PLANNED_DEPTH
            && let Some(outlook) = outlook.filter(|outlook| outlook.cost() >= DEAR)
            && let Some(cache) = self.resources.costs
        {
            self.plan(cache, node, question, outlook, &mut moves, &mut plan)?;
        }

        // Step 4. Search the other moves, best first.
        let all = node.safe.count();
        while let Some(slot) = moves.take_best() {
            let left = moves.open.count_ones();
            self.counter.note_moves((self.root_empty - question.empty) as usize, all - left - 1, all);
            let (child, nodes_before) = (moves.child(node, slot), self.counter.nodes());
            let is_paused = nodes_before >= self.pause_at && depth >= SHARED_DEPTH;
            let answer = if is_paused {
                Err(Stopped)
            } else {
                self.prove(&child, next, outlook_of(node, &plan, child.last))
            };
            let nodes = self.counter.nodes() - nodes_before;
            let holds = answer
                .inspect_err(|Stopped| self.keep_unfinished(node, outlook, &plan, slot, nodes, &mut moves))?
                .any();
            table.slots(keys[slot]).record::<L::Numbers>(next.target, holds, nodes);
            if !holds {
                self.hints.learn(node, question, child.last);
                return Ok(child.last);
            }
        }
        Ok(L::Bitboard::EMPTY)
    }

    /// Fills `plan`, unless the table has just learnt the answer, and orders `moves` by it.
    #[inline(never)]
    fn plan(
        &mut self,
        cache: CostCache,
        node: &Node<L::Bitboard>,
        question: Question,
        outlook: Outlook,
        moves: &mut Moves<L, MAX_BATCHES>,
        plan: &mut Outlooks,
    ) -> Result<(), Stopped> {
        let open =
            lanes_of(moves.open).fold(L::Bitboard::EMPTY, |open, slot| open | moves.child(node, slot).last);
        if open.count() < 2 {
            plan.extend(node.safe.indices().map(|_| outlook.flipped()));
            return Ok(());
        }
        let Resources { simd, geometry, far: table, credits, .. } = self.resources;
        let (trace, counter) = (self.trace.get_or_insert_with(Trace::new), &mut *self.counter);
        *plan = Lookahead { geometry, table, credits, cache, simd, trace, counter, lanes: self.lanes }
            .plan(node, question, open)?
            .unwrap_or_default();
        let least = plan.iter().map(|outlook| outlook.price()).fold(f32::MAX, f32::min);
        for slot in lanes_of(moves.open) {
            if let Some(outlook) = outlook_of(node, plan, moves.child(node, slot).last) {
                moves.put_off(slot, ((outlook.price() - least) * RANKS_PER_PRICE) as u16);
            }
        }
        Ok(())
    }

    /// Adds `node` to the path of a search that is unwinding from the move in `slot`, after so many `nodes` there.
    #[cold]
    fn keep_unfinished(
        &mut self,
        node: &Node<L::Bitboard>,
        outlook: Option<Outlook>,
        plan: &Outlooks,
        slot: usize,
        nodes: u64,
        moves: &mut Moves<L, MAX_BATCHES>,
    ) {
        let leaf =
            |child: Node<L::Bitboard>| Branch::leaf(child.resized(), outlook_of(node, plan, child.last));
        let mut first = self.unfinished.take().unwrap_or_else(|| leaf(moves.child(node, slot)));
        first.work = nodes;
        let rest = iter::from_fn(|| moves.take_best().map(|slot| leaf(moves.child(node, slot))));
        self.unfinished = Some(Branch::new(node.resized(), outlook, iter::once(first).chain(rest).collect()));
    }
}

#[inline(always)]
fn outlook_of<W: NativeBitboard>(node: &Node<W>, plan: &Outlooks, played: W) -> Option<Outlook> {
    plan.get((node.safe & played.plus(!W::EMPTY)).count() as usize).copied()
}

impl<'m, L: Lanes, const STANDARD: bool> Worker<'m> for NullWindowSearch<'_, 'm, L, STANDARD> {
    fn search(
        &mut self,
        node: &Node<u128>,
        question: Question,
        outlook: Option<Outlook>,
        nodes: u64,
    ) -> Standing {
        self.pause_at = self.counter.nodes() + nodes;
        match self.prove_alone(&node.resized(), question, outlook) {
            Ok(by) => Standing::Answered(by.to_u128()),
            Err(Stopped) => {
                Standing::Open(self.unfinished.take().unwrap_or_else(|| Branch::leaf(*node, outlook)))
            }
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
