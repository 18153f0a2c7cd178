//! How threads share one question. Each searches a branch for a short while, and then writes down where it has got to.
//! That makes a tree of the nodes that the threads are in, with the moves that those still have to try.
//!
//! One thread is always on the branch that a lone search would be on. Work on any other is wasted if an earlier move ends
//! its node. So the other threads go where the search below each earlier move shows it likeliest to fail.

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::node::{Node, Question};
use crate::bitboard::Bitboard;
use crate::framework::{NodeCounter, Stopped};
use crate::platform::lock;

/// Shallower nodes finish too soon to be worth sharing.
pub(super) const SHARED_DEPTH: i32 = 23;
/// The nodes of a thread's turn. Longer ones leave the others with an older picture.
const TURN_NODES: u64 = 5000;
/// So many more for the square of the busy threads, since each thread more both takes the lock and makes a survey longer.
const CROWDING_NODES: u64 = 25;
const IDLE_WAIT: Duration = Duration::from_micros(100);

/// The odds that a node's first move ends it, for the defender and for the attacker, while nothing is known of the search
/// below. Those of the second move are half as high, those of the third a third, and so on.
const FIRST_ODDS: [f32; 2] = [2.0, 1.4];
/// The same for each move that still waits.
const WAITING_ODDS: f32 = 0.07;

/// One thread's search, as the tree uses it.
pub(super) trait Worker<'m> {
    /// Pauses after about so many `nodes`. If it returns sooner without an answer, it was stopped.
    fn search(&mut self, node: &Node<u128>, question: Question, nodes: u64) -> Standing;

    /// Takes note of whether a `child` of `node` holds, as its own search would have.
    fn learn(&mut self, node: &Node<u128>, question: Question, child: &Branch, holds: bool);

    fn counter(&mut self) -> &mut NodeCounter<'m>;
}

/// How far the search of a node has got.
pub(super) enum Standing {
    /// Some of the moves that reach the target; empty if none does.
    Answered(u128),
    Open(Branch),
}

/// A node that has no answer yet.
pub(super) struct Branch {
    pub node: Node<u128>,
    /// The nodes that it has taken so far.
    pub work: u64,
    /// Those not yet refuted, best first. A leaf has none.
    moves: Vec<Branch>,
    /// How many moves of its parent come before it.
    place: u32,
    threads: u32,
}

/// The way from the root to a branch, by the cells of the moves.
type Route = Vec<u32>;

impl Branch {
    pub fn leaf(node: Node<u128>) -> Self {
        Self { node, work: 0, moves: Vec::new(), place: 0, threads: 0 }
    }

    /// A node whose safe moves are all refuted but for these.
    pub fn new(node: Node<u128>, mut moves: Vec<Self>) -> Self {
        let refuted = node.safe.count() - moves.len() as u32;
        moves.iter_mut().zip(refuted..).for_each(|(branch, place)| branch.place = place);
        Self { moves, ..Self::leaf(node) }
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
    fn enter(&mut self, route: &mut Route, ply: usize) -> Node<u128> {
        self.threads += 1;
        let Some(first) = self.moves.first() else { return self.node };
        if ply == route.len() {
            route.push(first.node.last.first());
        }
        let index = self.index_of(route[ply]).expect("the survey found it");
        self.moves[index].enter(route, ply + 1)
    }

    /// Takes a thread back from the end of `route`, with what it found there. Returns this node's answer if it now has one.
    fn leave<'m>(
        &mut self,
        question: Question,
        route: &[u32],
        (found, work): (Standing, u64),
        worker: &mut dyn Worker<'m>,
    ) -> Option<u128> {
        (self.threads, self.work) = (self.threads - 1, self.work + work);
        let Some((&cell, rest)) = route.split_first() else {
            match found {
                Standing::Answered(by) => return Some(by),
                Standing::Open(grown) => (self.node, self.moves) = (grown.node, grown.moves),
            }
            return None;
        };
        // Another thread may have settled the branch meanwhile.
        let index = self.index_of(cell)?;
        let holds = self.moves[index].leave(question.after_move(), rest, (found, work), worker)?.any();
        let child = self.moves.remove(index);
        worker.learn(&self.node, question, &child, holds);
        if holds { self.moves.is_empty().then_some(0) } else { Some(child.node.last) }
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

    fn note_progress(&self, counter: &NodeCounter) {
        let path = std::iter::successors(Some(self), |branch| branch.moves.first());
        for (ply, branch) in path.filter(|branch| !branch.moves.is_empty()).enumerate() {
            let all = branch.node.safe.count();
            counter.note_moves(ply, all - branch.moves.len() as u32, all);
        }
    }
}

type Tree = Mutex<Standing>;
/// A position's key, and the question about it.
type Name = (u128, Question);

/// The trees that threads are in.
#[derive(Default)]
pub(super) struct SharedTrees(Mutex<Vec<(Name, Weak<Tree>)>>);

impl SharedTrees {
    /// Some of the moves that reach the target, found with any other threads that ask the same.
    pub fn prove<'m>(
        &self,
        node: Node<u128>,
        question: Question,
        worker: &mut dyn Worker<'m>,
    ) -> Result<u128, Stopped> {
        let (tree, mut route, mut turn, mut is_stopped) =
            (self.join(node, question), Route::new(), None, false);
        loop {
            // Leaving and entering are one step, so that the first branch is never without a thread.
            let mut state = lock(&tree);
            if let (Standing::Open(root), Some(turn)) = (&mut *state, turn.take())
                && let Some(by) = root.leave(question, &route, turn, worker)
            {
                *state = Standing::Answered(by);
            }
            let root = match &mut *state {
                Standing::Answered(by) => return Ok(*by),
                Standing::Open(_) if is_stopped => return Err(Stopped),
                Standing::Open(root) => root,
            };
            root.note_progress(worker.counter());
            let mut best = None;
            root.survey(question.is_attack(), 1.0, &mut Route::with_capacity(64), &mut best);
            let Some((_, mut next)) = best else {
                drop(state);
                thread::sleep(IDLE_WAIT);
                // After a flush, a tick looks at the budget.
                worker.counter().flush();
                worker.counter().tick()?;
                continue;
            };
            let leaf = root.enter(&mut next, 0);
            let allowed = TURN_NODES + CROWDING_NODES * u64::from(root.threads).pow(2);
            root.prune(&std::mem::replace(&mut route, next));
            drop(state);

            let nodes_before = worker.counter().nodes();
            let found = worker.search(&leaf, route.iter().fold(question, |it, _| it.after_move()), allowed);
            let work = worker.counter().nodes() - nodes_before;
            is_stopped = matches!(found, Standing::Open(_)) && work < allowed;
            turn = Some((found, work));
        }
    }

