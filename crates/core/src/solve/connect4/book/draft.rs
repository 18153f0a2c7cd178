//! A book while it is built or merged.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{BookError, BookPlan};

/// A book unpacked, to be added to. Any part of a book is a book: it only leaves more to the solver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub plan: BookPlan,
    /// By the codes of their positions.
    pub(super) scores: BTreeMap<u64, i8>,
    /// The batches of positions that have been gone through, until all have.
    pub(super) finished: BTreeSet<u32>,
    pub is_complete: bool,
}

impl Draft {
    pub fn new(plan: BookPlan) -> Result<Self, BookError> {
        Ok(Self {
            plan: plan.check()?,
            scores: BTreeMap::new(),
            finished: BTreeSet::new(),
            is_complete: false,
        })
    }

    pub fn position_count(&self) -> usize {
        self.scores.len()
    }

    /// Adds all that `other` holds. Its progress counts only if the plans are the same.
    pub fn merge(&mut self, other: Self) -> Result<(), BookError> {
        if other.plan.game != self.plan.game {
            return Err(BookError::OtherGame { found: other.plan.game, wanted: self.plan.game });
        }
        if other.plan.plies > self.plan.plies {
            return Err(BookError::Deeper(other.plan.plies, self.plan.plies));
        }
        if other.scores.iter().any(|(code, score)| self.scores.get(code).is_some_and(|ours| ours != score)) {
            return Err(BookError::Disagreement);
        }
        self.scores.extend(other.scores);
        if other.plan == self.plan {
            self.finished.extend(other.finished);
            self.is_complete |= other.is_complete;
        }
        Ok(())
    }
}
