//! The nodes that the threads of one question are in, with the moves that those still have to try.
//!
//! One thread is always on the branch that a lone search would be on. Work on any other is wasted if an earlier move ends
//! its node. So the other threads go where the search below each earlier move shows it likeliest to fail.

use std::{iter, mem};

use super::errand::Errand;
use super::node::{Node, Question};
use crate::bitboard::Bitboard;
use crate::framework::NodeCounter;

/// The odds that a node's first move ends it, for the defender and for the attacker, while nothing is known of the search
/// below. Those of the second move are half as high, those of the third a third, and so on.
const FIRST_ODDS: [f32; 2] = [2.0, 1.4];
/// The odds that a move which still waits would end its node, scaled likewise by the first open move's place.
const WAITING_ODDS: f32 = 0.07;

/// How far the search of a node has got.
pub(super) enum Standing {
    /// Some of the moves that reach the target; empty if none does.
    Answered(u128),
    Open(Branch),
}

/// A node that has no answer yet.
pub(super) struct Branch {
    pub node: Node<u128>,
    errand: Errand<u128>,
    /// The nodes that it has taken so far.
    pub work: u64,
    /// Those not yet refuted, best first. A leaf has none.
    moves: Vec<Branch>,
    /// How many moves of its parent come before it.
    place: u32,
    threads: usize,
}

/// The way from the root to a branch, by the cells of the moves.
pub(super) type Route = Vec<u32>;

impl Branch {
    pub fn leaf(node: Node<u128>, errand: Errand<u128>) -> Self {
        Self { node, errand, work: 0, moves: Vec::new(), place: 0, threads: 0 }
    }

    /// A node whose safe moves are all refuted but for these.
    pub fn new(node: Node<u128>, errand: Errand<u128>, mut moves: Vec<Self>) -> Self {
        let refuted = node.safe.count() - moves.len() as u32;
        moves.iter_mut().zip(refuted..).for_each(|(branch, place)| branch.place = place);
        Self { moves, ..Self::leaf(node, errand) }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Sends a thread to the free leaf that is likeliest to be needed. `route` is its last one, and then its new one.
    pub fn enter_best(
        &mut self,
        question: Question,
        route: &mut Route,
    ) -> Option<(Node<u128>, Errand<u128>)> {
        let mut best = None;
        self.survey(question.is_attack(), 1.0, &mut Route::with_capacity(64), &mut best);
        let last = mem::replace(route, best?.1);
        let leaf = self.enter(route, 0);
        self.prune(&last);
        Some(leaf)
    }

    fn index_of(&self, cell: u32) -> Option<usize> {
        self.moves.iter().position(|branch| branch.node.last.first() == cell)
    }

    /// Leaves in `best` the free branch that is likeliest to be needed, if this one is needed with the chance `need`.
    /// Returns the chance that the mover here misses his target.
    fn survey(
        &self,
        is_attack: bool,
        mut need: f32,
        route: &mut Route,
        best: &mut Option<(f32, Route)>,
    ) -> f32 {
        if self.threads == 0 && best.as_ref().is_none_or(|(most, _)| need > *most) {
            *best = Some((need, route.clone()));
        }
        let Some(first) = self.moves.first().filter(|_| self.threads > 0) else { return 0.5 };
        let (mut all_fail, mut waiting) = (1.0, self.moves.len());
        for branch in &self.moves {
            route.push(branch.node.last.first());
            let reply_fails = branch.survey(!is_attack, need, route, best);
            route.pop();
            if branch.threads == 0 {
                break;
            }
            let weight = reply_fails * FIRST_ODDS[usize::from(is_attack)] / (1 + branch.place) as f32;
            let fails = 1.0 - weight / (weight + 1.0 - reply_fails);
            (need, all_fail, waiting) = (need * fails, all_fail * fails, waiting - 1);
        }
        all_fail / (1.0 + WAITING_ODDS * waiting as f32 / (1 + first.place) as f32)
    }

    /// Sends a thread along `route`, and on by first moves to a leaf.
    fn enter(&mut self, route: &mut Route, ply: usize) -> (Node<u128>, Errand<u128>) {
        self.threads += 1;
        let Some(first) = self.moves.first() else { return (self.node, self.errand) };
        if ply == route.len() {
            route.push(first.node.last.first());
        }
        let index = self.index_of(route[ply]).expect("the survey found it");
        self.moves[index].enter(route, ply + 1)
    }

    /// Takes a thread back from the end of `route`, with what it found there. Returns this node's answer if it now has one.
    /// `learn` hears of each move that is settled, and whether the reply holds.
    pub fn leave(
        &mut self,
        question: Question,
        route: &[u32],
        (found, work): (Standing, u64),
        learn: &mut impl FnMut(&Node<u128>, Question, &Self, bool),
    ) -> Option<u128> {
        (self.threads, self.work) = (self.threads - 1, self.work + work);
        let Some((&cell, rest)) = route.split_first() else {
            match found {
                Standing::Answered(by) => return Some(by),
                Standing::Open(grown) => {
                    (self.node, self.errand, self.moves) = (grown.node, grown.errand, grown.moves)
                }
            }
            return None;
        };
        // Another thread may have settled the branch meanwhile.
        let index = self.index_of(cell)?;
        let holds = self.moves[index].leave(question.after_move(), rest, (found, work), learn)?.any();
        let child = self.moves.remove(index);
        learn(&self.node, question, &child, holds);
        if !holds || self.moves.is_empty() {
            return Some(if holds { 0 } else { child.node.last });
        }
        self.errand.refuted |= child.node.last;
        // A leaf is planned anew. To wait for that while another thread is inside would cost more than it saves.
        if self.threads == 0 && child.errand.upsets_the_plan(child.work, self.moves.len()) {
            self.moves.clear();
        }
        None
    }

    /// Cuts back to a leaf the part of `route` that no thread is in. The table keeps what was proven there, and a later
    /// search can order the rest by newer credits.
    fn prune(&mut self, route: &[u32]) {
        if self.threads == 0 {
            self.moves.clear();
        } else if let Some(index) = route.first().and_then(|&cell| self.index_of(cell)) {
            self.moves[index].prune(&route[1..]);
        }
    }

    /// Tells `counter` how many moves are refuted along the first branch.
    pub fn note_progress(&self, counter: &NodeCounter) {
        let path = iter::successors(Some(self), |branch| branch.moves.first());
        for (ply, branch) in path.filter(|branch| !branch.moves.is_empty()).enumerate() {
            let all = branch.node.safe.count();
            counter.note_moves(ply, all - branch.moves.len() as u32, all);
        }
    }
}
