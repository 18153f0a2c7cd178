//! Writes an engine's answers into a suite, and changes nothing else.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use inarow_core::framework::Score;
use inarow_core::game::Move;

use super::case::{Case, fields, result_of};
use super::check::{CaseVerdict, Checked};
use crate::files::OutputFile;

/// `line`, which spells `case`, changed as little as lets the answer pass. `equals` are as good as the move `played`.
pub(super) fn blessed_line(
    line: &str,
    case: &Case,
    played: Move,
    score: Option<Score>,
    mut equals: Vec<Move>,
) -> String {
    let mut line = line.to_string();
    let avoided: Vec<Move> = case.avoid.iter().copied().filter(|&other| other != played).collect();
    equals.retain(|other| !avoided.contains(other));
    if avoided != case.avoid {
        set_field(&mut line, "am", (!avoided.is_empty()).then(|| case.field("am", &avoided)));
    }
    if !case.accepts_move(played) || !case.expects_move() && !case.expects_score() {
        let best = if equals.contains(&played) { equals } else { vec![played] };
        set_field(&mut line, "bm", Some(case.field("bm", &best)));
    }
    if case.result.is_some() && !case.accepts_score(score) {
        set_field(
            &mut line,
            "result",
            score.and_then(result_of).map(|result| format!("result {}", result.name())),
        );
    } else if !case.accepts_score(score) {
        set_field(&mut line, "score", score.map(|score| format!("score {score}")));
    }
    line
}

/// Replaces, removes or appends the field called `name`.
fn set_field(line: &mut String, name: &str, text: Option<String>) {
    let fields = fields(line);
    let end = fields.last().map_or(0, |last| last.span.end);
    let (span, text) = match (fields.iter().position(|field| field.name == name), text) {
        (Some(index), Some(text)) => (fields[index].span.clone(), text),
        // The game comes first, so every named field has one before it.
        (Some(index), None) => (fields[index - 1].span.end..fields[index].span.end, String::new()),
        (None, text) => (end..end, text.map(|text| format!("; {text}")).unwrap_or_default()),
    };
    line.replace_range(span, &text);
}

/// Stores the blessed lines among `results`. All other bytes stay: comments, line ends and the encoding.
pub fn bless(path: &Path, results: &[Checked]) -> Result<()> {
    let blessed = results.iter().filter(|checked| checked.verdict == CaseVerdict::Blessed);
    let edits: Vec<_> =
        blessed.map(|Checked { entry, text, .. }| (entry.line, &*entry.text, &**text)).collect();
    if edits.is_empty() {
        return Ok(());
    }
    let output = OutputFile::claim(path, "a suite", |_| true, &[])?;
    let failed = || {
        format!("cannot bless {}: a line to be rewritten is not UTF-8, or has just changed", path.display())
    };
    output.write(edit(&fs::read(path).with_context(failed)?, &edits).with_context(failed)?)
}

/// Each edit is a line's number, its old text and its new. `None` unless they all find their old text, in order.
fn edit(bytes: &[u8], mut edits: &[(u64, &str, &str)]) -> Option<Vec<u8>> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes).filter(|&(encoding, _)| encoding != UTF_8) {
        let text =
            String::from_utf8(edit(encoding.decode_without_bom_handling(bytes).0.as_bytes(), edits)?).ok()?;
        let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(to_bytes).collect());
    }
    let (mut edited, mut number) = (Vec::new(), 0);
    for mut piece in bytes.split_inclusive(|byte| b"\r\n".contains(byte)).map(Vec::from) {
        number += u64::from(piece != b"\n" || !edited.ends_with(b"\r"));
        if let Some(((_, old, new), rest)) = edits.split_first().filter(|(edit, _)| edit.0 == number) {
            // What comes before the old text is a byte order mark.
            let start = piece.windows(old.len()).position(|text| text == old.as_bytes())?;
            piece.splice(start..start + old.len(), new.bytes());
            edits = rest;
        }
        edited.extend(piece);
    }
    edits.is_empty().then_some(edited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fields_at_odds_with_the_answer_change() {
        for (line, expected) in [
            ("connect4 ;  bm 1 2 ; id a  # why", "connect4 ;  bm 3 ; id a  # why"),
            ("connect4; depth 2 # why", "connect4; depth 2; bm 3 # why"),
            ("connect4; result draw; id a", "connect4; result win; id a"),
            ("connect4; am 3; id a", "connect4; id a; bm 3"),
            ("connect4; am 3 4; bm 1", "connect4; am 4; bm 3"),
            ("connect4; bm 3 4; score cp 0;", "connect4; bm 3 4; score mate 21 exact;"),
            ("connect4; bm 4; score mate 21", "connect4; bm 3; score mate 21"),
        ] {
            let case = Case::parse(line).unwrap();
            let played = case.position.drop_in(3).unwrap();
            assert_eq!(blessed_line(line, &case, played, "mate 21 exact".parse().ok(), Vec::new()), expected);
        }
    }
}
