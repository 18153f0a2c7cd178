//! Why an engine gave no answer.

use inarow_core::notation::Reason;

/// What kept a call to an engine from its answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// The engine is to blame.
    #[error("{0}: {1}")]
    Fault(Reason, String),
    /// We stopped waiting.
    #[error("interrupted")]
    Halted,
    /// The program could not be run at all, which says nothing about its play.
    #[error("cannot run '{0}': {1}")]
    Unstartable(String, std::io::Error),
}

impl Failure {
    pub(super) fn refused(detail: impl AsRef<str>) -> Self {
        Self::Fault(Reason::Refused, printable(detail.as_ref()))
    }
}

/// An engine's own words, made fit for one line of a report.
pub(super) fn printable(text: &str) -> String {
    const LONGEST: usize = 300;
    let words =
        text.split(|letter: char| letter.is_control() || letter == ' ').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect()
}
