//! The kernel's search: alpha-beta with a null window, which comes down to "is there a move after which the
//! opponent misses his target?".

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::facts::{Facts, Place};
use super::follow_up::FollowUp;
use super::geometry::{Geometry, MAX_BATCHES};
use super::lanes::{LANES, Lanes, Mask, Vector, lanes_of};
use super::node::{Children, Node, Question};
use super::ordering::{self, View};
use super::team::{Crowd, Path, SHARED_DEPTH};
use crate::board::{NativeWord, Word};
use crate::search::book::Book;
use crate::search::meter::{Meter, Stopped};

/// Nodes of this depth and more keep their children in the large table. A miss there costs more than a
/// shallower subtree does, so those use a small table that stays in the core's own cache.
const FAR_DEPTH: i32 = 15;

/// What a search reads and writes besides its own stack.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    pub geometry: &'a Geometry,
    pub near: Facts<'a>,
    pub far: Facts<'a>,
    pub book: Option<&'a Book>,
    /// Present if other threads may be asking the same question.
    pub crowd: Option<&'a Crowd>,
}

/// One thread's search. `STANDARD` makes the 7x6 geometry a constant.
pub(super) struct Proof<'a, 'm, L, const STANDARD: bool> {
    resources: Resources<'a>,
    meter: &'a mut Meter<'m>,
    path: Path<'a>,
    lanes: PhantomData<L>,
}

/// A node's moves, by column.
struct Moves<L> {
    batches: ArrayVec<Children<L>, MAX_BATCHES>,
    /// A bit for each move not yet refuted.
    open: u32,
    /// Higher is tried earlier.
    ranks: [i32; MAX_BATCHES * LANES],
}

impl<'a, 'm, L: Lanes, const STANDARD: bool> Proof<'a, 'm, L, STANDARD> {
    pub fn new(resources: Resources<'a>, meter: &'a mut Meter<'m>) -> Self {
        Self { resources, meter, path: Path::default(), lanes: PhantomData }
    }

