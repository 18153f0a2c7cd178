//! A suite as it is stored.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::case::{Case, fields};
use crate::files;
use inarow_core::game::excerpt;
use inarow_core::notation::Flaw;

/// The format of a suite that has no `version` line.
const VERSION: &str = "1";

/// The cases of one file.
pub struct Suite {
    pub path: PathBuf,
    pub entries: Vec<SuiteEntry>,
}

/// A line that is meant to be a case.
pub struct SuiteEntry {
    pub line: u64,
    pub id: Option<String>,
    pub(super) text: String,
    /// Or why the line is refused.
    pub(super) case: Result<Case, String>,
}

impl SuiteEntry {
    /// How hard the case is, if it says.
    pub fn grade(&self) -> Option<u32> {
        self.case.as_ref().ok()?.grade
    }
}

impl Suite {
    /// A bad line is kept as an entry, so that it is reported in its place and the rest still run.
    pub fn read(path: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        for line in files::read_lines(path)? {
            let line = line?;
            let fields = fields(&line.text);
            let Some(first) = fields.first() else { continue };
            if first.name == "version" {
                let (path, number, version) = (path.display(), line.number, excerpt(first.value));
                ensure!(
                    version == VERSION,
                    "{path}:{number}: this program reads suites of version {VERSION}, not '{version}'"
                );
                continue;
            }
            if entries.is_empty() && matches!(&*first.name, "game" | "sep=") && first.value.is_empty() {
                continue;
            }
            let id = fields.iter().find(|field| field.name == "id").map(|id| id.value.replace("\"\"", "\""));
            let case = match line.flaw {
                Some(flaw @ Flaw::TooLong) => Err(flaw.to_string()),
                _ => Case::parse(&line.text).map_err(|error| format!("{error:#}")),
            };
            entries.push(SuiteEntry { line: line.number, id, text: line.text, case });
        }
        ensure!(!entries.is_empty(), "{} holds no case", path.display());
        Ok(Self { path: path.into(), entries })
    }

    /// The first line on which columns from 1, in `pons`, stand beside columns from 0, in `bm` or `am`.
    pub fn line_of_mixed_counts(&self) -> Option<u64> {
        self.entries.iter().find(|it| it.case.as_ref().is_ok_and(|case| case.mixes_counts)).map(|it| it.line)
    }
}
