//! Training data for the move ordering: nodes of real proofs, with what each of their moves costs.

use std::collections::HashSet;
use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::follow_up::FollowUp;
use super::geometry::{Geometry, is_connect4_solvable, key_bits};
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

/// Harder questions would give few samples for their time.
const MOST_NODES: u64 = 300_000;
/// A move that costs this many times the cheapest is not followed to its end.
const PATIENCE: u64 = 3;

/// For each lane, its move's cost and then its features. A cost is the nodes of the move's proof, the negated nodes of
/// its refutation, `i32::MAX` if it was too dear to find out, or 0 for no move.
pub type OrderingSample = [[i32; 1 + FEATURES]; LANES];

/// Hands `take` the class and the lanes of samples from the proofs of `roots` random positions.
pub fn ordering_samples(
    game: Game,
    seed: u64,
    roots: u32,
    mut take: impl FnMut(usize, &OrderingSample),
) -> io::Result<()> {
    if !is_connect4_solvable(game) || key_bits(game) > 64 || game.width() > LANES {
        return Err(io::Error::other(format!(
            "{game} is no board of Connect Four of up to 8 columns and 64 bits"
        )));
    }
    let (solver, scratch) = (Connect4Solver::new(game, 16 * MEGABYTE)?, Pages::new(MEGABYTE)?);
    let (random, geometry) = (ChaCha8Rng::seed_from_u64(seed), &Geometry::new(game));
    let mut sampler = Sampler {
        game,
        geometry,
        solver: &solver,
        scratch: &scratch,
        random,
        seen: HashSet::new(),
        take: &mut take,
    };
    (0..roots).for_each(|_| sampler.sample_one_root());
    Ok(())
}

struct Sampler<'a> {
    game: Game,
    geometry: &'a Geometry,
    solver: &'a Connect4Solver,
    scratch: &'a Pages,
    random: ChaCha8Rng,
    seen: HashSet<(u64, Question)>,
    take: &'a mut dyn FnMut(usize, &OrderingSample),
}

impl Sampler<'_> {
    fn sample_one_root(&mut self) {
        let (node, empty) = self.random_root();
        let mut bounds = Bounds::widest(empty as u32);
        while !bounds.is_exact() {
            let target = bounds.next_target();
            let Some(moves) = self.prove(&node, Question { empty, target }, None, MOST_NODES).0 else {
                break;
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
            for _ in 0..self.random.random_range(4..24) {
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
        cold: Option<(NearTable, ExactTable)>,
        limit: u64,
    ) -> (Option<u64>, u64) {
        let (signals, lease) = (Signals::default(), self.solver.store.lease());
        let budget = Budget::unlimited(&signals).with_nodes(Some(limit));
        let mut counter = NodeCounter::new(&budget);
        let (near, far) = cold.unwrap_or((lease.near(), self.solver.store.far()));
        let resources = Resources { geometry: self.geometry, near, far, book: None, abdada: None };
        let dispatch =
            Dispatch { game: self.game, resources, node: node.resized(), question, counter: &mut counter };
        let moves = run_on_lanes(Simd::chosen(), dispatch).ok().map(|moves| moves as u64);
        (moves, counter.nodes())
    }

    /// Visits a node whose mover reaches the target.
    fn walk_proof(&mut self, node: &Node<u64>, question: Question) {
        if question.depth() <= 4 || !self.seen.insert((node.key(), question)) {
            return;
        }
        let children = Children::<Portable>::new(self.geometry, node, node.safe, 0);
        let follow_up = FollowUp::new(self.geometry, &children, node.opponent(), question);
        if children.unanswerable() | follow_up.proves(self.geometry, &children, question) != 0 {
            return;
        }
        let Some(best) = self.prove(node, question, None, MOST_NODES).0.filter(|moves| moves.any()) else {
            return;
        };
        let first = (best.first() / self.geometry.stride) as usize;
        // Deep nodes and attacks are rare, and matter most.
        let chance = 0.005
            * 1.15_f64.powi(question.depth().min(22) - 5)
            * if question.is_attack() { 8.0 } else { 1.0 };
        if children.present.count_ones() > 1 && self.random.random_bool(chance) {
            self.label(
                &OrderingView {
                    geometry: self.geometry,
                    node,
                    question,
                    batch: 0,
                    children: &children,
                    enemy_fours: follow_up.enemy_fours,
                },
                first,
            );
        }
        self.walk_replies(&children.steps.child(node, first), question.after_move())
    }

    /// Visits a node whose mover misses the target.
    fn walk_replies(&mut self, node: &Node<u64>, question: Question) {
        if question.depth() > 4 {
            let children = Children::<Portable>::new(self.geometry, node, node.safe, 0);
            for lane in lanes_of(children.present.into()) {
                if self.random.random_bool(0.8) {
                    self.walk_proof(&children.steps.child(node, lane), question.after_move());
                }
            }
        }
    }

    fn label(&mut self, view: &OrderingView<Portable>, first: usize) {
        let mut rows = [[0_i32; 1 + FEATURES]; LANES];
        view.features(|feature, values| {
            (0..LANES).for_each(|lane| rows[lane][1 + feature as usize] = values.lane(lane) as i32)
        });
        // Each move starts from an empty table, so that none gains by those before it.
        let lines = &self.scratch[..self.scratch.len().min(NEAR_LINES + (2 << (view.question.depth() / 2)))];
        let cold = (NearTable(&lines.as_chunks().0[0]), ExactTable(&lines[NEAR_LINES..]));
        let mut cheapest = MOST_NODES;
        for lane in [first].into_iter().chain(lanes_of(u32::from(view.children.present) & !(1 << first))) {
            lines.iter().flat_map(|line| &line.0).for_each(|slot| slot.store(0, Relaxed));
            let child = view.children.steps.child(view.node, lane);
            let (replies, nodes) =
                self.prove(&child, view.question.after_move(), Some(cold), PATIENCE * cheapest + 4);
            rows[lane][0] = match replies {
                None => i32::MAX,
                Some(0) => nodes as i32 + 1,
                Some(_) => -(nodes as i32 + 1),
            };
            if replies == Some(0) {
                cheapest = cheapest.min(nodes + 1);
            }
        }
        if cheapest < MOST_NODES {
            (self.take)(ordering::class(view.question), &rows);
        }
    }
}
