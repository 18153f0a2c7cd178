//! The open nodes of a question, with the moves that they still have to try.
//!
//! The search of a move shows how it will end long before it does: the replies are refuted one after another, or they are
//! not. So a move that looks like failing is put aside for one with more promise, and may never have to be finished.
//! Further threads take later moves, where the earlier ones look like failing.

use super::cost::{Outlook, power};
use super::node::{Node, Question};
use super::odds;
use crate::bitboard::Bitboard;
use crate::framework::NodeCounter;

/// A further thread favours a node by its share of the work to this power. Threads in large subtrees get in each other's
/// way less, which is worth some risk that the work is wasted.
const SIZE_BIAS: f32 = 0.11;

/// How far the search of a node has got.
pub(super) enum Standing {
    /// Some of the moves that reach the target; empty if none does.
    Answered(u128),
    Open(Branch),
}

/// A move, and the node after it, which has no answer yet.
pub(super) struct Branch {
    pub node: Node<u128>,
    /// Of the move, if the node before had a plan.
    outlook: Option<Outlook>,
    /// The nodes that it has taken so far.
    pub work: u64,
    /// The replies not yet refuted: the current one, any others that are begun, and those that wait. A leaf has none.
    moves: Vec<Branch>,
    /// How many moves came before it when its parent ordered them.
    place: u32,
    /// The chance that the move ends its parent, once it is begun.
    cuts: Option<f32>,
    /// The share that is done of a proof that all replies fail, and of one that a reply succeeds.
    settled: [f32; 2],
    threads: usize,
}

/// The way from the root to a branch, by the cells of the moves.
pub(super) type Route = Vec<u32>;

impl Branch {
    pub fn leaf(node: Node<u128>, outlook: Option<Outlook>) -> Self {
        Self {
            node,
            outlook,
            work: 0,
            moves: Vec::new(),
            place: 0,
            cuts: None,
            settled: [0.0; 2],
            threads: 0,
        }
    }