    #[inline(always)]
    fn geometry(&self) -> &'a Geometry {
        if STANDARD { &Geometry::STANDARD } else { self.resources.geometry }
    }

    /// As [`Self::prove`], and lets other threads at the same root see when it is done.
    pub fn prove_root(&mut self, node: &Node<L::Word>, question: Question) -> Result<L::Word, Stopped> {
        let place = self.resources.far.place(node.key());
        let is_shared = question.depth() >= SHARED_DEPTH && self.resources.crowd.is_some();
        if is_shared && !L::Numbers::enabled(|| self.holds(node, question, place))? {
            return Ok(L::Word::EMPTY);
        }
        self.prove(node, question)
    }

    /// Some of the moves that reach the target; empty if none does. The mover has a safe move and no win in one.
    #[inline(always)]
    pub fn prove(&mut self, node: &Node<L::Word>, question: Question) -> Result<L::Word, Stopped> {
        match question.depth() {
            // Too soon for the attacker: we cannot win before ply 3, nor can he before ply 4.
            ..3 => Ok(if question.is_attack() { L::Word::EMPTY } else { node.safe }),
            _ => L::Numbers::enabled(
                #[inline(always)]
                || self.search(node, question),
            ),
        }
    }

    #[inline(always)]
    fn search(&mut self, node: &Node<L::Word>, question: Question) -> Result<L::Word, Stopped> {
        self.meter.tick()?;
        let (geometry, depth) = (self.geometry(), question.depth());
        if depth <= 4 {
            return Ok(if depth == 3 { self.wins_in_three(node) } else { self.survives_four(node) });
        }

        // 1. All children at once. Most nodes end here, by a move that wins in three or by the follow-up.
        let facts = if depth >= FAR_DEPTH { self.resources.far } else { self.resources.near };
        let mut moves = Moves { batches: ArrayVec::new(), open: 0, ranks: [0; MAX_BATCHES * LANES] };
        let distinct = node.distinct_moves(geometry);
        for batch in 0..geometry.batches() {
            let children = Children::<L>::new(geometry, node, distinct, batch);
            moves.batches.push(children);
            if geometry.batches() > 1 && children.present == 0 {
                continue;
            }
            let follow_up = FollowUp::new(geometry, &children, node.opponent(), question);
            let proven = children.unanswerable() | follow_up.proves(geometry, &children, question);
            if proven != 0 {
                return Ok(first_move(&children, proven));
            }

            // 2. Rank the moves while their table entries arrive.
            if depth >= FAR_DEPTH {
                for lane in lanes_of(children.present.into()) {
                    facts.place(children.child(node, lane).key()).prefetch();
                }
            }
            moves.open |= u32::from(children.present) << (batch * LANES);
            if distinct.without_first().any() {
                let view = View {
                    geometry,
                    node,
                    question,
                    children: &children,
                    enemy_fours: follow_up.enemy_fours,
                };
                let promises = ordering::promises(&view);
                for lane in 0..LANES {
                    moves.ranks[batch * LANES + lane] = promises.lane(lane) as i32;
                }
            }
        }

        // 3. A child that is known to fail ends the node; one known to hold needs no search.
        let next = question.after_move();
        let book = self.resources.book.filter(|book| book.reaches(next.empty));
        for column in lanes_of(moves.open) {
            let child = moves.child(node, column);
            let from_book =
                book.and_then(|book| book.score(child.key().to_u128())).map(|score| score >= next.target);
            let answer = if from_book.is_some() {
                from_book
            } else {
                facts.place(child.key()).answer::<L::Numbers>(next.target)
            };
            match answer {
                Some(false) => return Ok(child.last),
                Some(true) => moves.open &= !(1 << column),
                None => {}
            }
        }

        // 4. The rest, best first.
        if depth > SHARED_DEPTH && self.resources.crowd.is_some() {
            return self.share_moves(node, next, &mut moves);
        }
        while let Some(column) = moves.take_best(geometry) {
            let child = moves.child(node, column);
            let nodes_before = self.meter.nodes();
            let holds = self.prove(&child, next)?.any();
            facts.place(child.key()).record::<L::Numbers>(
                next.target,
                holds,
                self.meter.nodes() - nodes_before,
            );
            if !holds {
                return Ok(child.last);
            }
        }
        Ok(L::Word::EMPTY)
    }

    #[inline(always)]
    fn wins_in_three(&self, node: &Node<L::Word>) -> L::Word {
        for batch in 0..self.geometry().batches() {
            let children = Children::<L>::new(self.geometry(), node, node.safe, batch);
            if children.unanswerable() != 0 {
                return first_move(&children, children.unanswerable());
            }
        }
        L::Word::EMPTY
    }

    /// A third of all nodes are this near the end, where any move usually does and a table only costs time.
    #[inline(always)]
    fn survives_four(&self, node: &Node<L::Word>) -> L::Word {
        for batch in 0..self.geometry().batches() {
            let children = Children::<L>::new(self.geometry(), node, node.safe, batch);
            for lane in lanes_of(children.present.into()) {
                let child = children.child(node, lane);
                if !self.wins_in_three(&child).any() {
                    return child.last;
                }
            }
        }
        L::Word::EMPTY
    }

    /// Step 4 among other threads. All try the best move together, as it usually ends the node; after that
    /// each takes moves that nobody is busy with, and then helps with the others.
    #[inline(always)]
    fn share_moves(
        &mut self,
        node: &Node<L::Word>,
        next: Question,
        moves: &mut Moves<L>,
    ) -> Result<L::Word, Stopped> {
        let Resources { far, crowd: Some(crowd), .. } = self.resources else {
            unreachable!("the caller has a crowd")
        };
        let (mut put_off, mut is_first) = (0, true);
        for is_last_round in [false, true] {
            while let Some(column) = moves.take_best(self.geometry()) {
                if self.path.is_overtaken::<L::Numbers>() {
                    return Err(Stopped);
                }
                let child = moves.child(node, column);
                if !is_first && !is_last_round && crowd.visitors(child.key()).load(Relaxed) > 0 {
                    put_off |= 1 << column;
                } else if !self.holds(&child, next, far.place(child.key()))? {
                    return Ok(child.last);
                }
                is_first = false;
            }
            moves.open = put_off;
        }
        Ok(L::Word::EMPTY)
    }

    /// Answers `question` among other threads, by the table, by search or by being overtaken.
    #[inline(always)]
    fn holds(&mut self, node: &Node<L::Word>, question: Question, place: Place<'a>) -> Result<bool, Stopped> {
        if let Some(answer) = place.answer::<L::Numbers>(question.target) {
            return Ok(answer);
        }
        let crowd = self.resources.crowd.expect("the caller has a crowd");
        let nodes_before = self.meter.nodes();
        self.path.enter(place, question.target, crowd.visitors(node.key()));
        let answer = self.prove(node, question).map(Word::any);
        if let Ok(holds) = answer {
            place.record::<L::Numbers>(question.target, holds, self.meter.nodes() - nodes_before);
        }
        self.path.leave().map_or(answer, Ok)
    }
}

impl<L: Lanes> Moves<L> {
    #[inline(always)]
    fn child(&self, parent: &Node<L::Word>, column: usize) -> Node<L::Word> {
        self.batches[column / LANES].child(parent, column % LANES)
    }

    #[inline(always)]
    fn take_best(&mut self, geometry: &Geometry) -> Option<usize> {
        const COLUMNS: i32 = (MAX_BATCHES * LANES) as i32;
        if self.open == 0 {
            return None;
        }
        let mut best = i32::MIN;
        for column in 0..geometry.batches() * LANES {
            let rank = self.ranks[column] * COLUMNS + column as i32;
            best = best.max(if self.open >> column & 1 == 1 { rank } else { i32::MIN });
        }
        let column = best.rem_euclid(COLUMNS) as usize;
        self.open &= !(1 << column);
        Some(column)
    }
}

#[inline(always)]
fn first_move<L: Lanes>(children: &Children<L>, lanes: Mask) -> L::Word {
    children.moves.lane(lanes.trailing_zeros() as usize)
}
