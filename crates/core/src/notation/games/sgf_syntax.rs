//! The syntax of SGF: one game tree at a time, as nodes with properties.
//!
//! The SGF crates read a whole file as one string, so one broken game or one other encoding would lose all the rest.

use std::collections::VecDeque;
use std::io::{BufRead, Bytes};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::game::{Result, refuse};
use crate::notation::text::guess_encoding;

const MOST_BYTES: usize = 64 << 20;
const MOST_NODES: usize = 2_000_000;
/// A game on the largest board with a variation at each move nests 676 deep.
const DEEPEST: usize = 2000;
const LONGEST_NAME: usize = 16;
/// How far ahead the parser looks for the next token.
const LOOKAHEAD: usize = 4096;

pub(super) struct SgfNode {
    pub parent: Option<usize>,
    /// A property with several values stands once for each. The values still have their escapes.
    pub properties: Vec<(String, Vec<u8>)>,
}

/// The nodes in the order of the file, which is depth first.
pub(super) struct SgfTree {
    pub nodes: Vec<SgfNode>,
    /// What `CA` names, or else the likeliest. The format's own default is Latin-1, but few writers heed that.
    encoding: &'static Encoding,
}

impl SgfTree {
    /// The text of a value, without its escapes and soft line breaks.
    pub fn decode(&self, value: &[u8]) -> String {
        // Editors save as UTF-8 and leave `CA` as it was. Only two-byte characters are often UTF-8 by chance.
        let is_meant = |text: &&str| self.encoding.is_single_byte() || text.chars().any(|c| c.len_utf8() > 2);
        let encoding = str::from_utf8(value).ok().filter(is_meant).map_or(self.encoding, |_| UTF_8);
        let text = encoding.decode_without_bom_handling(value).0.replace("\r\n", "\n");
        let (mut letters, mut plain) = (text.chars(), String::new());
        while let Some(letter) = letters.next() {
            plain.extend(if letter == '\\' {
                letters.next().filter(|next| !"\r\n".contains(*next))
            } else {
                Some(letter)
            });
        }
        plain
    }
}

pub(super) struct SgfParser<R> {
    bytes: Bytes<R>,
    /// Bytes that were read to see what comes next.
    ahead: VecDeque<u8>,
    tree_bytes: usize,
    /// Past a limit or a failed read, the start of the next game cannot be found quickly.
    has_given_up: bool,
}

impl<R: BufRead> SgfParser<R> {
    pub fn new(source: R) -> Self {
        Self { bytes: source.bytes(), ahead: VecDeque::new(), tree_bytes: 0, has_given_up: false }
    }

    /// The first of the coming bytes that is not `skipped`.
    fn peek_past(&mut self, skipped: impl Fn(&u8) -> bool) -> Result<Option<u8>> {
        for index in 0..LOOKAHEAD {
            if index == self.ahead.len() {
                self.ahead.extend(self.bytes.next().transpose().inspect_err(|_| self.has_given_up = true)?);
            }
            if !self.ahead.get(index).is_some_and(&skipped) {
                return Ok(self.ahead.get(index).copied());
            }
        }
        Ok(None)
    }

    fn next_byte(&mut self) -> Result<Option<u8>> {
        self.peek_past(|_| false)?;
        Ok(self.ahead.pop_front())
    }

    /// The next byte of a game.
    fn byte(&mut self) -> Result<u8> {
        self.tree_bytes += 1;
        self.check(self.tree_bytes <= MOST_BYTES, "64 MB")?;
        let Some(byte) = self.next_byte()? else { refuse!("the game is cut short; expected a closing ')'") };
        Ok(byte)
    }

    fn check(&mut self, is_within: bool, limit: &str) -> Result<()> {
        if !is_within {
            self.has_given_up = true;
            refuse!("the game is past the limit of {limit}, and the rest of the file is not read");
        }
        Ok(())
    }

