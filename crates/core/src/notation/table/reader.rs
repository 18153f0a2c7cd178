//! The rows of a table, each as soon as its line has arrived.

use std::collections::VecDeque;
use std::io;

use super::header::{Header, TableSpec, is_header_in_words, is_title, names_ids};
use super::records::Splitter;
use crate::game::excerpt;
use crate::notation::fields::{
    check_digits_whole, has_thousands_separator, is_name, is_padding, is_spreadsheet_error, words,
};
use crate::notation::position::Notation;
use crate::notation::text::{Flaw, LINE_LIMIT, Lines, TextLine};

/// The most lines of a title above the header, and of one quoted field.
const MOST_TITLE_LINES: usize = 20;
const MOST_FIELD_LINES: usize = 200;

/// A line that is meant to hold a position.
pub struct TableRow {
    pub line: TextLine,
    /// The position's field, unless that is the whole line; or why the row is refused.
    field: Result<Option<String>, String>,
    /// Where the position is not the first field: the row's id, and its other fields by name.
    pub id: Option<String>,
    pub others: Vec<(String, String)>,
    pub warning: Option<&'static str>,
}

impl TableRow {
    fn whole(line: TextLine) -> Self {
        let field = line.flaw.map_or(Ok(None), |flaw| Err(flaw.to_string()));
        Self { line, field, id: None, others: Vec::new(), warning: None }
    }

    fn refused(line: TextLine, cause: String) -> Self {
        Self { field: Err(cause), ..Self::whole(line) }
    }

    /// The text of the position, or why there is none.
    pub fn text(&self) -> Result<&str, String> {
        self.field.as_ref().map(|field| field.as_deref().unwrap_or(&self.line.text)).map_err(String::clone)
    }
}

/// What the rows of a table without a header have shown of its first field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstField {
    Unknown,
    IsPosition,
    MayBeId,
}

/// An error ends the table: the input cannot be read, or its header leaves the column in doubt.
pub struct TableReader<'a> {
    lines: Lines<'a>,
    pub spec: TableSpec,
    splitter: Splitter,
    header: Option<Header>,
    is_under_header: bool,
    first_field: FirstField,
    has_rows: bool,
    /// Lines at the top that hold no position. They are a title if a header follows, and else bad rows.
    held: Vec<TextLine>,
    ready: VecDeque<TableRow>,
}

impl<'a> TableReader<'a> {
    pub fn new(lines: Lines<'a>, spec: TableSpec) -> Self {
        Self {
            lines,
            spec,
            splitter: Splitter::default(),
            header: None,
            is_under_header: false,
            first_field: FirstField::Unknown,
            has_rows: false,
            held: Vec::new(),
            ready: VecDeque::new(),
        }
    }

    /// Whether the next line can be had without waiting for the source.
    pub fn has_buffered_line(&self) -> bool {
        !self.ready.is_empty() || self.lines.has_buffered_line()
    }

    /// Reads one more line. `Ok(false)` at the end of the input.
    pub fn advance(&mut self) -> io::Result<bool> {
        let Some(line) = self.lines.next().transpose()? else {
            self.release_held().map_err(io::Error::other)?;
            return Ok(false);
        };
        let number = line.number;
        self.take(line).map_err(|cause| io::Error::other(format!("line {number}: {cause}")))?;
        // A caller who waits for the answer to a bad first line must get it.
        if !self.held.is_empty() && (!self.lines.has_buffered_line() || self.held.len() > MOST_TITLE_LINES) {
            self.release_held().map_err(io::Error::other)?;
        }
        Ok(true)
    }

    /// The next row among the lines read so far.
    pub fn pop(&mut self) -> Option<TableRow> {
        self.ready.pop_front()
    }

    fn take(&mut self, line: TextLine) -> Result<(), String> {
        let text = line.text.trim_start_matches(|letter| is_padding(letter) || letter == '"');
        // Of a line that is too long only the start is known, which may be blank when the rest is not.
        let is_blank = text.is_empty() && line.flaw != Some(Flaw::TooLong);
        let is_number_column = text
            .strip_prefix('#')
            .is_some_and(|rest| rest.trim_start_matches('"').starts_with([',', ';', '\t']));
        let is_comment = text.starts_with('#') && !is_spreadsheet_error(text) && !self.begins_row(text);
        let is_header = !is_blank && (!is_comment || is_number_column) && self.take_header(&line.text);
        if is_blank || is_comment || is_header || is_header_in_words(text) {
            return Ok(());
        }
        let is_first = !self.has_rows && self.header.is_none();
        if is_first
            && is_prose(text)
            && self.spec.read(&line.text).is_none()
            && self.split_by_flag(&line.text).is_none()
        {
            self.held.push(line);
            return Ok(());
        }
        self.release_held()?;
        let row = if line.flaw.is_some() || text.starts_with('{') {
            Some(TableRow::whole(line))
        } else if self.header.is_some() {
            self.row_under_header(line)?
        } else {
            Some(self.row_without_header(line)?)
        };
        self.has_rows = true;
        self.ready.extend(row);
        Ok(())
    }

