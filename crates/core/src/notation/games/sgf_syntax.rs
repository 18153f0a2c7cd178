//! The syntax of SGF: one game tree at a time, as nodes with properties.
//!
//! The SGF crates read a whole file as one string, so one broken game or one other encoding would lose all the rest.

use std::io::{BufRead, Bytes};
use std::iter::Peekable;

use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8};

use crate::game::excerpt;
use crate::notation::error::{NotationError, refuse};

const MOST_BYTES: usize = 64 << 20;
const MOST_NODES: usize = 2_000_000;
/// A game on the largest board with a variation at each move nests 676 deep.
const DEEPEST: usize = 2000;

/// The properties that tell of the game. Marks, labels and the like are dropped as they are read.
const KEPT: [&str; 15] =
    ["B", "W", "AB", "AW", "AE", "PL", "C", "SZ", "RU", "PB", "PW", "RE", "DT", "GM", "XO"];

pub(super) struct SgfNode {
    pub parent: Option<usize>,
    /// A property with several values stands once for each.
    pub properties: Vec<(&'static str, Vec<u8>)>,
}

/// The nodes in the order of the file, which is depth first.
pub(super) struct SgfTree {
    pub nodes: Vec<SgfNode>,
    pub encoding: &'static Encoding,
}

pub(super) struct SgfParser<R: BufRead> {
    bytes: Peekable<Bytes<R>>,
    /// A byte order mark overrules `CA`.
    is_unicode: bool,
    /// Whether a character's second byte may be `]` or a backslash.
    has_ascii_trails: bool,
    tree_bytes: usize,
    /// Past a limit or a failed read, the start of the next game cannot be found quickly.
    has_given_up: bool,
}

impl<R: BufRead> SgfParser<R> {
    pub fn new(source: R, is_unicode: bool) -> Self {
        Self {
            bytes: source.bytes().peekable(),
            is_unicode,
            has_ascii_trails: false,
            tree_bytes: 0,
            has_given_up: false,
        }
    }

    fn byte(&mut self) -> Result<u8, NotationError> {
        self.tree_bytes += 1;
        self.check(self.tree_bytes <= MOST_BYTES, "64 MB")?;
        let Some(byte) = self.bytes.next() else { refuse!("the game is cut short; expected a closing ')'") };
        self.has_given_up = byte.is_err();
        Ok(byte?)
    }

    fn check(&mut self, is_within: bool, limit: &str) -> Result<(), NotationError> {
        if !is_within {
            self.has_given_up = true;
            refuse!("the game is past the limit of {limit}, and the rest of the file is not read");
        }
        Ok(())
    }

    /// Reads up to the `)` that matches a `(` just read. After a stray byte it goes on, to find the next game.
    fn tree(&mut self) -> Result<SgfTree, NotationError> {
        let mut tree = SgfTree { nodes: Vec::new(), encoding: UTF_8 };
        let (mut open, mut last, mut stray) = (vec![None], None, None);
        let (mut name, mut has_value) = (String::new(), false);
        (self.tree_bytes, self.has_ascii_trails) = (0, false);
        while !open.is_empty() {
            match self.byte()? {
                b'(' => open.push(last),
                b')' => last = open.pop().flatten(),
                b';' => {
                    tree.nodes.push(SgfNode { parent: last, properties: Vec::new() });
                    last = Some(tree.nodes.len() - 1);
                    name.clear();
                }
                b'[' => {
                    let value = self.value(tree.encoding)?;
                    has_value = true;
                    match (last, KEPT.into_iter().find(|kept| *kept == name)) {
                        (None, _) => stray = stray.or(Some(b'[')),
                        _ if name.is_empty() => stray = stray.or(Some(b'[')),
                        _ if name == "CA" => self.set_encoding(&value, &mut tree),
                        (Some(node), Some(kept)) => tree.nodes[node].properties.push((kept, value)),
                        (Some(_), None) => {}
                    }
                }
                letter if letter.is_ascii_alphabetic() => {
                    if std::mem::take(&mut has_value) {
                        name.clear();
                    }
                    // Old files spell names out, as in `AddBlack`, and only the capitals count.
                    name.extend(letter.is_ascii_uppercase().then_some(char::from(letter)));
                }
                other if other.is_ascii_whitespace() || other.is_ascii_digit() => {}
                other => stray = stray.or(Some(other)),
            }
            self.check(open.len() <= DEEPEST, "2,000 nested variations")?;
            self.check(tree.nodes.len() <= MOST_NODES, "2,000,000 nodes")?;
        }
        match stray {
            Some(byte) => refuse!(
                "unexpected '{}'; expected a property such as B[hh]",
                excerpt(&byte.escape_ascii().to_string())
            ),
            None => Ok(tree),
        }
    }

    fn set_encoding(&mut self, label: &[u8], tree: &mut SgfTree) {
        if let Some(encoding) =
            Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible() && !self.is_unicode)
        {
            tree.encoding = encoding;
            // GB2312 is decoded as GBK, but has no such characters of its own.
            self.has_ascii_trails = [GBK, GB18030, BIG5, SHIFT_JIS, EUC_KR].contains(&encoding)
                && !label.eq_ignore_ascii_case(b"gb2312");
        }
    }

    /// Reads up to the `]` that closes a value.
    fn value(&mut self, encoding: &Encoding) -> Result<Vec<u8>, NotationError> {
        let mut value = Vec::new();
        loop {
            let byte = match self.byte()? {
                b']' => return Ok(value),
                b'\\' => self.byte()?,
                byte => byte,
            };
            value.push(byte);
            let is_single_kana = encoding == SHIFT_JIS && (0xa1..=0xdf).contains(&byte);
            if self.has_ascii_trails && byte > 0x80 && !is_single_kana {
                value.push(self.byte()?);
            }
        }
    }
}

impl<R: BufRead> Iterator for SgfParser<R> {
    type Item = Result<SgfTree, NotationError>;

    /// Text between games is skipped, as the format allows. A game begins with `(;`.
    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_given_up {
            match self.bytes.next()? {
                Ok(b'(') => {
                    while self
                        .bytes
                        .next_if(|byte| byte.as_ref().is_ok_and(u8::is_ascii_whitespace))
                        .is_some()
                    {}
                    if matches!(self.bytes.peek(), Some(Ok(b';'))) {
                        return Some(self.tree());
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    self.has_given_up = true;
                    return Some(Err(error.into()));
                }
            }
        }
        None
    }
}