    /// A node whose safe moves are all refuted but for these, of which the first is begun.
    pub fn new(node: Node<u128>, outlook: Option<Outlook>, mut moves: Vec<Self>) -> Self {
        let refuted = node.safe.count() - moves.len() as u32;
        moves.iter_mut().zip(refuted..).for_each(|(branch, place)| branch.place = place);
        moves[0].rate();
        Self { moves, ..Self::leaf(node, outlook) }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The chance that each begun move ends the node, and then that one of those that wait does, if there are any.
    fn chances(&self) -> impl Iterator<Item = f32> {
        let waiting = &self.moves[self.moves.partition_point(|branch| branch.cuts.is_some())..];
        let rest =
            waiting.first().map(|next| odds::of_waiting(next.place, waiting.iter().map(|it| it.outlook)));
        self.moves.iter().map_while(|branch| branch.cuts).chain(rest)
    }

    /// Brings `cuts` and `settled` up to date with the replies.
    fn rate(&mut self) {
        let replies_fail = self.chances().map(|cuts| 1.0 - cuts).reduce(|all, one| all * one);
        self.cuts = Some(odds::of_begun(self.place, self.outlook, self.work, replies_fail));
        if !self.moves.is_empty() {
            let all = self.node.safe.count() as f32;
            let left: f32 = self.moves.iter().map(|reply| 1.0 - reply.settled[1]).sum();
            self.settled =
                [1.0 - left / all, self.moves.iter().map(|reply| reply.settled[0]).fold(0.0, f32::max)];
        }
    }

    /// Makes the move with most promise the current one.
    fn rethink(&mut self) {
        let promises = self.chances().zip(&self.moves).enumerate().map(|(index, (cuts, branch))| {
            (odds::promise(cuts, branch.cuts.map(|_| branch.work), index == 0), index)
        });
        let (_, best) = promises.max_by(|one, other| one.0.total_cmp(&other.0)).expect("a move is open");
        self.moves[..=best].rotate_right(1);
        if self.moves[0].cuts.is_none() {
            self.moves[0].rate();
        }
    }

    /// Sends a thread to the free leaf that is best worth a search, and sets `route` to it.
    pub fn enter_best(&mut self, route: &mut Route) -> Option<(Node<u128>, Option<Outlook>)> {
        let mut best = None;
        route.clear();
        self.survey(1.0, self.work, route, &mut best);
        route.extend(best?.1);
        Some(self.enter(route, 0))
    }

    fn index_of(&self, cell: u32) -> Option<usize> {
        self.moves.iter().position(|branch| branch.node.last.first() == cell)
    }

    /// Leaves in `best` the free branch of most worth, if this one has `worth`.
    fn survey(&self, mut worth: f32, all_work: u64, route: &mut Route, best: &mut Option<(f32, Route)>) {
        if self.threads == 0 {
            if best.as_ref().is_none_or(|(most, _)| worth > *most) {
                *best = Some((worth, route.clone()));
            }
            return;
        }
        for (index, branch) in self.moves.iter().enumerate() {
            route.push(branch.node.last.first());
            branch.survey(worth, all_work, route, best);
            route.pop();
            let Some(cuts) = branch.cuts.filter(|_| branch.threads > 0) else { break };
            worth *= if index == 0 { self.worth_of_later(cuts, all_work) } else { 1.0 - cuts };
        }
    }

    /// That of the later moves, as a share of the current one's, which `cuts` with this chance. They are needed if it
    /// fails, and the likelier one of them is to end the node, the sooner its search can be dropped.
    fn worth_of_later(&self, cuts: f32, all_work: u64) -> f32 {
        let later_fail: f32 = self.chances().skip(1).map(|cuts| 1.0 - cuts).product();
        let size = power((self.moves[0].work + 300) as f32 / (all_work + 300) as f32, SIZE_BIAS);
        (size * (1.0 - cuts) / (later_fail + 1e-6)).min(1.0)
    }

    /// Sends a thread along `route`, and on by current moves to a leaf.
    fn enter(&mut self, route: &mut Route, ply: usize) -> (Node<u128>, Option<Outlook>) {
        self.threads += 1;
        if self.cuts.is_none() {
            self.rate();
        }
        let Some(first) = self.moves.first() else { return (self.node, self.outlook) };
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
        match (route.split_first(), found) {
            (None, Standing::Answered(by)) => return Some(by),
            (None, Standing::Open(grown)) => (self.node, self.moves) = (grown.node, grown.moves),
            (Some((&cell, rest)), found) => {
                // Another thread may have settled the branch meanwhile.
                let index = self.index_of(cell)?;
                if let Some(by) = self.moves[index].leave(question.after_move(), rest, (found, work), learn) {
                    let (child, holds) = (self.moves.remove(index), by.any());
                    learn(&self.node, question, &child, holds);
                    if !holds || self.moves.is_empty() {
                        return Some(if holds { 0 } else { child.node.last });
                    }
                }
                self.rethink();
            }
        }
        self.rate();
        None
    }

    /// Tells `counter` how much is settled, as a path of one turn for each side.
    pub fn note_progress(&self, counter: &NodeCounter) {
        for (ply, share) in self.settled.into_iter().enumerate() {
            counter.note_moves(ply, (1000.0 * share) as u32, 1000);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_is_put_aside_still_counts_as_partly_settled() {
        let node = |safe, last| Node { mover: 0, occupied: 0, threats: 0, enemy_threats: 0, safe, last };
        let open = |safe, last, moves| Branch::new(node(safe, last), None, moves);
        let leaf = |last| Branch::leaf(node(1, last), None);
        // The reply to the first of two moves has stood up to seven answers of eight.
        let failing = open(1, 1, vec![open(0xff, 1, vec![leaf(1)])]);
        let hopeful = Branch::leaf(node(1, 2), Some(Outlook { chance: 0.9, success: 1.0, failure: 1.0 }));
        let mut root = open(3, 0, vec![failing, hopeful]);
        root.rethink();
        root.rate();
        assert_eq!((root.moves[0].node.last, root.settled), (2, [7.0 / 16.0, 0.0]));
    }
}
