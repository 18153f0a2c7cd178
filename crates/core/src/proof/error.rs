//! The one error of making a proof and of checking one.

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The text is not a proof in a format that this version reads.
    #[error("{0}")]
    Malformed(String),
    /// A strategy does not do what it claims. The text names the node, the moves that lead there and the fault.
    #[error("{0}")]
    Refuted(String),
    /// The time ran out, or the search was stopped.
    #[error("the search ended before the proof was complete")]
    Unfinished,
    /// The proof grew past [`ProveOptions::max_size`](super::ProveOptions::max_size).
    #[error("the proof had grown to {size} nodes, past the limit of {limit}")]
    TooLarge {
        /// Its nodes when it was given up.
        size: usize,
        /// The most that were allowed.
        limit: usize,
    },
    /// The board is too large to solve, and neither side wins by threats.
    #[error("neither side wins by continuous threats, and the board is too large to solve")]
    NoThreatWin,
    /// The checkpoint to resume from is of no use.
    #[error("cannot resume from the checkpoint: {0}")]
    Checkpoint(&'static str),
}
