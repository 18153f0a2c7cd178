//! Training data for the move ordering: nodes of real proofs, with what each of their moves costs.

use std::cell::Cell;
use std::collections::HashSet;
use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::credits::{CreditTables, OWN_LINES};
use super::deep_ordering::{DEEP, DEEP_FEATURES, deep_class, deep_features};
use super::follow_up::FollowUp;
use super::geometry::{Geometry, MAX_BATCHES, is_connect4_solvable, key_bits};
use super::moves::{Known, Moves};
use super::near_table::{NEAR_LINES, NearTable};
use super::node::{Children, Node, Question};
use super::null_window::Resources;
use super::ordering::{self, FEATURES, OrderingView};
use super::solver::{Connect4Solver, Dispatch};
use super::transposition::ExactTable;
use crate::bitboard::Bitboard;
use crate::framework::{Budget, NodeCounter, Signals};
use crate::game::{Game, Position};
use crate::platform::{LANES, Lanes, MEGABYTE, Pages, Portable, Simd, lanes_of, run_on_lanes};
use crate::solve::bounds::Bounds;

/// Which of the two sets of weights is to be fitted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SampleKind {
    Shallow,
    Deep,
}

/// A move that costs this many times the cheapest is not followed to its end.
const PATIENCE: u64 = 3;
/// Enough for one move's proof.
const SHARED_CREDIT_LINES: usize = 256;

/// For each lane, its move's cost and then its features. A cost is the nodes of the move's proof, the negated nodes of
/// its refutation, `i32::MAX` if it was too dear to find out, or 0 for no move.
pub type OrderingSample = [[i32; 1 + FEATURES + DEEP_FEATURES]; LANES];

/// Hands `take` the class and the lanes of samples from the proofs of random positions, until `nodes` are spent.
pub fn ordering_samples(
    game: Game,
    kind: SampleKind,
    seed: u64,
    nodes: u64,
    mut take: impl FnMut(usize, &OrderingSample),
) -> io::Result<()> {
    if !is_connect4_solvable(game) || key_bits(game) > 64 {
        return Err(io::Error::other(format!("{game} is no board of Connect Four of up to 64 bits")));
    }
    let (solver, scratch) = (Connect4Solver::new(game, 16 * MEGABYTE)?, Pages::new(MEGABYTE)?);
    let (random, geometry) = (ChaCha8Rng::seed_from_u64(seed), &Geometry::new(game));
    let mut sampler = Sampler {
        game,
        is_deep: kind == SampleKind::Deep,
        spent: Cell::new(0),
        geometry,
        solver: &solver,
        scratch: &scratch,
        random,
        seen: HashSet::new(),
        take: &mut take,
    };
    while sampler.spent.get() < nodes {
        sampler.sample_one_root();
    }
    Ok(())
}

struct Sampler<'a> {
    game: Game,
    is_deep: bool,
    spent: Cell<u64>,
    geometry: &'a Geometry,
    solver: &'a Connect4Solver,
    scratch: &'a Pages,
    random: ChaCha8Rng,
    seen: HashSet<(u64, Question)>,
    take: &'a mut dyn FnMut(usize, &OrderingSample),
}

