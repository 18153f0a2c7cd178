//! What the two ways of proving share: the options and the reports of progress.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::checked::Proof;
use super::document::Strategy;
use super::error::ProofError;
use crate::framework::Signals;
use crate::game::{Outcome, Player, Position};
use crate::platform::Instant;
use crate::solve::DEFAULT_HASH_MB;

/// The names of the two searches that write checkpoints.
pub(super) const THREATS: &str = "threats";
pub(super) const SOLVER: &str = "solver";

/// What a checkpoint has of one position: an entry of the threat solver's table, or a key and the move chosen there.
pub(super) type SavedEntry = [u64; 2];

/// What a proof may cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProveOptions {
    /// The memory of the search, in megabytes. The proof itself takes some hundreds of bytes a node beside it.
    pub hash_mb: usize,
    /// The number of threads.
    pub threads: usize,
    /// Give up after this time.
    pub movetime: Option<Duration>,
    /// The most nodes that the proof may have.
    pub max_size: usize,
    /// On a large board, first seek a win for this side in which it may also make moves that threaten nothing. Each
    /// multiplies the proof by the number of replies. If there is no such win, only a limit ends the search.
    pub positional: Option<Player>,
}

impl ProveOptions {
    /// The default of `max_size`.
    pub const DEFAULT_MAX_SIZE: usize = 1_000_000;
}

impl Default for ProveOptions {
    fn default() -> Self {
        Self {
            hash_mb: DEFAULT_HASH_MB,
            threads: 1,
            movetime: None,
            max_size: Self::DEFAULT_MAX_SIZE,
            positional: None,
        }
    }
}

/// How far an unfinished proof has come.
pub struct ProofProgress<'a> {
    /// The time since it began or was resumed.
    pub elapsed: Duration,
    /// The positions that the search has visited. The exact solver counts only long searches, and its busiest thread.
    pub searched: u64,
    /// The nodes of the proof so far. A win by threats has none until it is found.
    pub size: usize,
    /// Those that the verifier has come to. It begins once the proof is whole.
    pub verified: usize,
    /// About how much is settled, in thousandths: of the exact solver's present question while `size` is 0, and then
    /// of the proof. The search for a win by threats cannot tell.
    pub settled: Option<u32>,
    /// Whether the search is being given up, so that this is the last chance of a checkpoint.
    pub is_last: bool,
    save: &'a dyn Fn() -> Vec<u8>,
}

impl ProofProgress<'_> {
    /// The state from which [`prove_with`](super::prove_with) can go on.
    pub fn checkpoint(&self) -> Vec<u8> {
        (self.save)()
    }
}

/// One call of `prove_with`.
pub(super) struct ProofJob<'a> {
    pub position: &'a Position,
    pub options: &'a ProveOptions,
    pub signals: &'a Signals,
    pub started: Instant,
    pub on_progress: RefCell<&'a mut dyn FnMut(&ProofProgress)>,
    pub last_report: Cell<Duration>,
    pub verified: Cell<usize>,
    pub settled: Cell<Option<u32>>,
}

impl ProofJob<'_> {
    /// Reports progress, if a second has passed or `is_last`.
    pub fn report(&self, searched: u64, size: usize, is_last: bool, save: &dyn Fn() -> Vec<u8>) {
        let elapsed = self.started.elapsed();
        if is_last || elapsed.saturating_sub(self.last_report.get()) >= Duration::from_secs(1) {
            self.last_report.set(elapsed);
            let progress = ProofProgress {
                elapsed,
                searched,
                size,
                verified: self.verified.get(),
                settled: self.settled.get(),
                is_last,
                save,
            };
            (self.on_progress.borrow_mut())(&progress);
        }
    }

    /// Puts the strategies to the verifier, and calls `report` at each node. A signal stops it, but the clock does not.
    pub fn verify(
        &self,
        result: Outcome,
        strategies: Vec<Strategy>,
        report: &dyn Fn(),
    ) -> Result<Proof, ProofError> {
        let may_go_on = || {
            self.verified.set(self.verified.get() + 1);
            report();
            !self.signals.is_stopped()
        };
        let proof = Proof::new(self.position, result, strategies, &may_go_on);
        proof.map_err(|error| if self.signals.is_stopped() { ProofError::Unfinished } else { error })
    }

    pub fn check_size(&self, size: usize) -> Result<(), ProofError> {
        let limit = self.options.max_size;
        if size > limit { Err(ProofError::TooLarge { size, limit }) } else { Ok(()) }
    }
}
