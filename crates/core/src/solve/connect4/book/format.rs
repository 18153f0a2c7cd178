//! The book file. docs/books.md describes the layout.

use std::borrow::Cow;
use std::fmt;
use std::num::NonZero;
use std::ops::Range;

use super::draft::Draft;
use super::plan::{BOOK_VERSION, BookError, BookPlan, SCORE_BITS};
use crate::game::{Game, Rule};
use crate::platform::built_in;

const MAGIC: &[u8; 8] = b"inarowbk";
const BLOCK_ENTRIES: usize = 32;
/// A block's first code and the offset of its entries.
const INDEX_BYTES: usize = 12;
const SCORE_OFFSET: i8 = 64;

/// A book as it is stored. Scores are read straight from the bytes, so opening one costs nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Book {
    pub plan: BookPlan,
    bytes: Cow<'static, [u8]>,
    sections: Sections,
}

impl Book {
    /// The book in the program, if it is for `game`.
    pub fn built_in(game: Game) -> Option<&'static Self> {
        let read = |bytes| Self::trusting(Cow::Borrowed(bytes)).expect("the tests check the built-in book");
        if game == Game::CONNECT4 { built_in!("connect4.book", Book, read) } else { None }
    }

    /// The book to use for `game`: the user's own if it is for that game, or else the built-in one.
    pub fn choose(game: Game, own: Option<&Self>) -> Option<&Self> {
        own.filter(|book| book.plan.game == game).or_else(|| Self::built_in(game))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether positions with this many empty cells can be in the book.
    #[inline(always)]
    pub fn reaches(&self, empty: i32) -> bool {
        empty + i32::from(self.plan.plies) >= self.plan.game.area() as i32
    }

    /// The score under the solver's `key` of a position that the book [reaches](Self::reaches).
    #[inline(never)]
    pub fn score(&self, key: u128) -> Option<i32> {
        self.find(code(self.plan.game, key)).map(i32::from)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("plan", &self.plan).finish_non_exhaustive()
    }
}

/// Where the parts of a book lie in its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sections {
    is_complete: bool,
    finished: Range<usize>,
    index: Range<usize>,
    entries: Range<usize>,
}

struct ByteReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl ByteReader<'_> {
    fn skip(&mut self, length: usize) -> Result<Range<usize>, BookError> {
        let end =
            self.at.checked_add(length).filter(|&end| end <= self.bytes.len()).ok_or(BookError::Damaged)?;
        Ok(std::mem::replace(&mut self.at, end)..end)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], BookError> {
        Ok(self.bytes[self.skip(N)?].try_into().expect("N bytes"))
    }

    /// A count, and then that many items.
    fn list(&mut self, item_bytes: usize) -> Result<Range<usize>, BookError> {
        let count = u32::from_le_bytes(self.array()?) as usize;
        self.skip(count.saturating_mul(item_bytes))
    }
}