    fn join(&self, node: Node<u128>, question: Question) -> Arc<Tree> {
        let (mut trees, name) = (lock(&self.0), (node.key(), question));
        trees.retain(|(_, tree)| tree.strong_count() > 0);
        let known = trees.iter().filter(|(other, _)| *other == name).find_map(|(_, tree)| tree.upgrade());
        known.unwrap_or_else(|| {
            let tree = Arc::new(Mutex::new(Standing::Open(Branch::leaf(node))));
            trees.push((name, Arc::downgrade(&tree)));
            tree
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{quiet_positions, smallest_solver, solve};
    use super::*;
    use crate::framework::{Budget, Signals};
    use crate::game::Position;
    use crate::solve::prover::Prover;

    /// Positions that take many turns, with their scores.
    fn hard_positions() -> Vec<(Position, i32)> {
        let mut all = Vec::new();
        for (game, empty) in [("connect4", 33), ("connect4 6x5", 29), ("connect4 10x6", 34)] {
            let positions =
                quiet_positions(game, 60, empty).into_iter().filter(|it| it.empty_count() == empty);
            let hard = positions.filter_map(|position| {
                let (solver, signals) = (smallest_solver(game), Signals::default());
                let budget = Budget::unlimited(&signals).with_nodes(Some(60 * TURN_NODES));
                let mut counter = NodeCounter::new(&budget);
                let score = solver.prover(1, None).value(&position, false, &mut counter).ok()?.lower;
                (counter.nodes() > 8 * TURN_NODES).then_some((position, score))
            });
            let before = all.len();
            all.extend(hard.take(4));
            assert_eq!(all.len() - before, 4, "{game}");
        }
        all
    }

    #[test]
    fn one_thread_searches_the_same_nodes_with_a_tree_as_without() {
        for (position, _) in hard_positions() {
            let [alone, shared] = [1, 2].map(|threads| {
                solve(smallest_solver(&position.game().to_string()).prover(threads, None), &position)
            });
            assert_eq!(shared, alone, "\n{position}");
        }
    }

    #[test]
    fn threads_get_the_score_of_one_though_some_are_stopped() {
        for (position, score) in hard_positions() {
            let solver = smallest_solver(&position.game().to_string());
            let solve = |nodes: Option<u64>| {
                let signals = Signals::default();
                let budget = Budget::unlimited(&signals).with_nodes(nodes);
                match solver.prover(5, None).value(&position, false, &mut NodeCounter::new(&budget)) {
                    Ok(bounds) => assert_eq!(bounds.lower, score, "\n{position}"),
                    Err(Stopped) => assert_eq!(Some(budget.nodes()), nodes),
                }
            };
            thread::scope(|scope| {
                for nodes in [Some(5_000), None, Some(12_000), None, None] {
                    scope.spawn(move || solve(nodes));
                }
            });
        }
    }
}
