//! Tells rows from headers, titles and comments, and yields each row as soon as it is whole.

use std::collections::VecDeque;
use std::io;

use super::header::{Header, TableSpec, is_title};
use super::records::Splitter;
use super::row::TableRow;
use crate::game::excerpt;
use crate::notation::fields::{is_name, is_padding, is_spreadsheet_error, words};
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
    /// For the next row.
    warning: Option<&'static str>,
    /// Lines of words at the top. They are a title if a header follows, and else bad rows.
    title: Vec<TextLine>,
    /// The lines of a record whose quoted field is still open.
    open: Vec<TextLine>,
    ready: VecDeque<io::Result<TableRow>>,
}

impl<'a> TableReader<'a> {
    pub fn new(lines: Lines<'a>, spec: TableSpec) -> Self {
        let (header, has_rows, warning, title, open, ready) = Default::default();
        Self { lines, spec, splitter: Splitter::new(), header, has_rows, warning, title, open, ready }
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
        if !self.open.is_empty() {
            return self.extend_record(line);
        }
        let text = line.text.trim_start_matches(|letter| is_padding(letter) || letter == '"');
        // Of a line that is too long only the start is known, which may be blank when the rest is not.
        let is_blank = text.is_empty() && line.flaw != Some(Flaw::TooLong);
        let is_markup = text.starts_with("sep=") || text.starts_with("```");
        // Most rows begin with a digit, and need no further look.
        let may_be_names = !(self.has_rows && text.starts_with(char::is_numeric) || text.starts_with('{'));
        if is_blank || is_markup || self.is_comment(text) || may_be_names && self.take_header(&line.text) {
            return;
        }
        if may_be_names && !self.has_rows && self.header.is_none() && self.may_be_title(&line) {
            return self.title.push(line);
        }
        self.give_up_title();
        // Under a header, JSON in quotes is a field.
        let is_json = text.starts_with('{') && (self.header.is_none() || !line.text.starts_with('"'));
        match (&self.header, self.spec.column_name()) {
            _ if line.flaw == Some(Flaw::TooLong) || is_json => self.push(TableRow::whole(line)),
            (Some(_), _) => self.extend_record(line),
            (None, Some(name)) => self.fail(line.number, format!("no header above has a column '{name}'")),
            (None, None) => self.push_alone(line),
        }
    }

    /// `#` may also name the first column, or begin an id in it.
    fn is_comment(&mut self, text: &str) -> bool {
        let Some(rest) = text.strip_prefix('#') else { return false };
        let (delimiter, fields) = self.splitter.guess(text, false);
        let column = self.header.as_ref().map(|header| header.candidates[0]).or(self.spec.column_number());
        let position = fields.get(column.unwrap_or(0)).filter(|_| column > Some(0) && !rest.starts_with(' '));
        let is_row = position.is_some_and(|field| !is_name(field)) || is_spreadsheet_error(text);
        !is_row
            && (fields[0].trim_matches('"') != "#" || Header::new(&self.spec, delimiter, fields).is_none())
    }

    fn take_header(&mut self, line: &str) -> bool {
        let are_names = words(line).all(is_name) && self.spec.read(line).is_none();
        let header = [false, are_names].into_iter().find_map(|may_be_space| {
            let (delimiter, names) = self.splitter.guess(line, may_be_space);
            Header::new(&self.spec, delimiter, names)
        });
        let Some(header) = header.filter(|_| !line.starts_with('[')) else { return false };
        // Joined files have several headers, but a row may have `opening` in a field of words too.
        let is_repeated = self.header.as_ref() == Some(&header);
        let old = self.header.as_ref().filter(|old| old.is_certain && !is_repeated);
        let is_name = |field: &String| is_title(field) && self.spec.read(field).is_none();
        let may_replace =
            |old: &Header| header.is_certain && header.names.get(old.candidates[0]).is_some_and(is_name);
        if !old.map_or(is_repeated || header.is_certain || !self.has_rows, may_replace) {
            return false;
        }
        self.warning =
            old.filter(|_| self.has_rows).map(|_| "the line of names above is read as a new header");
        (self.header, self.has_rows, self.title) = (Some(header), false, Vec::new());
        true
    }