    /// Whether `#12` is an id in the first column, and so no comment.
    fn begins_row(&self, text: &str) -> bool {
        let is_later = self.header.as_ref().is_some_and(|header| {
            header.candidates[0].start > 0 && text.contains(char::from(header.delimiter))
        });
        is_later && text[1..].starts_with(char::is_numeric)
    }

    fn take_header(&mut self, text: &str) -> bool {
        // Most rows begin with a digit, and need no further look.
        let start = text.trim_start_matches(|letter| is_padding(letter) || letter == '"');
        if self.has_rows && start.starts_with(|letter: char| letter.is_ascii_digit())
            || start.starts_with(['{', '['])
        {
            return false;
        }
        let (mut delimiter, mut names) = self.splitter.guess(text);
        let is_one_word =
            matches!(self.spec.notation, Some(Notation::Pons | Notation::Digits | Notation::Pos));
        if names.len() == 1 && is_one_word && words(text).next().is_some_and(names_ids) {
            (delimiter, names) = (b' ', words(text).map(String::from).collect());
        }
        // A row that has `board` in a field of words is still a row.
        let column = self.header.as_ref().and_then(|header| names.get(header.candidates[0].start));
        if column.is_some_and(|field| !is_title(field) || self.spec.read(field).is_some()) {
            return false;
        }
        let Some(header) = Header::new(&self.spec, delimiter, names) else { return false };
        (self.header, self.is_under_header) = (Some(header), true);
        self.held.clear();
        true
    }

    fn release_held(&mut self) -> Result<(), String> {
        for line in std::mem::take(&mut self.held) {
            let (_, names) = self.splitter.guess(&line.text);
            let is_header = names.len() > 1 && names.iter().all(|name| is_title(name));
            let list = names.iter().take(12).map(|name| excerpt(name)).collect::<Vec<_>>().join("', '");
            if let Some(column) =
                self.spec.column.as_ref().filter(|_| is_header && self.spec.column_number().is_none())
            {
                return Err(format!(
                    "line {}: there is no column '{}'; the header has '{list}'",
                    line.number,
                    excerpt(column)
                ));
            }
            if is_header && names_ids(&names[0]) {
                self.first_field = FirstField::MayBeId;
            }
            let cause =
                format!("none of '{list}' is a usual name for positions; choose their column with --column");
            self.ready.push_back(if is_header {
                TableRow::refused(line, cause)
            } else {
                TableRow::whole(line)
            });
            self.has_rows = true;
        }
        Ok(())
    }

    fn row_under_header(&mut self, mut line: TextLine) -> Result<Option<TableRow>, String> {
        let delimiter = self.header.as_ref().map_or(b',', |header| header.delimiter);
        let Some(fields) = self.record(&mut line, delimiter) else {
            return Ok(Some(TableRow::refused(
                line,
                "a quote opens a field here, and none closes it".into(),
            )));
        };
        let header = self.header.as_mut().expect("the caller has a header");
        let mut warning = None;
        if self.is_under_header {
            let is_rule =
                |field: &String| field.chars().all(|letter| "-=_:\u{2013}\u{2014}".contains(letter));
            let is_empty_board = header
                .candidates
                .iter()
                .any(|columns| fields.get(columns.start).is_some_and(|field| field == "-"));
            if fields.iter().all(is_rule) && (fields.len() > 1 || !is_empty_board) {
                return Ok(None);
            }
            if is_empty_board && !line.text.contains(char::is_numeric) {
                warning =
                    Some("'-' under the header is read as the empty board; delete the row if it holds units");
            }
            header.settle(&self.spec, &fields)?;
            self.is_under_header = false;
        }
        let columns = header.candidates[0].clone();
        let (is_moves, is_surplus) =
            (matches!(self.spec.notation, None | Some(Notation::Moves)), fields.len() > header.names.len());
        if columns.start == 0
            && (header.names.len() == 1 || is_surplus && !is_moves || fields.len() == 1)
            && self.spec.column_number().is_none()
        {
            return Ok(Some(TableRow { warning, ..self.row_by_first_field(line) }));
        }
        let (found, named) = (fields.len(), header.names.len());
        if is_surplus {
            let cause = format!(
                "the row has {found} fields and the header {named}; put quotes around a field that holds the separator"
            );
            return Ok(Some(TableRow::refused(line, cause)));
        }
        let mut row = TableRow { warning, ..pick(&self.spec, line, &fields, columns.clone()) };
        if columns.start > 0 {
            let field = |index: usize| fields.get(index).cloned().unwrap_or_default();
            row.id = header.id_column().map(field);
            row.others = (0..named)
                .filter(|index| !columns.contains(index))
                .map(|index| (header.names[index].clone(), field(index)))
                .collect();
        }
        Ok(Some(row))
    }

