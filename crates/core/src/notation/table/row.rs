//! Which text of a row is the position. Nothing here can see another row.

use super::header::{Header, TableSpec};
use super::records::Splitter;
use crate::game::{NotationError, Result, excerpt, refuse};
use crate::notation::fields::{check_digits_whole, is_name, words};
use crate::notation::position::{Notation, check_named_game};
use crate::notation::text::TextLine;

/// A line that is meant to hold a position.
pub struct TableRow {
    pub line: TextLine,
    /// The position's field, unless that is the whole line; or why the row is refused.
    pub(super) field: Result<Option<String>>,
    /// Where the position is not the first field: the row's id, and its other fields by name.
    pub id: Option<String>,
    pub others: Vec<(String, String)>,
    pub warning: Option<&'static str>,
    /// Black's name, White's and the result, as far as the header has them.
    pub(crate) story: [String; 3],
}

impl TableRow {
    /// The text of the position, or why there is none.
    pub fn text(&self) -> Result<&str> {
        self.field.as_ref().map(|field| field.as_deref().unwrap_or(&self.line.text)).map_err(Clone::clone)
    }

    pub(super) fn new(line: TextLine, field: Result<Option<String>>) -> Self {
        Self { line, field, id: None, others: Vec::new(), warning: None, story: Default::default() }
    }

    pub(super) fn whole(line: TextLine) -> Self {
        Self::new(line, Ok(None))
    }

    pub(super) fn is_position(&self, spec: &TableSpec) -> bool {
        self.text().is_ok_and(|text| spec.read(text).is_some())
    }

    /// The row whose position is `width` fields from `first`, and whose id is the first field.
    fn pick(spec: &TableSpec, line: TextLine, fields: &[String], first: usize, width: usize) -> Self {
        let field = match fields.get(first..first + width).map(|cells| cells.join(" ")).unwrap_or_default() {
            text if text.is_empty() => {
                Err(format!("field {} is empty; expected a position, or '-' for the empty board", first + 1)
                    .into())
            }
            text if spec.notation.is_some_and(Notation::is_digits) => {
                check_digits_whole(&text, true).map(|()| Some(text))
            }
            text => Ok(Some(text)),
        };
        Self { id: fields.first().filter(|_| first > 0).cloned(), ..Self::new(line, field) }
    }

    /// An error says that the header leaves the column in doubt.
    pub(super) fn under(
        header: &Header,
        spec: &TableSpec,
        line: TextLine,
        fields: &[String],
        splitter: &mut Splitter,
    ) -> Result<Self> {
        let (found, named) = (fields.len(), header.names.len());
        // More fields than names may be labels, unless they could be more moves.
        let has_labels = found > named && !matches!(spec.notation, None | Some(Notation::Moves));
        let is_unexplained = named == 1 || found == 1 || header.delimiter == b' ' || has_labels;
        if is_unexplained && header.candidates[0] == 0 && header.width == 1 {
            return Ok(Self::alone(spec, line, splitter));
        }
        if found > named {
            let cause =
                format!("the row has {found} fields and the header {named}; quote any separator in a field");
            return Ok(Self::new(line, Err(cause.into())));
        }
        let field = |index: usize| fields.get(index).map_or("", String::as_str);
        let first = choose_column(header, spec, field)?;
        let mut row = Self::pick(spec, line, fields, first, header.width);
        row.story = header.story.map(|column| column.map_or("", field).into());
        if let Some(Err(error)) = header.game.map(|column| check_named_game(spec.game, field(column))) {
            row.field = Err(error);
        }
        if first > 0 {
            let others: Vec<usize> = (0..first).chain(first + header.width..named).collect();
            row.id = header.id_column(&others).map(|index| field(index).into());
            row.others =
                others.iter().map(|&index| (header.names[index].clone(), field(index).into())).collect();
        }
        Ok(row)
    }