    /// Such a line waits for the next, so what looks more like a mistyped question is left out.
    fn may_be_title(&mut self, line: &TextLine) -> bool {
        let Some(first) = words(&line.text).next() else { return false };
        let is_lone_word = words(&line.text).count() == 1 && first.starts_with(char::is_lowercase);
        let is_prose = words(&line.text).any(is_name) && !is_lone_word && self.title.len() < MOST_TITLE_LINES;
        let row = TableRow::alone(&self.spec, line.clone(), &mut self.splitter);
        is_prose && !row.is_position(&self.spec) && (is_name(first) || self.spec.read(first).is_none())
    }

    fn give_up_title(&mut self) {
        for line in std::mem::take(&mut self.title) {
            let (_, names) = self.splitter.guess(&line.text, false);
            let list = names.iter().take(12).map(|name| excerpt(name)).collect::<Vec<_>>().join("', '");
            let advice = format!("none of '{list}' is a usual name for positions; choose with --column");
            match self.spec.column_name() {
                _ if names.len() == 1 || !names.iter().all(|name| is_title(name)) => self.push_alone(line),
                Some(name) => self.fail(line.number, format!("no column '{name}'; the header has '{list}'")),
                None => self.push(TableRow::new(line, Err(advice.into()))),
            }
        }
    }

    /// Adds a line to the open record, or begins one with it.
    fn extend_record(&mut self, line: TextLine) {
        let header = self.header.as_ref().expect("only a table with a header has records of several lines");
        // A line that is a whole row by itself shows that the quote above it was left open by mistake.
        let position = |fields: Vec<String>| self.spec.read(fields.get(header.candidates[0])?);
        let is_row = !self.open.is_empty()
            && line.text.matches('"').count().is_multiple_of(2)
            && self.splitter.split(&line.text, header.delimiter).and_then(position).is_some();
        self.open.push(line);
        let text = self.open.iter().map(|line| &line.text[..]).collect::<Vec<_>>().join("\n");
        if is_row || self.open.len() > MOST_RECORD_LINES || text.len() > LINE_LIMIT {
            return self.give_up_record();
        }
        let Some(fields) = self.splitter.split(&text, header.delimiter) else { return };
        let line @ TextLine { number, .. } = TextLine { text, ..std::mem::take(&mut self.open).remove(0) };

        // Right under the header, dashes are a ruler, and a row of units may have one for the position.
        let is_dashes = |field: &String| field.chars().all(|letter| "-=_:\u{2013}\u{2014}".contains(letter));
        if !self.has_rows && fields.iter().all(is_dashes) && fields != ["-"] {
            return;
        }
        let is_empty_board = fields.get(header.candidates[0]).is_some_and(|field| field == "-");
        if !self.has_rows && is_empty_board && !line.text.contains(char::is_numeric) {
            self.warning = Some("'-' under the header is the empty board; delete the row if it holds units");
        }
        match TableRow::under(header, &self.spec, line, &fields, &mut self.splitter) {
            Ok(row) => self.push(row),
            Err(cause) => self.fail(number, cause),
        }
    }

    /// Refuses the first line of the open record, and reads the others again.
    fn give_up_record(&mut self) {
        let (mut lines, cause) = (std::mem::take(&mut self.open), "a quote opens here, and none closes it");
        self.push(TableRow::new(lines.remove(0), Err(cause.into())));
        lines.into_iter().for_each(|line| self.take(line));
    }

    fn push_alone(&mut self, line: TextLine) {
        let row = TableRow::alone(&self.spec, line, &mut self.splitter);
        self.push(row);
    }

    fn push(&mut self, mut row: TableRow) {
        (row.warning, self.has_rows) = (self.warning.take(), true);
        if row.line.flaw == Some(Flaw::NotUtf8) && row.is_position(&self.spec) {
            row.warning = Some("the line is not valid UTF-8, so some letters beside the position are lost");
        } else if let Some(flaw) = row.line.flaw {
            row.field = Err(flaw.to_string().into());
        }
        self.ready.push_back(Ok(row));
    }

    fn fail(&mut self, line: u64, cause: impl std::fmt::Display) {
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
