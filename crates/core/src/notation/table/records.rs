//! The fields of a CSV record.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// In the order of preference: a comma is the likeliest to stand inside a field.
const DELIMITERS: [u8; 4] = *b"\t;, ";

/// A CSV parser for each delimiter. Building one takes far longer than a row does.
pub(super) struct Splitter([Reader; DELIMITERS.len()]);

impl Splitter {
    pub fn new() -> Self {
        Self(DELIMITERS.map(|delimiter| ReaderBuilder::new().delimiter(delimiter).build()))
    }

    /// The trimmed fields, less the empty ones at the end. `None` if a quoted field is not closed.
    pub fn split(&mut self, record: &str, delimiter: u8) -> Option<Vec<String>> {
        let reader = &mut self.0[DELIMITERS.iter().position(|&known| known == delimiter)?];
        reader.reset();
        let input = [record, "\n"].concat();
        let (mut rest, mut buffer, mut fields) = (input.as_bytes(), vec![0; input.len()], Vec::new());
        while !rest.is_empty() {
            let (ReadFieldResult::Field { .. }, read, written) = reader.read_field(rest, &mut buffer) else {
                return None;
            };
            rest = &rest[read..];
            let field = String::from_utf8_lossy(&buffer[..written]);
            // The parser lets any quote close a field, even the one that opens a field of a later row.
            if field.contains('\n') && !record.contains(&format!("\"{}\"", field.replace('"', "\"\""))) {
                return None;
            }
            fields.extend((delimiter != b' ' || written > 0).then(|| field.trim().to_string()));
        }
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        Some(fields)
    }

    /// The first delimiter that splits a line, and the fields. With none, it is a comma.
    pub fn guess(&mut self, line: &str, may_be_space: bool) -> (u8, Vec<String>) {
        let is_possible = |&byte: &u8| line.as_bytes().contains(&byte) && (byte != b' ' || may_be_space);
        let splits = |delimiter| Some((delimiter, self.split(line, delimiter).filter(|all| all.len() > 1)?));
        let found = DELIMITERS.into_iter().filter(is_possible).find_map(splits);
        found.unwrap_or_else(|| (b',', vec![crate::notation::fields::unwrapped(line).into()]))
    }
}
