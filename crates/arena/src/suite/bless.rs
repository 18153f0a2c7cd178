//! Writes an engine's answers into a suite, and changes nothing else.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::check::{CaseVerdict, Checked};
use crate::files::replace_file;

/// Stores the blessed lines among `results`. All other bytes stay: comments, line ends and the encoding.
pub fn bless(path: &Path, results: &[Checked]) -> Result<()> {
    let edits: Vec<Edit> = results
        .iter()
        .filter_map(|Checked { entry, verdict, .. }| match verdict {
            CaseVerdict::Blessed(new) => Some(Edit { line: entry.line, old: &entry.text, new }),
            _ => None,
        })
        .collect();
    if edits.is_empty() {
        return Ok(());
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    // Only in the file's real encoding are the old lines found.
    let edited =
        ENCODINGS.into_iter().find_map(|encode| apply(&bytes, &edits, encode)).with_context(|| {
            format!(
                "cannot bless {}: a line to be rewritten is not UTF-8, or has just changed",
                path.display()
            )
        })?;
    replace_file(path, &edited)
}

struct Edit<'a> {
    line: u64,
    old: &'a str,
    new: &'a str,
}

type Encode = fn(&str) -> Vec<u8>;

const ENCODINGS: [Encode; 3] = [
    |text| text.into(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

/// `None` unless every edit, in order of line, finds its old text.
fn apply(bytes: &[u8], edits: &[Edit], encode: Encode) -> Option<Vec<u8>> {
    let line_ends = ["\r\n", "\r", "\n"].map(encode);
    let unit = encode("\n").len();
    let mut edits = edits.iter().peekable();
    let (mut edited, mut rest) = (Vec::new(), bytes);
    let mut number = 0;
    while !rest.is_empty() {
        number += 1;
        let end_at =
            |index: usize| Some((index, line_ends.iter().find(|end| rest[index..].starts_with(end))?.len()));
        let (length, end_length) = (0..rest.len()).step_by(unit).find_map(end_at).unwrap_or((rest.len(), 0));
        match edits.next_if(|edit| edit.line == number) {
            // What comes before the old text is a byte order mark.
            Some(edit) => edited
                .extend([rest[..length].strip_suffix(&encode(edit.old)[..])?, &encode(edit.new)].concat()),
            None => edited.extend(&rest[..length]),
        }
        edited.extend(&rest[length..length + end_length]);
        rest = &rest[length + end_length..];
    }
    edits.peek().is_none().then_some(edited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_and_line_end_is_kept() {
        let edits = [Edit { line: 1, old: "one", new: "é" }, Edit { line: 4, old: "four", new: "4" }];
        for encode in ENCODINGS {
            let file = encode("\u{feff}one\r\n# two\r\rfour\nfive");
            let edited = ENCODINGS.into_iter().find_map(|guess| apply(&file, &edits, guess));
            assert_eq!(edited, Some(encode("\u{feff}é\r\n# two\r\r4\nfive")));
            assert_eq!(apply(&encode("one\ntwo\nthree\nchanged\n"), &edits, encode), None);
        }
    }
}