impl Sampler<'_> {
    /// The most nodes for a root's question, and for a sample's cheapest move. Harder ones give too little for their time.
    fn limits(&self) -> [u64; 2] {
        if self.is_deep { [2_000_000, 2_500] } else { [300_000; 2] }
    }

    fn least_depth(&self) -> i32 {
        if self.is_deep { DEEP } else { 5 }
    }

    fn sample_one_root(&mut self) {
        let (node, empty) = self.random_root();
        let mut bounds = Bounds::widest(empty as u32);
        while !bounds.is_exact() {
            let target = bounds.next_quick_target(6).unwrap_or_else(|| bounds.next_level_target());
            // Hard positions are nearly level.
            if self.is_deep && (bounds.lower > 3 || bounds.upper < -3) {
                return;
            }
            let Some(moves) = self.prove(&node, Question { empty, target }, None, self.limits()[0]).0 else {
                return;
            };
            bounds.learn(target, if moves.any() { target } else { target - 1 });
        }
        // Most of a solver's time goes into the two questions next to the true score.
        self.seen.clear();
        self.walk_proof(&node, Question { empty, target: bounds.lower });
        self.walk_replies(&node, Question { empty, target: bounds.upper + 1 })
    }

    fn random_root(&mut self) -> (Node<u64>, i32) {
        loop {
            let mut position = Position::new(self.game);
            let empty = self.random.random_range(if self.is_deep { 30..36 } else { 19..39 });
            for _ in empty..self.game.area() {
                let played = position.legal_moves().choose(&mut self.random).copied();
                position = played.and_then(|played| position.play(played).ok()).unwrap_or(position);
            }
            let root = self.solver.root(&position);
            let wins_at_once = (root.threats & self.solver.layout.playable(root.occupied)).any();
            if position.outcome().is_none() && root.safe.any() && !wins_at_once {
                return (root.resized(), position.empty_count() as i32);
            }
        }
    }

    /// The proving moves, unless that takes over `limit` nodes; and the nodes. Uses the solver's tables or `cold`.
    fn prove(
        &self,
        node: &Node<u64>,
        question: Question,
        cold: Option<(NearTable, CreditTables, ExactTable)>,
        limit: u64,
    ) -> (Option<u64>, u64) {
        let (signals, simd, lease) = (Signals::default(), Simd::chosen(), self.solver.store.lease());
        let budget = Budget::unlimited(&signals).with_nodes(Some(limit));
        let mut counter = NodeCounter::new(&budget);
        let (near, credits, far) = cold.unwrap_or((lease.near(), lease.credits(), self.solver.store.far()));
        let resources = Resources {
            simd,
            geometry: self.geometry,
            near,
            far,
            credits,
            costs: None,
            book: None,
            trees: None,
        };
        let dispatch =
            Dispatch { game: self.game, resources, node: node.resized(), question, counter: &mut counter };
        let moves = run_on_lanes(simd, dispatch).ok().map(|moves| moves as u64);
        self.spent.set(self.spent.get() + counter.nodes() + 1);
        (moves, counter.nodes())
    }

    /// Visits a node whose mover reaches the target.
    fn walk_proof(&mut self, node: &Node<u64>, question: Question) {
        if question.depth() < self.least_depth() || !self.seen.insert((node.key(), question)) {
            return;
        }
        let Some(best) = self.prove(node, question, None, self.limits()[0]).0.filter(|moves| moves.any())
        else {
            return;
        };
        let mut moves = Moves::<Portable, MAX_BATCHES>::none();
        if moves.fill::<false>(self.geometry, node, question, [0; 2], None, |_| Known::NOTHING).is_break() {
            return;
        }
        let children = self.children(node, u64::bit(best.first()));
        let first = (children.steps.moves & Portable::<8>::splat(best)).any().trailing_zeros() as usize;
        // Deep nodes are rare, and matter most.
        let chance = match question.depth() {
            depth if self.is_deep => 0.3 * 1.5_f64.powi(depth - DEEP),
            depth => 0.04 * 1.1_f64.powi(depth.min(22) - 5),
        };
        if children.present.count_ones() > 1 && self.random.random_bool(chance.min(1.0)) {
            let geometry = self.geometry;
            let FollowUp { enemy_fours, .. } = FollowUp::new(geometry, &children, node.opponent(), question);
            self.label(&OrderingView { geometry, node, question, children: &children, enemy_fours }, first);
        }
        self.walk_replies(&children.steps.child(node, first), question.after_move())
    }

    /// One batch of children. Where there are too many, some other than `kept` are left out at random.
    fn children(&mut self, node: &Node<u64>, kept: u64) -> Children<Portable<8>> {
        let mut moves = node.safe;
        while moves.count() as usize > LANES {
            moves ^= u64::bit((moves & !kept).indices().choose(&mut self.random).expect("there are many"));
        }
        let mut cells = moves.indices().map(u64::bit);
        Children::new(
            self.geometry,
            node,
            Portable::from_words(std::array::from_fn(|_| cells.next().unwrap_or(0))),
        )
    }

    /// Visits a node whose mover misses the target.
    fn walk_replies(&mut self, node: &Node<u64>, question: Question) {
        if question.depth() > self.least_depth() {
            let children = self.children(node, 0);
            for lane in lanes_of(children.present.into()) {
                if self.random.random_bool(if self.is_deep { 0.6 } else { 0.8 }) {
                    self.walk_proof(&children.steps.child(node, lane), question.after_move());
                }
            }
        }
    }

    fn label(&mut self, view: &OrderingView<Portable<8>>, first: usize) {
        let mut rows = [[0_i32; 1 + FEATURES + DEEP_FEATURES]; LANES];
        let mut set = |index: usize, values: Portable<8>| {
            (0..LANES).for_each(|lane| rows[lane][1 + index] = values.lane(lane) as i32)
        };
        view.features(|feature, values| set(feature as usize, values));
        let mut indices = FEATURES..;
        deep_features(self.geometry, view.node, view.children, |values| {
            set(indices.next().expect("endless"), values)
        });
        // Each move starts from an empty table, so that none gains by those before it.
        let used = NEAR_LINES + OWN_LINES + SHARED_CREDIT_LINES + (2 << (view.question.depth() / 2));
        let lines = &self.scratch[..self.scratch.len().min(used)];
        let (near, rest) = lines.split_first_chunk().expect("a megabyte holds it");
        let (own, rest) = rest.split_first_chunk().expect("a megabyte holds it");
        let (shared, far) = rest.split_at(SHARED_CREDIT_LINES);
        let cold = (NearTable(near), CreditTables { own, shared }, ExactTable(far));
        let mut cheapest = self.limits()[1];
        for lane in [first].into_iter().chain(lanes_of(u32::from(view.children.present) & !(1 << first))) {
            lines.iter().flat_map(|line| &line.0).for_each(|slot| slot.store(0, Relaxed));
            let child = view.children.steps.child(view.node, lane);
            let (replies, nodes) =
                self.prove(&child, view.question.after_move(), Some(cold), PATIENCE * cheapest + 4);
            rows[lane][0] = match replies {
                None if lane == first && self.is_deep => return,
                None => i32::MAX,
                Some(0) => nodes as i32 + 1,
                Some(_) => -(nodes as i32 + 1),
            };
            if replies == Some(0) {
                cheapest = cheapest.min(nodes + 1);
            }
        }
        if cheapest < self.limits()[1] {
            let class = if self.is_deep {
                deep_class(self.geometry, view.question)
            } else {
                ordering::class(view.question)
            };
            (self.take)(class, &rows);
        }
    }
}
