//! What the commands share in writing to a terminal, a pipe or a spreadsheet.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value as Json;

/// As a shell reports a command that Ctrl-C ended.
pub(super) const INTERRUPTED_STATUS: u8 = 130;

/// Spells out the control characters that could steer a terminal. The form `\u001b` is valid within JSON too.
pub(super) fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if !text.contains(is_harmful) {
        return text.into();
    }
    let spell = |letter| if is_harmful(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() };
    text.chars().map(spell).collect()
}

/// Writes text to standard output, as it is but for its control characters.
pub(super) fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(harmless(text).as_bytes())
}

/// Refuses a file name that ends like another format than the one that will be written.
pub(super) fn check_extension(path: &Path, written: &str) -> anyhow::Result<()> {
    const FORMATS: [&str; 11] =
        ["csv", "html", "jpg", "jsonl", "lib", "pdf", "png", "psq", "sgf", "suite", "svg"];
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_other = extension != written && FORMATS.iter().any(|format| extension == *format);
    anyhow::ensure!(!is_other, "'{}' would hold {written}, and not {}", path.display(), extension.display());
    Ok(())
}

/// Prints the whole result of a command.
pub(super) fn succeed(text: &str) -> anyhow::Result<ExitCode> {
    Ok(print(text).map(|()| ExitCode::SUCCESS)?)
}

/// For a command whose exit status is a verdict: a reader such as `head` must not end it early, with a success.
pub(super) fn print_despite_closed_pipe(text: &str) -> io::Result<()> {
    print(text).or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes a line to standard error. If that is closed, it is no reason to stop.
pub(super) fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}

/// Tells why an input is refused, and gives the status for that.
pub(super) fn refuse(error: impl std::fmt::Display) -> ExitCode {
    tell(&format!("error: {error}"));
    ExitCode::FAILURE
}

/// Shown only on a terminal, and only if the answers themselves are not.
pub(super) fn progress_bar(items: &str) -> ProgressBar {
    if io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    styled(
        ProgressBar::new_spinner(),
        &format!("{{spinner}} {{human_pos}} {items} in {{elapsed}}, {{per_sec}}"),
    )
}

/// The bar with this template. It is cleared when it is dropped.
pub(super) fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.reset_eta();
    bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}

/// A spreadsheet would run text that begins like a formula; a quote in front keeps it text.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.trim() != "-";
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// A row of CSV, without its line end. Unlike a CSV writer, it also quotes a cell that a spreadsheet would split at a
/// semicolon or a tab.
pub(super) fn csv_line<'a>(cells: impl IntoIterator<Item = Cow<'a, str>>) -> String {
    let quoted = |cell: Cow<'a, str>| match cell.contains([',', '"', '\n', '\r', ';', '\t']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")).into(),
        false => cell,
    };
    cells.into_iter().map(quoted).collect::<Vec<_>>().join(",")
}

/// A line of CSV or of JSON Lines, from an array of `values`. `names` are theirs, with commas between.
pub(super) fn table_row(names: &str, values: &Json, is_csv: bool) -> String {
    let values = values.as_array().into_iter().flatten();
    if is_csv {
        let cells = values.map(|value| match value {
            Json::String(text) => inert(text),
            Json::Null => "".into(),
            other => other.to_string().into(),
        });
        return csv_line(cells) + "\n";
    }
    // A map would sort its keys.
    let fields: Vec<_> =
        names.split(',').zip(values).map(|(name, value)| format!("\"{name}\":{value}")).collect();
    format!("{{{}}}\n", fields.join(","))
}

pub(super) fn csv_cell(value: &Option<impl ToString>) -> Cow<'static, str> {
    value.as_ref().map_or("".into(), |value| value.to_string().into())
}
