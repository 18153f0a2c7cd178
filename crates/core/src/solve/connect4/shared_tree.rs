//! How one thread or many search a deep question. Each takes turns: it searches a leaf of a [`Branch`] for a short while,
//! and then adds the answer to the tree, or else the path that it has got to.

use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::Duration;

use super::branch::{Branch, Route, Standing};
use super::cost::Outlook;
use super::node::{Node, Question};
use crate::framework::{NodeCounter, Stopped};
use crate::platform::lock;

/// Shallower nodes finish too soon to be worth a place in the tree.
pub(super) const SHARED_DEPTH: i32 = 23;
/// The nodes of a thread's turn. Longer ones leave the tree with an older picture.
const TURN_NODES: u64 = 3000;
/// Those of a turn while another thread waits for a branch.
const SHORT_TURN_NODES: u64 = 100;
/// So many more for the square of the busy threads, as each one both takes the lock and makes a survey longer.
const CROWDING_NODES: u64 = 25;
/// How often a thread that waits for a branch looks at its budget.
const IDLE_WAIT: Duration = Duration::from_millis(2);

/// One thread's search, as the tree uses it.
pub(super) trait Worker<'m> {
    /// Pauses after about so many `nodes`. If it returns sooner without an answer, it was stopped.
    fn search(
        &mut self,
        node: &Node<u128>,
        question: Question,
        outlook: Option<Outlook>,
        nodes: u64,
    ) -> Standing;

    /// Takes note of whether a `child` of `node` holds, as its own search would have.
    fn learn(&mut self, node: &Node<u128>, question: Question, child: &Branch, holds: bool);

    fn counter(&mut self) -> &mut NodeCounter<'m>;
}

struct Tree {
    root: Mutex<Standing>,
    /// Wakes the threads that found no branch.
    changed: Condvar,
}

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
            // Leaving and entering are one step, so that the current branch is never without a thread.
            let mut state = lock(&tree.root);
            if let (Standing::Open(root), Some(turn)) = (&mut *state, turn.take())
                && let Some(by) = root.leave(question, &route, turn, &mut |node, question, child, holds| {
                    worker.learn(node, question, child, holds)
                })
            {
                *state = Standing::Answered(by);
            }
            let present = Arc::strong_count(&tree);
            let root = match &mut *state {
                Standing::Answered(by) => {
                    // Waking is a system call, so a lone thread leaves it out.
                    if present > 1 {
                        tree.changed.notify_all();
                    }
                    return Ok(*by);
                }
                Standing::Open(_) if is_stopped => return Err(Stopped),
                Standing::Open(root) => root,
            };
            root.note_progress(worker.counter());
            let Some((leaf, outlook)) = root.enter_best(&mut route) else {
                drop(tree.changed.wait_timeout(state, IDLE_WAIT));
                // After a flush, a tick looks at the budget.
                worker.counter().flush();
                worker.counter().tick()?;
                continue;
            };
            let is_one_idle = root.threads() < present;
            let allowed = if is_one_idle { SHORT_TURN_NODES } else { TURN_NODES };
            let allowed = allowed + CROWDING_NODES * root.threads().pow(2) as u64;
            drop(state);
            if is_one_idle {
                tree.changed.notify_one();
            }

            let nodes_before = worker.counter().nodes();
            let found =
                worker.search(&leaf, route.iter().fold(question, |it, _| it.after_move()), outlook, allowed);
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
            let root = Mutex::new(Standing::Open(Branch::leaf(node, Some(Outlook::UNKNOWN))));
            let tree = Arc::new(Tree { root, changed: Condvar::new() });
            trees.push((name, Arc::downgrade(&tree)));
            tree
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::solver::Connect4Prover;
    use super::super::tests::{hard_positions, quiet_positions, smallest_solver, solve};
    use super::*;
    use crate::framework::{Budget, Signals};
    use crate::solve::prover::Prover;
    use std::thread;

    #[test]
    fn a_tree_saves_nodes_and_changes_no_score() {
        let (mut in_tree, mut plain) = (0, 0);
        for position in quiet_positions("connect4", 16, 37).iter().filter(|it| it.empty_count() == 37) {
            let [with, without] = [(); 2].map(|()| smallest_solver("connect4"));
            let (score, nodes) = solve(with.prover(None), position);
            let (truth, plain_nodes) =
                solve(Connect4Prover { trees: None, ..without.prover(None) }, position);
            assert_eq!(score, truth, "\n{position}");
            (in_tree, plain) = (in_tree + nodes, plain + plain_nodes);
        }
        assert!(in_tree < plain, "{in_tree} against {plain}");
    }

    #[test]
    fn threads_name_a_move_that_reaches_the_target() {
        for &(ref position, score) in hard_positions() {
            let [shared, alone] = [(); 2].map(|()| smallest_solver(&position.game().to_string()));
            let check = || {
                let signals = Signals::default();
                let budget = Budget::unlimited(&signals);
                let answer = shared.prover(None).ask(position, score, &mut NodeCounter::new(&budget));
                let next = position.play(answer.unwrap().by.unwrap()).unwrap();
                assert_eq!(solve(alone.prover(None), &next).0, -score, "\n{position}");
            };
            thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(check))));
        }
    }

    #[test]
    fn threads_get_the_score_of_one_though_some_are_stopped() {
        for &(ref position, score) in hard_positions() {
            let solver = smallest_solver(&position.game().to_string());
            let solve = |nodes: Option<u64>| {
                let signals = Signals::default();
                let budget = Budget::unlimited(&signals).with_nodes(nodes);
                match solver.prover(None).value(position, false, &mut NodeCounter::new(&budget)) {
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
