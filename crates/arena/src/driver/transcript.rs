//! The last lines exchanged with an engine, kept to show its author.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The marks of the lines to an engine, from it, and on its standard error.
pub(super) const INPUT: char = '>';
pub(crate) const OUTPUT: char = '<';
pub(crate) const ERRORS: char = '!';

const MOST_RUNS: usize = 6;
/// Of a run of lines on one stream, this many are kept from each end.
const RUN_ENDS: usize = 4;
const MOST_LETTERS: usize = 200;

/// Runs of lines, each with its mark. Clones share them. Its size is bounded, whatever the engine prints.
#[derive(Clone, Default)]
pub(crate) struct Transcript(Arc<Mutex<Vec<Run>>>);

type Run = (char, Vec<String>);

impl Transcript {
    pub(super) fn note(&self, process: u32, mark: char, line: &str) {
        log::debug!("{process} {mark} {}", line.escape_debug());
        let mut runs = self.runs();
        if runs.last().is_none_or(|run| run.0 != mark) {
            runs.push((mark, Vec::new()));
        }
        if runs.len() > MOST_RUNS {
            runs.remove(0);
        }
        let (_, lines) = runs.last_mut().expect("there is a run now");
        lines.push(line.chars().take(MOST_LETTERS).collect());
        if lines.len() > 2 * RUN_ENDS + 1 {
            lines.splice(RUN_ENDS..RUN_ENDS + 2, ["...".into()]);
        }
    }

    /// Each line behind its mark.
    pub fn lines(&self) -> Vec<String> {
        self.runs()
            .iter()
            .flat_map(|(mark, lines)| lines.iter().map(move |line| format!("{mark} {line}")))
            .collect()
    }

    /// The engine's lines with this mark since our last command.
    pub fn latest(&self, mark: char) -> Vec<String> {
        let runs = self.runs();
        let since = runs.iter().rposition(|run| run.0 == INPUT).unwrap_or(0);
        let lines = runs[since..].iter().filter(|run| run.0 == mark).flat_map(|run| &run.1);
        lines.filter(|line| *line != "...").cloned().collect()
    }

    fn runs(&self) -> MutexGuard<'_, Vec<Run>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
