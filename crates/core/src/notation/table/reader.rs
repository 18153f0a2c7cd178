//! Tells rows from headers, titles and comments, and yields each row as soon as it is whole.

use std::collections::VecDeque;
use std::io;

use super::header::{Header, TableSpec, is_title};
use super::records::Splitter;
use super::row::TableRow;
use crate::game::excerpt;
use crate::notation::fields::{is_name, is_padding, is_spreadsheet_error, words};
use crate::notation::position::Notation;
use crate::notation::text::{Flaw, LINE_LIMIT, Lines, TextLine};

const MOST_TITLE_LINES: usize = 20;
const MOST_RECORD_LINES: usize = 200;

/// An error ends the table: the input cannot be read, or its header leaves the column in doubt.
pub struct TableReader<'a> {
    lines: Lines<'a>,
    pub spec: TableSpec,
    splitter: Splitter,
    header: Option<Header>,
    /// Whether a row has come since the start, or since the header.
    has_rows: bool,
    /// Whether the header has just replaced another one.
    is_header_new: bool,
    /// Lines of words at the top. They are a title if a header follows, and else bad rows.
    title: Vec<TextLine>,
    /// The lines of a record whose quoted field is still open.
    open: Vec<TextLine>,
    ready: VecDeque<io::Result<TableRow>>,
}

impl<'a> TableReader<'a> {
    pub fn new(lines: Lines<'a>, spec: TableSpec) -> Self {
        let (header, has_rows, is_header_new, title, open, ready) = Default::default();
        Self { lines, spec, splitter: Splitter::new(), header, has_rows, is_header_new, title, open, ready }
    }

    /// Whether the next row can be had without waiting for the source.
    pub fn has_row(&mut self) -> bool {
        while self.ready.is_empty() && self.lines.has_buffered_line() && self.advance() {}
        !self.ready.is_empty()
    }

    /// Reads one more line. False at the end of the input.
    fn advance(&mut self) -> bool {
        match self.lines.next() {
            Some(Ok(line)) => self.take(line),
            Some(Err(error)) => self.ready.push_back(Err(error)),
            None if !self.open.is_empty() => self.give_up_record(),
            None if !self.title.is_empty() => self.give_up_title(),
            None => return false,
        }
        true
    }

    fn take(&mut self, line: TextLine) {
        let text = line.text.trim_start_matches(|letter| is_padding(letter) || letter == '"');
        if !self.open.is_empty() {
            return self.extend_record(line);
        }
        // Of a line that is too long only the start is known, which may be blank when the rest is not.
        let is_blank = text.is_empty() && line.flaw != Some(Flaw::TooLong);
        if is_blank || text.starts_with("sep=") || self.is_comment(text) || self.take_header(&line.text, text)
        {
            return;
        }
        if !self.has_rows && self.header.is_none() && self.may_be_title(&line) {
            return self.title.push(line);
        }
        self.give_up_title();
        if line.flaw == Some(Flaw::TooLong) || text.starts_with('{') {
            return self.push(TableRow::new(line, Ok(None)));
        }
        match (&self.header, &self.spec.column) {
            (Some(_), _) => self.extend_record(line),
            (None, Some(name)) if self.spec.column_number().is_none() => {
                self.fail(line.number, format!("no header above names a column '{}'", excerpt(name)));
            }
            (None, _) => self.push_alone(line),
        }
    }

    /// `#` may also name the first column, or begin an id in it.
    fn is_comment(&mut self, text: &str) -> bool {
        let Some(rest) = text.strip_prefix('#') else { return false };
        let is_id = !rest.starts_with(' ') && self.is_row_with_id(text);
        let (delimiter, names) = self.splitter.guess(text, false);
        let is_header =
            names[0].trim_matches('"') == "#" && Header::new(&self.spec, delimiter, names).is_some();
        !(is_id || is_header || is_spreadsheet_error(text))
    }

    /// Whether a line has a field in the position's column, other than the first, that is no mere word.
    fn is_row_with_id(&mut self, text: &str) -> bool {
        let column = self.header.as_ref().map(|header| header.candidates[0]).or(self.spec.column_number());
        let (_, fields) = self.splitter.guess(text, false);
        column
            .filter(|&column| column > 0)
            .and_then(|column| fields.get(column))
            .is_some_and(|it| !is_name(it))
    }

    /// `start` is the line from its first word.
    fn take_header(&mut self, line: &str, start: &str) -> bool {
        if self.has_rows && start.starts_with(char::is_numeric) || start.starts_with(['{', '[']) {
            return false;
        }
        let are_names = words(line).all(is_name) && self.spec.read(line).is_none();
        let header = [false, are_names].into_iter().find_map(|may_be_space| {
            let (delimiter, names) = self.splitter.guess(line, may_be_space);
            Header::new(&self.spec, delimiter, names)
        });
        let Some(header) = header else { return false };
        // Joined files have several headers, but a row may have `opening` in a field of words too.
        let old = self.header.as_ref().filter(|old| old.is_certain && **old != header);
        let is_name = |field: &String| is_title(field) && self.spec.read(field).is_none();
        let is_row = old.is_some_and(|old| !header.names.get(old.candidates[0]).is_some_and(is_name));
        if is_row
            || (self.has_rows || old.is_some()) && !header.is_certain && self.header.as_ref() != Some(&header)
        {
            return false;
        }
        self.is_header_new = old.is_some() && self.has_rows;
        (self.header, self.has_rows, self.title) = (Some(header), false, Vec::new());
        true
    }

