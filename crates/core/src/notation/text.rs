//! Lines of text as people really save them: any line end, a BOM, UTF-16. Every reader starts here.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line that is read, in bytes.
pub(crate) const LINE_LIMIT: usize = 1 << 20;

/// The likeliest encoding of the texts of a file that names none.
pub(super) fn guess_encoding<'a>(texts: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for text in texts.filter(|text| !text.is_ascii()) {
        detector.feed(text, false);
        detector.feed(b" ", false);
    }
    detector.guess(None, Utf8Detection::Allow)
}

/// Why a line could not be read as meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("the line is longer than the limit of 1 MB")]
    TooLong,
    #[error("the line is not valid UTF-8")]
    NotUtf8,
}

/// One line, without its line end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// Counted from 1.
    pub number: u64,
    /// With a flaw, as much as could be read, so that a caller can still tell a comment or a command.
    pub text: String,
    pub flaw: Option<Flaw>,
}

/// Yields each line as soon as its end has arrived, in bounded memory.
pub struct Lines<'a> {
    source: BufReader<Box<dyn Read + Send + 'a>>,
    number: u64,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self { source: BufReader::new(Box::new(source)), number: 0, after_carriage_return: false }
    }

    /// Whether the next line can be had without waiting for the source.
    pub fn has_buffered_line(&self) -> bool {
        self.source.buffer().iter().skip(1).any(|&byte| is_line_end(byte))
    }

    /// The decoder could look for a BOM itself, but it would wait for three bytes, and a whole line may have two.
    fn follow_bom(&mut self) -> io::Result<()> {
        let start = fill(&mut self.source)?;
        let Some((encoding, _)) = Encoding::for_bom(start) else { return Ok(()) };
        // A damaged line that begins like a BOM must not swallow its own line end, and so all later lines.
        if encoding != UTF_8 && (!start.contains(&b'\n') || encoding.decode(start).0.contains('\n')) {
            let raw = std::mem::replace(&mut self.source, BufReader::new(Box::new(io::empty())));
            self.source =
                BufReader::new(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(raw)));
        }
        Ok(())
    }

    fn read_line(&mut self) -> io::Result<Option<TextLine>> {
        if self.number == 0 {
            self.follow_bom()?;
        }
        if std::mem::take(&mut self.after_carriage_return) && fill(&mut self.source)?.starts_with(b"\n") {
            self.source.consume(1);
        }
        let mut bytes = Vec::new();
        loop {
            let chunk = fill(&mut self.source)?;
            if chunk.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = chunk.iter().position(|&byte| is_line_end(byte));
            let (length, is_last) = (end.unwrap_or(chunk.len()), end.is_some() || chunk.is_empty());
            bytes.extend_from_slice(&chunk[..length.min(LINE_LIMIT + 1 - bytes.len())]);
            self.after_carriage_return = chunk.get(length) == Some(&b'\r');
            self.source.consume(end.map_or(length, |end| end + 1));
            if is_last {
                self.number += 1;
                return Ok(Some(TextLine::decode(self.number, &bytes)));
            }
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = io::Result<TextLine>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
    }
}

impl TextLine {
    fn decode(number: u64, bytes: &[u8]) -> Self {
        const KEPT_OF_LONG_LINE: usize = 256;
        let too_long = (bytes.len() > LINE_LIMIT).then_some(Flaw::TooLong);
        let text = String::from_utf8_lossy(too_long.map_or(bytes, |_| &bytes[..KEPT_OF_LONG_LINE]));
        let flaw = too_long.or(matches!(text, Cow::Owned(_)).then_some(Flaw::NotUtf8));
        // Joined files carry a BOM on later lines too.
        Self { number, text: text.trim_start_matches('\u{feff}').into(), flaw }
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn fill(source: &mut impl BufRead) -> io::Result<&[u8]> {
    loop {
        match source.fill_buf().map(<[u8]>::is_empty) {
            Ok(true) => return Ok(&[]),
            Ok(false) => return source.fill_buf(),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<(String, Option<Flaw>)> {
        Lines::new(bytes).map(|line| line.map(|line| (line.text, line.flaw)).unwrap()).collect()
    }

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for saved in [
            "3 3 4\n\né\n".as_bytes().to_vec(),
            "3 3 4\r\n\r\né".as_bytes().to_vec(),
            "3 3 4\r\ré\r".as_bytes().to_vec(),
            "\u{feff}3 3 4\n\n\u{feff}é\n".as_bytes().to_vec(),
            utf16("\u{feff}3 3 4\r\n\r\né\r\n", u16::to_le_bytes),
            utf16("\u{feff}3 3 4\n\né", u16::to_be_bytes),
        ] {
            assert_eq!(read(&saved), ["3 3 4", "", "é"].map(|text| (text.to_string(), None)), "{saved:?}");
        }
    }

    #[test]
    fn a_flawed_line_leaves_the_next_one_whole() {
        let long = [vec![b'x'; LINE_LIMIT + 1], b"\nnext".to_vec()].concat();
        for (bytes, flaw) in [
            (&long[..], Some(Flaw::TooLong)),
            (&long[1..], None),
            (b"\xff\xfe\nnext", Some(Flaw::NotUtf8)),
            (b"\xff\xfe\0junk\nnext", Some(Flaw::NotUtf8)),
        ] {
            let lines = read(bytes);
            assert_eq!((lines[0].1, &lines[1..]), (flaw, &[("next".to_string(), None)][..]));
        }
    }
}
