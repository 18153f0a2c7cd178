//! The games that the network learns from. One side tries for a cheap proof, and the other for a dear one. Each move's
//! target is what the network thinks of the node after it, or near the deadline what the solver finds.

use std::io;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::geometry::Geometry;
use super::super::node::{Node, Question};
use super::super::solver::Connect4Solver;
use super::inputs::OneLane;
use super::judgement::Judgement;
use super::lookahead::{next_choice, seen_from};
use super::network::{CostNetwork, LEAST_DEPTH, Trace};
use super::outlook::{Outlook, Outlooks, SHARING, ln};
use crate::bitboard::Bitboard;
use crate::framework::{Budget, NodeCounter, Signals};
use crate::game::{Game, Position};
use crate::platform::MEGABYTE;

/// Those that are named twice get twice the games.
const SIZES: &str =
    "7x6 7x6 7x6 9x4 10x4 10x4 11x4 12x4 13x4 8x5 8x5 9x5 9x5 10x5 6x7 6x7 7x7 8x6 9x6 10x6 8x7";
/// How far the target of a move that was played goes towards the later targets of its game: the λ of TD(λ).
const HINDSIGHT: f32 = 0.9;
/// A prover's move whose price is this much higher is played e times as seldom.
const TEMPERATURE: f32 = 0.4;

#[derive(Clone)]
pub(super) struct Lesson {
    pub geometry: &'static Geometry,
    pub node: Node<u128>,
    pub question: Question,
    pub targets: Outlooks,
}

pub(super) struct Practice {
    boards: Vec<(Connect4Solver, &'static Geometry)>,
    random: ChaCha8Rng,
    trace: Box<Trace>,
}

/// A node, and what the network thinks of its moves.
type Stage = (Node<u128>, Question, Outlooks);

impl Practice {
    pub fn new(seed: u64) -> io::Result<Self> {
        let board = |size| {
            let game: Game = format!("connect4 {size}").parse().expect("the sizes are right");
            Ok((Connect4Solver::new(game, MEGABYTE)?, &*Box::leak(Box::new(Geometry::new(game)))))
        };
        let boards = SIZES.split(' ').map(board).collect::<io::Result<_>>()?;
        Ok(Self { boards, random: ChaCha8Rng::seed_from_u64(seed), trace: Trace::new() })
    }

    /// The lessons of one game, which may have none.
    pub fn play(&mut self, network: &CostNetwork) -> Vec<Lesson> {
        let (solver, geometry) = self.boards.choose(&mut self.random).expect("there are boards");
        Bout { solver, geometry, network, random: &mut self.random, trace: &mut self.trace }.play()
    }
}

struct Bout<'a> {
    solver: &'a Connect4Solver,
    geometry: &'static Geometry,
    network: &'a CostNetwork<'a>,
    random: &'a mut ChaCha8Rng,
    trace: &'a mut Trace,
}

impl Bout<'_> {
    fn play(&mut self) -> Vec<Lesson> {
        let (mut lessons, mut played, mut stage) = (Vec::new(), Vec::new(), self.opening());
        while let Some((node, question, guesses)) = stage.take() {
            let (mut targets, mut best) = (Outlooks::new(), f32::MIN);
            let is_prover = self.random.random::<f32>() < Outlook::of(&guesses).chance;
            played.push(0);
            for (cell, guess) in node.safe.indices().zip(guesses) {
                let (next, next_question) = next_choice::<OneLane>(self.geometry, &node, question, cell);
                let (outlook, replies) = self.outlook(&next, next_question);
                let target = seen_from(question, next_question, outlook);
                let both = guess.towards(target, 0.5);
                let appeal = if is_prover {
                    -both.price() / TEMPERATURE
                } else {
                    SHARING * target.failure + 2.0 * both.chance
                };
                // With Gumbel's noise, the highest is a draw from the softmax.
                let drawn = appeal - libm::logf(-libm::logf(self.random.random_range(1e-6..1.0)));
                if let Some(replies) = replies.filter(|_| drawn > best) {
                    (best, stage) = (drawn, Some((next, next_question, replies)));
                    played[lessons.len()] = targets.len();
                }
                targets.push(target);
            }
            stage =
                stage.filter(|_| !targets.iter().any(|target| target.chance == 1.0 && target.success < 2.5));
            lessons.push(Lesson { geometry: self.geometry, node, question, targets });
        }
        for later in (1..lessons.len()).rev() {
            let Lesson { question, ref targets, .. } = lessons[later];
            let (outlook, earlier) = (Outlook::of(targets), &mut lessons[later - 1]);
            let target = &mut earlier.targets[played[later - 1]];
            *target = target.towards(seen_from(earlier.question, question, outlook), HINDSIGHT);
        }
        lessons
    }

    /// A random position, with a question that is near its score. Those are the dear ones.
    fn opening(&mut self) -> Option<Stage> {
        let game = self.solver.layout.game;
        let (mut node, mut empty) = (self.solver.root(&Position::new(game)), game.area() as i32);
        let earliness: f32 = self.random.random();
        for _ in 0..(earliness * earliness.sqrt() * (empty - LEAST_DEPTH - 3) as f32) as i32 {
            let cell = node.safe.indices().choose(self.random)?;
            (node, empty) = (node.after::<OneLane>(self.geometry, u128::bit(cell)), empty - 1);
        }
        let mut question = Question { empty, target: self.random.random_range(0..2) };
        let reaches = self.guess(&node, question);
        while !self.random.random_bool(0.08) {
            let next = Question { empty, target: question.target + if reaches { 1 } else { -1 } };
            if next.depth() <= LEAST_DEPTH {
                return None;
            }
            let has_turned = self.guess(&node, next) != reaches;
            if !has_turned || self.random.random() {
                question = next;
            }
            if has_turned {
                break;
            }
        }
        Some((node, question, self.outlook(&node, question).1?))
    }

    fn guess(&mut self, node: &Node<u128>, question: Question) -> bool {
        self.outlook(node, question).0.chance > self.random.random()
    }

    /// The node's, and its moves' if it has a part in a game.
    fn outlook(&mut self, node: &Node<u128>, question: Question) -> (Outlook, Option<Outlooks>) {
        if !node.safe.any() {
            return (Outlook::known(false, 0.0), None);
        }
        if question.depth() < LEAST_DEPTH {
            let signals = Signals::default();
            let budget = Budget::unlimited(&signals);
            let mut counter = NodeCounter::new(&budget);
            let moves = self.solver.prover(None).prove(*node, question, &mut counter).expect("no limit");
            return (Outlook::known(moves.any(), ln(1.0 + counter.nodes() as f32)), None);
        }
        let Self { network, geometry, trace, .. } = self;
        match (Judgement { network, geometry, node: *node, question, trace }).outlooks() {
            Some(moves) => (Outlook::of(&moves), Some(moves)),
            None => (Outlook::known(true, ln(2.0)), None),
        }
    }
}