    /// Such a line waits for the next, so what looks more like a mistyped question is left out.
    fn may_be_title(&mut self, line: &TextLine) -> bool {
        let text = line.text.trim();
        let is_lone_word = words(text).count() == 1 && text.starts_with(char::is_lowercase);
        let is_prose = words(text).any(is_name) && !text.starts_with('{') && !is_lone_word;
        if !is_prose || self.title.len() == MOST_TITLE_LINES {
            return false;
        }
        let row = TableRow::alone(&self.spec, line.clone(), &mut self.splitter);
        let reads = |text: &str| self.spec.read(text).is_some();
        !words(text).next().is_some_and(|first| !is_name(first) && reads(first))
            && !row.text().is_ok_and(reads)
    }

    fn give_up_title(&mut self) {
        for line in std::mem::take(&mut self.title) {
            let (_, names) = self.splitter.guess(&line.text, false);
            let list = names.iter().take(12).map(|name| excerpt(name)).collect::<Vec<_>>().join("', '");
            match &self.spec.column {
                _ if names.len() == 1 || !names.iter().all(|name| is_title(name)) => self.push_alone(line),
                Some(name) => {
                    self.fail(
                        line.number,
                        format!("there is no column '{}'; the header has '{list}'", excerpt(name)),
                    );
                }
                None => {
                    let cause =
                        format!("none of '{list}' is a usual name for positions; choose with --column");
                    self.push(TableRow::new(line, Err(cause)));
                }
            }
        }
    }

    /// Adds a line to the open record, or begins one with it.
    fn extend_record(&mut self, line: TextLine) {
        let header = self.header.as_ref().expect("only a table with a header has records of several lines");
        let (delimiter, named) = (header.delimiter, header.names.len());
        // A line that is a whole row by itself shows that the quote above it was left open by mistake.
        let is_position = |fields: Vec<String>| self.spec.read(fields.get(header.candidates[0])?);
        let is_row = !self.open.is_empty()
            && line.text.matches('"').count().is_multiple_of(2)
            && self.splitter.split(&line.text, delimiter).and_then(is_position).is_some();
        self.open.push(line);
        let text = self.open.iter().map(|line| &line.text[..]).collect::<Vec<_>>().join("\n");
        if is_row || self.open.len() > MOST_RECORD_LINES || text.len() > LINE_LIMIT {
            return self.give_up_record();
        }
        let Some(fields) = self.splitter.split(&text, delimiter) else { return };
        let line = TextLine { text, ..std::mem::take(&mut self.open).swap_remove(0) };

        // Right under the header, dashes are a ruler, and a row of units may have one for the position.
        let is_dashes = |field: &String| field.chars().all(|letter| "-=_:\u{2013}\u{2014}".contains(letter));
        if !self.has_rows && fields.iter().all(is_dashes) && fields != ["-"] {
            return;
        }
        let may_be_units = !self.has_rows && !line.text.contains(char::is_numeric);
        let number = line.number;
        let is_list = matches!(self.spec.notation, None | Some(Notation::Moves)) && delimiter != b' ';
        let is_unexplained =
            named == 1 || fields.len() == 1 || delimiter == b' ' || fields.len() > named && !is_list;
        let row = match header.candidates[0] == 0 && header.width == 1 && is_unexplained {
            true => Ok(TableRow::alone(&self.spec, line, &mut self.splitter)),
            false => TableRow::under(header, &self.spec, line, &fields),
        };
        match row {
            Ok(row) if may_be_units && row.text().is_ok_and(|text| words(text).next() == Some("-")) => {
                let warning =
                    "'-' under the header is read as the empty board; delete the row if it holds units";
                self.push(TableRow { warning: Some(warning), ..row });
            }
            Ok(row) => self.push(row),
            Err(cause) => self.fail(number, cause),
        }
    }

    /// Refuses the first line of the open record, and reads the others again.
    fn give_up_record(&mut self) {
        let mut lines = std::mem::take(&mut self.open);
        self.push(TableRow::new(
            lines.remove(0),
            Err("a quote opens a field here, and none closes it".into()),
        ));
        lines.into_iter().for_each(|line| self.take(line));
    }

    fn push_alone(&mut self, line: TextLine) {
        let row = TableRow::alone(&self.spec, line, &mut self.splitter);
        self.push(row);
    }

    fn push(&mut self, mut row: TableRow) {
        match row.line.flaw {
            Some(Flaw::NotUtf8) if row.text().is_ok_and(|text| self.spec.read(text).is_some()) => {
                row.warning =
                    Some("the line is not valid UTF-8, so some letters beside the position are lost");
            }
            Some(flaw) => row.field = Err(flaw.to_string()),
            None => {}
        }
        if std::mem::take(&mut self.is_header_new) {
            row.warning = Some("the line of names above is read as a new header");
        }
        self.has_rows = true;
        self.ready.push_back(Ok(row));
    }

    fn fail(&mut self, line: u64, cause: String) {
        self.ready.push_back(Err(io::Error::other(format!("line {line}: {cause}"))));
    }
}

impl Iterator for TableReader<'_> {
    type Item = io::Result<TableRow>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.advance() {}
        self.ready.pop_front()
    }
}
