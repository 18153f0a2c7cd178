//! The result of one check, for people and as JSON.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Passed,
    /// Something optional is amiss.
    Warning,
    Failed,
    Skipped,
}

#[derive(Serialize)]
pub struct TrialResult {
    pub(super) name: &'static str,
    #[serde(rename = "result")]
    pub grade: Grade,
    /// What happened.
    pub(super) detail: Option<String>,
    /// Why it is likely to have happened.
    pub(super) cause: Option<String>,
    pub(super) lines: Vec<String>,
    pub(super) fen: Option<String>,
    #[serde(skip)]
    pub(super) board: Option<String>,
}

impl TrialResult {
    pub(super) fn new(name: &'static str, grade: Grade, detail: Option<String>) -> Self {
        Self { name, grade, detail, cause: None, lines: Vec::new(), fen: None, board: None }
    }
}

impl fmt::Display for TrialResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.grade {
            Grade::Passed => "ok",
            Grade::Warning => "warning",
            Grade::Failed => "FAILED",
            Grade::Skipped => "skipped",
        };
        write!(f, "{label:9}{}", self.name)?;
        self.detail.iter().try_for_each(|detail| write!(f, ": {detail}"))?;
        let board = self.board.iter().flat_map(|board| board.lines());
        for line in self.lines.iter().map(String::as_str).chain(board) {
            write!(f, "\n{:9}{line}", "")?;
        }
        self.cause.iter().try_for_each(|cause| write!(f, "\n{:9}Likely cause: {cause}\n", ""))
    }
}
