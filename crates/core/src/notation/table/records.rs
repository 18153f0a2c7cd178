//! Splitting one line into the fields of a CSV record.

use std::collections::VecDeque;

use csv::{Reader, ReaderBuilder, StringRecord};

/// In the order of preference: a comma is the likeliest to stand inside a field.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

/// The CSV reader of each delimiter, made when first needed. Making one takes far longer than a row does.
#[derive(Default)]
pub(super) struct Splitter([Option<Reader<VecDeque<u8>>>; DELIMITERS.len()]);

impl Splitter {
    /// The trimmed fields, less the empty ones at the end. `None` if a quoted field goes on past the line.
    pub fn split(&mut self, line: &str, delimiter: u8) -> Option<Vec<String>> {
        let Some(index) = DELIMITERS.iter().position(|&known| known == delimiter) else {
            return Some(line.split_whitespace().map(|word| word.trim_matches('"').into()).collect());
        };
        let reader = self.0[index].get_or_insert_with(|| {
            ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(VecDeque::new())
        });
        reader.get_mut().extend(line.bytes().chain([b'\n']));
        let mut record = StringRecord::new();
        // The reader runs into the end of its input only if the line end did not close the record.
        if !reader.read_record(&mut record).is_ok_and(|has_record| has_record)
            || reader.is_done()
            || is_open(line, &record)
        {
            self.0[index] = None;
            return None;
        }
        let mut fields: Vec<String> = record.iter().map(|field| field.trim().into()).collect();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        Some(fields)
    }

    /// The fields of a line whose delimiter is not known, with the first delimiter that splits it; else a comma.
    pub fn guess(&mut self, line: &str) -> (u8, Vec<String>) {
        let mut whole = None;
        for delimiter in DELIMITERS.into_iter().filter(|delimiter| line.as_bytes().contains(delimiter)) {
            match self.split(line, delimiter) {
                Some(fields) if fields.len() > 1 => return (delimiter, fields),
                fields => whole = whole.or(fields.map(|fields| (delimiter, fields))),
            }
        }
        whole.unwrap_or_else(|| (b',', vec![line.trim().trim_matches('"').into()]))
    }
}

/// Whether the line end that we added was taken into the last field.
fn is_open(line: &str, record: &StringRecord) -> bool {
    record.as_slice().matches('\n').count() > line.matches('\n').count()
}