    /// Reads up to the `)` that matches a `(` just read. After a stray byte it goes on, to find the next game.
    fn tree(&mut self) -> Result<SgfTree> {
        let mut tree = SgfTree { nodes: Vec::new(), encoding: WINDOWS_1252 };
        let (mut open, mut last, mut stray) = (vec![None], None, None);
        let (mut name, mut has_value, mut is_named) = (String::new(), false, false);
        self.tree_bytes = 0;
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
                    let value = self.value(tree.encoding != UTF_8)?;
                    has_value = true;
                    match last {
                        None => stray = stray.or(Some(b'[')),
                        _ if name.is_empty() => stray = stray.or(Some(b'[')),
                        _ if name == "CA" => {
                            let named = Encoding::for_label(&value);
                            (tree.encoding, is_named) =
                                (named.unwrap_or(tree.encoding).output_encoding(), named.is_some());
                        }
                        Some(node) => tree.nodes[node].properties.push((name.clone(), value)),
                    }
                }
                letter if letter.is_ascii_alphabetic() => {
                    if std::mem::take(&mut has_value) {
                        name.clear();
                    }
                    // Old files spell names out, as in `AddBlack`, and only the capitals count.
                    name.extend(
                        (letter.is_ascii_uppercase() && name.len() < LONGEST_NAME)
                            .then_some(char::from(letter)),
                    );
                }
                other if other.is_ascii_whitespace() || other.is_ascii_digit() => {}
                other => stray = stray.or(Some(other)),
            }
            self.check(open.len() <= DEEPEST, "2,000 nested variations")?;
            self.check(tree.nodes.len() <= MOST_NODES, "2,000,000 nodes")?;
        }
        if !is_named {
            let values = tree.nodes.iter().flat_map(|node| &node.properties).map(|(_, value)| &value[..]);
            tree.encoding = guess_encoding(values);
        }
        match stray {
            Some(byte) => refuse!("unexpected '{}'; expected a property such as B[hh]", byte.escape_ascii()),
            None => Ok(tree),
        }
    }

    /// Reads up to the `]` that closes a value.
    ///
    /// In GBK, Big5 and Shift JIS, a character's second byte may be `]` or a backslash. Some writers escape it and some
    /// do not, and `CA` is often wrong. So after a first byte of such a character, what follows a `]` tells whether it
    /// closes the value. That never swallows a move, as a value's true end is always followed by a token.
    fn value(&mut self, may_be_double_byte: bool) -> Result<Vec<u8>> {
        let mut value = Vec::new();
        loop {
            let byte = self.byte()?;
            if byte == b']' {
                let escapes = value.iter().rev().take_while(|&&byte| byte == b'\\').count();
                let is_doubtful = may_be_double_byte && value.iter().rev().nth(escapes) >= Some(&0x80);
                if if is_doubtful { self.is_at_token()? } else { escapes % 2 == 0 } {
                    return Ok(value);
                }
                value.pop_if(|last| *last == b'\\');
            }
            value.push(byte);
        }
    }

    /// Whether a node, a variation or a property comes next.
    fn is_at_token(&mut self) -> Result<bool> {
        let next = self.peek_past(u8::is_ascii_whitespace)?;
        let after_name = self.peek_past(|byte| byte.is_ascii_whitespace() || byte.is_ascii_alphanumeric())?;
        Ok(matches!(next, None | Some(b';' | b'(' | b')')) || after_name == Some(b'['))
    }

    /// Text between games is skipped, as the format allows. A game begins with `(;`.
    fn next_tree(&mut self) -> Result<Option<SgfTree>> {
        while let Some(byte) = self.next_byte()? {
            if byte == b'(' && self.peek_past(u8::is_ascii_whitespace)? == Some(b';') {
                return self.tree().map(Some);
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for SgfParser<R> {
    type Item = Result<SgfTree>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.has_given_up).then(|| self.next_tree())?.transpose()
    }
}
