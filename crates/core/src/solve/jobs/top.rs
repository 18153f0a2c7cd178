//! The top of the tree: the questions that are answered or split, and the leaves that are most worth a worker.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::sync::Arc;

use crate::game::{Move, Outcome, Position};
use crate::solve::bounds::{Bounds, win_in};
use crate::solve::prover::Prover;

/// A position up to symmetry, and a target. So transpositions meet.
pub(super) type Key = (u128, i32);

/// Is the score of `position` at least `target`?
#[derive(Clone)]
pub(super) struct Question {
    pub position: Position,
    pub key: Key,
}

impl Question {
    pub fn new(position: Position, target: i32) -> Self {
        Self { key: (position.canonical_key(), target), position }
    }

    /// The question whose "no" means that `played` answers this one with "yes".
    pub fn after(&self, played: Move) -> Self {
        Self::new(self.position.play(played).expect("the move is legal"), 1 - self.key.1)
    }

    /// The answer, if the game is over or no score is on the other side of the target.
    fn plain_answer(&self) -> Option<bool> {
        let (empty, target) = (self.position.empty_count() as u32, self.key.1);
        let Bounds { lower, upper } = match self.position.outcome() {
            Some(Outcome::Win(_)) => Bounds::exactly(-win_in(1, empty + 1)),
            Some(Outcome::Draw) => Bounds::exactly(0),
            None => Bounds::widest(empty),
        };
        (lower >= target || upper < target).then_some(lower >= target)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Answered(bool),
    /// It was too hard for one job.
    Split,
}

/// What is known of a question, or likely.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlook {
    Sure(bool),
    Likely(bool),
    Unknown,
}

#[derive(Default)]
pub(super) struct Top {
    /// A question that is not here is a leaf. This is all that a checkpoint needs.
    pub statuses: HashMap<Key, Status>,
    /// Of the split questions, best move first.
    children: HashMap<Key, Arc<[Question]>>,
    outlooks: HashMap<Key, Outlook>,
}

impl Top {
    /// Backs the latest results up to `root`, and gives its answer if it has one.
    pub fn survey(&mut self, root: &Question, prover: &dyn Prover) -> Option<bool> {
        self.outlooks.clear();
        if let Outlook::Sure(answer) = self.outlook(root, prover) { Some(answer) } else { None }
    }

    fn outlook(&mut self, question: &Question, prover: &dyn Prover) -> Outlook {
        let key = question.key;
        match (self.statuses.get(&key), self.outlooks.get(&key)) {
            (Some(&Status::Answered(answer)), _) => return Outlook::Sure(answer),
            (None, _) => return question.plain_answer().map_or(Outlook::Unknown, Outlook::Sure),
            (_, Some(&outlook)) => return outlook,
            _ => {}
        }
        let split =
            || prover.moves_in_order(&question.position, key.1).into_iter().map(|it| question.after(it));
        let children = self.children.entry(key).or_insert_with(|| split().collect()).clone();
        let replies: Vec<Outlook> = children.iter().map(|child| self.outlook(child, prover)).collect();
        let outlook = match replies[0] {
            _ if replies.contains(&Outlook::Sure(false)) => Outlook::Sure(true),
            _ if replies.iter().all(|&reply| reply == Outlook::Sure(true)) => Outlook::Sure(false),
            _ if replies.contains(&Outlook::Likely(false)) => Outlook::Likely(true),
            // Where any move reaches the target, the first does nine times in ten.
            Outlook::Unknown => Outlook::Unknown,
            _ => Outlook::Likely(false),
        };
        if let Outlook::Sure(answer) = outlook {
            self.statuses.insert(key, Status::Answered(answer));
            self.children.remove(&key);
        }
        self.outlooks.insert(key, outlook);
        outlook
    }

    fn is_open(&self, question: &Question) -> bool {
        self.statuses
            .get(&question.key)
            .map_or_else(|| question.plain_answer().is_none(), |&it| it == Status::Split)
    }

    /// Every leaf that still matters after a survey, by best-first search. Each has its *doubt*: how many likely
    /// answers must turn out wrong before it is needed.
    pub fn leaves<'a>(&'a self, root: &'a Question) -> Vec<(u32, &'a Question)> {
        let (mut reached, mut queue) = (vec![root], BinaryHeap::from([(Reverse(0), Reverse(0))]));
        let (mut seen, mut leaves) = (HashSet::new(), Vec::new());
        while let Some((Reverse(doubt), Reverse(place))) = queue.pop() {
            let question = reached[place];
            if !seen.insert(question.key) {
                continue;
            }
            let Some(children) = self.children.get(&question.key) else {
                leaves.push((doubt, question));
                continue;
            };
            let is_likely_no = |key| self.outlooks.get(&key) == Some(&Outlook::Likely(false));
            let mut open: Vec<_> = children.iter().filter(|child| self.is_open(child)).collect();
            // Once the first move has failed, the others are probably all needed.
            let most_doubt = if is_likely_no(question.key) {
                0
            } else if self.is_open(&children[0]) {
                u32::MAX
            } else {
                1
            };
            open.sort_by_key(|child| !is_likely_no(child.key));
            for (rank, child) in (0..).zip(open) {
                queue.push((Reverse(doubt + most_doubt.min(rank)), Reverse(reached.len())));
                reached.push(child);
            }
        }
        leaves
    }

    /// The share of the proof of the likely answer that is done, if the subtrees of a question are equally large.
    pub fn settled(&self, question: &Question, plies: u32) -> f64 {
        let children = self.children.get(&question.key).filter(|_| plies > 0);
        let Some(children) = children else { return f64::from(!self.is_open(question)) };
        let share = |child| self.settled(child, plies - 1);
        if self.outlooks.get(&question.key) == Some(&Outlook::Likely(false)) {
            children.iter().map(share).sum::<f64>() / children.len() as f64
        } else {
            children.iter().filter(|child| self.is_open(child)).map(share).fold(0.0, f64::max)
        }
    }
}