    /// A row that no header explains. The position comes first, unless `--column` says otherwise or an id is there.
    pub(super) fn alone(spec: &TableSpec, line: TextLine, splitter: &mut Splitter) -> Self {
        let is_digits = spec.notation.is_some_and(Notation::is_digits);
        if let Some(index) = spec.column_number() {
            let (_, fields) = splitter.guess(&line.text, index > 0 || is_digits);
            return Self::pick(spec, line, &fields, index, 1);
        }
        let Some(first) = words(&line.text).next().filter(|word| is_number(word)) else {
            return Self::whole(line);
        };
        let doubt = |column: usize, other: &str| {
            let (first, other) = (excerpt(first), excerpt(other));
            let advice = format!("choose with --column 1 or --column {column}");
            NotationError(format!("the position may be '{first}', or '{other}' after an id; {advice}"))
        };
        if is_digits {
            let doubt = rival_digits(spec, &line.text).map(|(column, other)| doubt(column, other));
            let field = check_digits_whole(&line.text, false).and(doubt.map_or(Ok(None), Err));
            return Self::new(line, field);
        }
        // A list of columns goes on with a number or a letter. Any other position after a number follows an id.
        let (_, fields) = splitter.guess(&line.text, false);
        let is_spelt =
            |text: &str| text.len() > 1 && text.starts_with(char::is_alphabetic) || text.contains(['/', '{']);
        let is_position = |text: &&String| is_spelt(text) && spec.read(text).is_some();
        match fields.get(1).filter(is_position) {
            Some(_) if spec.read(&fields[0]).is_none() => Self::pick(spec, line, &fields, 1, 1),
            Some(second) if fields.len() == 2 => {
                let cause = doubt(2, second);
                Self::new(line, Err(cause))
            }
            _ => Self::whole(line),
        }
    }
}

/// Of several candidates, those are left out that plainly hold something else in this row, such as an opening's name.
fn choose_column<'a>(header: &Header, spec: &TableSpec, field: impl Fn(usize) -> &'a str) -> Result<usize> {
    let mut columns = header.candidates.clone();
    if columns.len() > 1 {
        let key = |index: usize| spec.read(field(index)).map(|position| position.key());
        let is_other = |text: &str| text.is_empty() || is_name(text) || text.contains(['/', '{']);
        columns.retain(|&index| key(index).is_some() || !is_other(field(index)));
        columns.dedup_by_key(|index| key(*index));
    }
    let [one, other, ..] = columns[..] else { return Ok(*columns.first().unwrap_or(&header.candidates[0])) };
    let are_namesakes = header.names[one].eq_ignore_ascii_case(&header.names[other]);
    let [one, other] = [one, other].map(|index| match are_namesakes {
        true => (index + 1).to_string(),
        false => format!("'{}'", excerpt(&header.names[index])),
    });
    refuse!("two columns may hold the positions; choose with --column {one} or --column {other}")
}

/// A later number of the line, with its column from 1, that may be the position if the first number is an id.
///
/// A number in the range of Pons's scores is a score after a space, as in his test sets, or after many digits.
fn rival_digits<'a>(spec: &TableSpec, line: &'a str) -> Option<(usize, &'a str)> {
    let mut later = (1..).zip(words(line)).peekable();
    let (_, first) = later.next()?;
    let (is_long, is_spaced) = (first.len() >= 4, !line.contains([',', ';', '\t']));
    let is_score =
        |word: &str| word.parse().is_ok_and(|it: isize| it.unsigned_abs() <= spec.game.area().div_ceil(2));
    if is_long && is_spaced && is_score(later.peek()?.1) {
        return None;
    }
    let may_be_mistyped = |word: &str| !is_long && word.len() > 2;
    later.find(|&(_, word)| {
        let is_label = !is_number(word) || is_score(word) && (is_long || is_spaced);
        !is_label && (may_be_mistyped(word) || spec.read(word).is_some())
    })
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
