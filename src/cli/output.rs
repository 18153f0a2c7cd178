//! What the commands that write a row for each item share.

use std::borrow::Cow;
use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressStyle};

/// Shown only on a terminal, and only if the answers themselves are not.
pub(super) fn progress_bar(items: &str) -> ProgressBar {
    if io::stdout().is_terminal() || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(&format!(
        "{{spinner}} {{human_pos}} {items} in {{elapsed}}, {{per_sec}}"
    ));
    ProgressBar::new_spinner().with_style(style.expect("the template is well formed"))
}

/// For a command whose exit status is a verdict: a reader such as `head` must not end it early, with a success.
pub(super) fn despite_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A spreadsheet would run text that begins like a formula; a quote in front keeps it text.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.trim() != "-";
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// A row of CSV, without its line end. A cell is also quoted if a spreadsheet that splits at semicolons or tabs would
/// split it.
pub(super) fn csv_line<'a>(cells: impl IntoIterator<Item = Cow<'a, str>>) -> String {
    let quoted = |cell: Cow<'a, str>| -> Cow<'a, str> {
        if !cell.contains([',', '"', '\n', '\r', ';', '\t']) {
            return cell;
        }
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::Always)
            .buffer_capacity(256)
            .from_writer(Vec::new());
        writer.write_record([&*cell]).expect("memory accepts any text");
        String::from_utf8_lossy(writer.into_inner().expect("as above").trim_ascii_end()).into_owned().into()
    };
    cells.into_iter().map(quoted).collect::<Vec<_>>().join(",")
}

pub(super) fn csv_cell(value: &Option<impl ToString>) -> Cow<'static, str> {
    value.as_ref().map_or("".into(), |value| value.to_string().into())
}