    /// The fields of a record. One that has a line end in a quoted field takes the next lines into `line`.
    fn record(&mut self, line: &mut TextLine, delimiter: u8) -> Option<Vec<String>> {
        let mut fields = self.splitter.split(&line.text, delimiter);
        for _ in 0..MOST_FIELD_LINES {
            if fields.is_some() || line.text.len() > LINE_LIMIT {
                break;
            }
            line.text = format!("{}\n{}", line.text, self.lines.next()?.ok()?.text);
            fields = self.splitter.split(&line.text, delimiter);
        }
        fields
    }

    /// The fields of a line, if `--column` gives a number and that field is a position.
    fn split_by_flag(&mut self, text: &str) -> Option<Vec<String>> {
        let index = self.spec.column_number()?;
        Some(self.splitter.guess(text).1)
            .filter(|fields| fields.get(index).is_some_and(|field| self.spec.read(field).is_some()))
    }

    fn row_without_header(&mut self, line: TextLine) -> Result<TableRow, String> {
        match (self.spec.column_number(), &self.spec.column) {
            (Some(index), _) => {
                let (_, mut fields) = self.splitter.guess(&line.text);
                if fields.len() == 1 && index > 0 {
                    fields = words(&line.text).map(String::from).collect();
                }
                let id = fields.first().filter(|_| index > 0).cloned();
                Ok(TableRow { id, ..pick(&self.spec, line, &fields, index..index + 1) })
            }
            (None, Some(name)) => Err(format!("no header above names a column '{}'", excerpt(name))),
            (None, None) => Ok(self.row_by_first_field(line)),
        }
    }

    /// A row that nothing but its own fields explain. The position comes first, unless a number before it is an id.
    fn row_by_first_field(&mut self, line: TextLine) -> TableRow {
        if self.first_field == FirstField::IsPosition {
            return TableRow::whole(line);
        }
        let mut row_words = words(&line.text);
        let pair = row_words.next().zip(row_words.next());
        drop(row_words);
        let Some((first, second)) = pair else {
            return TableRow::whole(line);
        };
        let is_digits = self.spec.notation.is_some_and(Notation::is_digits);
        if !first.bytes().all(|byte| byte.is_ascii_digit()) {
            return TableRow::whole(line);
        }
        if !is_digits && self.first_field == FirstField::Unknown {
            // Where a number is no position, it can only be an id.
            let has_id = !second.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-')
                || second.contains('/');
            let fields = if has_id { self.splitter.guess(&line.text).1 } else { Vec::new() };
            let is_second = fields.len() > 1
                && self.spec.read(&fields[0]).is_none()
                && self.spec.read(&fields[1]).is_some();
            return if is_second {
                TableRow { id: Some(fields[0].clone()), ..pick(&self.spec, line, &fields, 1..2) }
            } else {
                TableRow::whole(line)
            };
        }
        // A score has at most two digits. A longer number that is also a position leaves the row in doubt.
        if self.first_field == FirstField::Unknown && !has_thousands_separator(&line.text) {
            match self.spec.read(second) {
                Some(_) if second.len() > first.len().max(2) => self.first_field = FirstField::MayBeId,
                None if second.len() <= 3 && self.spec.read(first).is_some() => {
                    self.first_field = FirstField::IsPosition
                }
                _ => {}
            }
        }
        if self.first_field != FirstField::MayBeId {
            return TableRow::whole(line);
        }
        let (first, second) = (excerpt(first), excerpt(second));
        let cause = format!(
            "the position may be '{first}', or '{second}' after an id; choose with --column 1 or --column 2"
        );
        TableRow::refused(line, cause)
    }
}

impl Iterator for TableReader<'_> {
    type Item = io::Result<TableRow>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.pop().map(Ok)
    }
}

fn pick(spec: &TableSpec, line: TextLine, fields: &[String], columns: std::ops::Range<usize>) -> TableRow {
    let text = fields.get(columns.clone()).map(|cells| cells.join(" ")).filter(|text| !text.is_empty());
    if spec.notation.is_some_and(Notation::is_digits)
        && let Some(Err(cause)) = text.as_ref().map(|text| check_digits_whole(text, true))
    {
        return TableRow::refused(line, cause);
    }
    let empty =
        || format!("field {} is empty; expected a position, or '-' for the empty board", columns.start + 1);
    TableRow { field: text.map(Some).ok_or_else(empty), ..TableRow::whole(line) }
}

/// Whether a line has a word in it, as a title does.
fn is_prose(text: &str) -> bool {
    !text.starts_with('{') && words(text).any(is_name)
}