impl Book {
    /// Whether a file that starts with these bytes claims to be a book.
    pub fn has_magic(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, BookError> {
        let book = Self::trusting(Cow::Owned(bytes))?;
        let (body, checksum) = book.bytes.split_at(book.sections.entries.end);
        if checksum == crc32fast::hash(body).to_le_bytes() { Ok(book) } else { Err(BookError::Damaged) }
    }

    /// Reads the header alone.
    pub(super) fn trusting(bytes: Cow<'static, [u8]>) -> Result<Self, BookError> {
        if !Self::has_magic(&bytes) {
            return Err(BookError::NotABook);
        }
        let mut reader = ByteReader { bytes: &bytes, at: MAGIC.len() };
        let version = u16::from_le_bytes(reader.array()?);
        match version {
            1..=BOOK_VERSION => {}
            0 => return Err(BookError::Damaged),
            newer => return Err(BookError::Newer(newer)),
        }
        let [width, height, k, plies, is_complete] = reader.array()?;
        let min_nodes = u32::from_le_bytes(reader.array()?);
        let likeliest = if version > 1 { NonZero::new(u32::from_le_bytes(reader.array()?)) } else { None };
        let game = Game::new(width.into(), height.into(), k.into(), true, Rule::Freestyle).ok();
        let plan = game
            .and_then(|game| BookPlan { game, plies, min_nodes, likeliest }.check().ok())
            .ok_or(BookError::Damaged)?;
        let (finished, index, entries) = (reader.list(4)?, reader.list(INDEX_BYTES)?, reader.list(1)?);
        Ok(Self {
            plan,
            sections: Sections { is_complete: is_complete != 0, finished, index, entries },
            bytes,
        })
    }

    pub fn to_draft(&self) -> Draft {
        let finished = self.bytes[self.sections.finished.clone()].as_chunks().0;
        Draft {
            plan: self.plan,
            scores: self.index().iter().flat_map(|block| self.entries(block)).collect(),
            finished: finished.iter().map(|&batch| u32::from_le_bytes(batch)).collect(),
            is_complete: self.sections.is_complete,
        }
    }

    pub(super) fn find(&self, code: u64) -> Option<i8> {
        let block = self.index()[..self.index().partition_point(|block| first_code(block) <= code)].last()?;
        self.entries(block)
            .find(|&(stored, _)| stored >= code)
            .and_then(|(stored, score)| (stored == code).then_some(score))
    }

    fn index(&self) -> &[[u8; INDEX_BYTES]] {
        self.bytes[self.sections.index.clone()].as_chunks().0
    }

    fn entries(&self, block: &[u8; INDEX_BYTES]) -> impl Iterator<Item = (u64, i8)> {
        let offset = u32::from_le_bytes(*block.last_chunk().expect("four bytes")) as usize;
        let mut bytes = self.bytes[self.sections.entries.clone()].get(offset..).unwrap_or_default();
        let mut code = first_code(block);
        let next = move || {
            let number = leb128::read::unsigned(&mut bytes).ok()?;
            code = code.wrapping_add(number >> SCORE_BITS);
            Some((code, (number % (1 << SCORE_BITS)) as i8 - SCORE_OFFSET))
        };
        std::iter::from_fn(next).take(BLOCK_ENTRIES)
    }
}

impl Draft {
    pub fn to_book(&self) -> Book {
        let (mut index, mut entries, mut previous) = (Vec::new(), Vec::new(), 0);
        for (number, (&code, &score)) in self.scores.iter().enumerate() {
            if number % BLOCK_ENTRIES == 0 {
                index.extend(code.to_le_bytes().into_iter().chain((entries.len() as u32).to_le_bytes()));
                previous = code;
            }
            let number = (code - previous) << SCORE_BITS | (score + SCORE_OFFSET) as u64;
            leb128::write::unsigned(&mut entries, number).expect("a vector takes any bytes");
            previous = code;
        }
        let finished = self
            .finished
            .iter()
            .filter(|_| !self.is_complete)
            .flat_map(|batch| batch.to_le_bytes())
            .collect();

        let BookPlan { game, plies, min_nodes, likeliest } = self.plan;
        let mut bytes = MAGIC.to_vec();
        bytes.extend(BOOK_VERSION.to_le_bytes());
        bytes.extend([
            game.width() as u8,
            game.height() as u8,
            game.k() as u8,
            plies,
            self.is_complete.into(),
        ]);
        bytes.extend(min_nodes.to_le_bytes());
        bytes.extend(likeliest.map_or(0, NonZero::get).to_le_bytes());
        for (list, item_bytes) in [(finished, 4), (index, INDEX_BYTES), (entries, 1)] {
            bytes.extend(((list.len() / item_bytes) as u32).to_le_bytes());
            bytes.extend::<Vec<u8>>(list);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Book::trusting(bytes.into()).expect("what is written can be read")
    }
}

fn first_code(block: &[u8; INDEX_BYTES]) -> u64 {
    u64::from_le_bytes(*block.first_chunk().expect("eight bytes"))
}

/// A key with its empty cells squeezed out: for each column a 1 and then a 0 a stone; then for each stone a 1
/// if it is the mover's. Positions with equal heights get close codes, whose differences are short.
pub(super) fn code(game: Game, key: u128) -> u64 {
    let stride = game.height() + 1;
    let (mut heights, mut colours, mut stones) = (0_u64, 0_u64, 0);
    for column in 0..game.width() {
        // One more than a column of the key is the mover's stones under a 1.
        let marked = ((key >> (column * stride)) as u64 & ((1 << stride) - 1)) + 1;
        let height = marked.ilog2();
        heights = (heights << 1 | 1) << height;
        colours = colours << height | marked ^ 1 << height;
        stones += height;
    }
    heights << stones | colours
}
