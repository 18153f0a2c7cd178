//! RenLib's `.lib`, in which Renju's opening trees are traded.
//!
//! After a header come the nodes, depth first. Each is a point and a byte of flags, then perhaps two more bytes of
//! flags, a comment and a label. A point is `16 * row + column + 1` from the top left, and 0 is the root or a pass.
//! RenLib shows a node's label on its point before it is played, so here a label belongs to the node's parent.

use std::io::Read;

use encoding_rs::Encoding;

use super::recorded::{Markup, RecordedGame, RecordedMove};
use super::rule_names::read_under;
use crate::game::{Cell, Game, Move, Position, Result, ensure, refuse};
use crate::notation::text::guess_encoding;

pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
const VERSION: [u8; 2] = [3, 4];
const SIDE: usize = 15;
const MOST_BYTES: u64 = 128 << 20;
const MOST_NODES: usize = 5_000_000;

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second of the further bytes.
const HAS_LABEL: u8 = 0x01;
/// Ends a comment's first line, which RenLib shows apart from the others.
const AFTER_HEADLINE: char = '\x08';

struct LibNode<'a> {
    point: u8,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// The nodes of a file after its header. `None` stands for one that is cut short, and is the last.
fn nodes(mut rest: &[u8]) -> impl Iterator<Item = Option<LibNode<'_>>> {
    /// A text takes whole pairs of bytes. It ends with a 0, or in the oldest files with a byte whose top bit is set.
    fn text<'a>(rest: &mut &'a [u8], is_end: fn(&u8) -> bool) -> Option<&'a [u8]> {
        let length = rest.iter().position(is_end)?;
        Some(&rest.split_off(..(length + 1).next_multiple_of(2))?[..length])
    }
    fn node<'a>(rest: &mut &'a [u8]) -> Option<LibNode<'a>> {
        let &[point, flags] = rest.split_off(..2)? else { return None };
        let more_flags = if flags & HAS_MORE_FLAGS == 0 { 0 } else { rest.split_off(..2)?[1] };
        let comment = match flags & (HAS_OLD_COMMENT | HAS_COMMENT) {
            0 => &[],
            HAS_COMMENT => text(rest, |&byte| byte == 0)?,
            _ => text(rest, |&byte| byte >= 0x80)?,
        };
        let label = if more_flags & HAS_LABEL == 0 { &[] } else { text(rest, |&byte| byte == 0)? };
        Some(LibNode { point, flags, comment, label })
    }
    std::iter::from_fn(move || {
        let next = (!rest.is_empty()).then(|| node(&mut rest))?;
        rest = if next.is_some() { rest } else { &[] };
        Some(next)
    })
}

/// The one tree of a file. It is of Renju, unless `hint` names another game of five in a row.
pub(super) fn read_lib(source: impl Read, hint: Option<Game>) -> Result<RecordedGame> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "the .lib file is past the limit of 128 MB");
    let Some((header, body)) = bytes.split_at_checked(HEADER_BYTES) else {
        refuse!("the .lib file is cut short")
    };
    let [major, minor] = [header[MAGIC.len()], header[MAGIC.len() + 1]];
    ensure!([major, minor] <= VERSION, "the .lib file has version {major}.{minor}; expected up to 3.4");

    for (node, number) in nodes(body).zip(1..) {
        ensure!(node.is_some(), "the .lib file is cut short in node {number}");
        ensure!(number <= MOST_NODES, "the .lib file is past the limit of 5,000,000 nodes");
    }
    // The file does not name its encoding. RenLib writes in the code page of its user's Windows.
    let encoding = guess_encoding(nodes(body).flatten().flat_map(|node| [node.comment, node.label]));
    let hint = hint.filter(|game| !game.has_gravity() && game.k() == Game::RENJU.k()).or(Some(Game::RENJU));
    read_under(None, Some((SIDE, SIDE)), hint, |game| play(game, body, encoding))
}

fn play(game: Game, body: &[u8], encoding: &'static Encoding) -> Result<RecordedGame> {
    let decode = |text: &[u8]| encoding.decode_without_bom_handling(text).0.replace("\r\n", "\n");
    let mut position = Position::new(game);
    let (mut recorded, mut dropped) = (RecordedGame::new(&position), Vec::new());
    // A place in the tree is its number of moves and the last one's index. Within a line that is left out it is `None`.
    let (mut place, mut forks, mut is_sibling_due) = (Some((0, None)), Vec::new(), false);
    let (mut has_forked, mut is_leaf) = (false, false);
    for (node, number) in nodes(body).flatten().zip(1..) {
        let (column, row) = (usize::from(node.point % 16), usize::from(node.point / 16));
        let cell = column.checked_sub(1).zip((SIDE - 1).checked_sub(row)).and_then(|(x, y)| game.cell(x, y));
        ensure!(
            cell.is_some() || node.point == 0,
            "the .lib file is damaged: node {number} is off the board"
        );
        forks.extend((node.flags & HAS_SIBLING != 0).then_some(place));

        if let Some((plies, parent)) = place {
            (plies..position.history().len()).for_each(|_| _ = position.undo());
            let label = cell.filter(|_| !node.label.is_empty()).map(|cell| (cell, decode(node.label)));
            recorded.notes_mut(parent).1.labels.extend(label);
            let comment = decode(node.comment).trim_matches(AFTER_HEADLINE).replace(AFTER_HEADLINE, "\n");
            let played = cell.map_or(Move::PASS, |cell| Move::new(game, cell));
            if number == 1 && node.point == 0 {
                recorded.comment = comment;
            } else if node.flags & IS_NO_MOVE != 0 && node.flags & IS_LEAF != 0 {
                place = None;
            } else if let Err(error) = position.push(played) {
                dropped.push(format!("move {}: {error}", plies + 1));
                place = None;
            } else {
                let markup = Markup { is_marked: node.flags & IS_MARKED != 0, ..Markup::default() };
                recorded.moves.push(RecordedMove { played, parent, comment, markup });
                place = Some((plies + 1, Some(recorded.moves.len() - 1)));
            }
        }
        is_leaf = node.flags & IS_LEAF != 0;
        let fork = forks.pop_if(|_| is_leaf);
        (place, is_sibling_due) = (fork.unwrap_or(place), fork.is_some());
        has_forked |= is_sibling_due;
    }
    // When RenLib saves only a position, or the tree below one, it still announces the siblings of the moves before.
    // Such a file is one line, or ends with a leaf.
    let is_within_a_line = has_forked && !is_sibling_due && !forks.is_empty();
    ensure!(!is_within_a_line, "the .lib file is cut short: it ends within a variation");
    if is_sibling_due || !forks.is_empty() || !is_leaf {
        recorded.warnings.push(
            "variations that the file announces are missing: it is cut short, or was saved from a position"
                .into(),
        );
    }
    recorded.warn_of_dropped(&dropped);
    Ok(recorded)
}

impl RecordedGame {
    /// The tree as RenLib's `.lib`, with its comments, marks and labels in UTF-8. The format holds only five in a row
    /// on 15x15 from the empty board, and no names or result.
    pub fn to_lib(&self) -> Result<Vec<u8>> {
        let game = self.start.game();
        let is_usual = (game.width(), game.height(), game.k(), game.has_gravity()) == (SIDE, SIDE, 5, false);
        ensure!(
            is_usual && !self.start.is_set_up(),
            "a .lib file holds only five in a row on 15x15, from the empty board; SGF holds any game"
        );
        // By move, with the root first.
        let mut children = vec![Vec::new(); self.moves.len() + 1];
        for (index, each) in self.moves.iter().enumerate() {
            children[each.parent.map_or(0, |parent| parent + 1)].push(index + 1);
        }
        let mut bytes = [MAGIC, &VERSION].concat();
        bytes.resize(HEADER_BYTES, 0xff);
        // What is yet to be written, last first: a node or only a label, with its point, label and flags.
        let mut pending = vec![(Some(0), Move::PASS.cell(), "", 0)];
        while let Some((node, cell, label, flags)) = pending.pop() {
            let Some(node) = node else {
                write_node(&mut bytes, cell, flags | IS_NO_MOVE | IS_LEAF, "", label);
                continue;
            };
            let own = usize::checked_sub(node, 1).map(|index| &self.moves[index]);
            let (comment, markup) =
                own.map_or((&self.comment, &self.markup), |own| (&own.comment, &own.markup));
            let label_on =
                |cell| markup.labels.iter().find(|label| label.0 == cell).map_or("", |label| &label.1);
            let cell_of = |child: usize| self.moves[child - 1].played.cell();
            let played =
                children[node].iter().map(|&child| (Some(child), cell_of(child), label_on(cell_of(child))));
            let unplayed = markup
                .labels
                .iter()
                .filter(|label| children[node].iter().all(|&child| cell_of(child) != label.0));
            let next: Vec<_> =
                played.chain(unplayed.map(|(cell, label)| (None, *cell, label.as_str()))).collect();
            let flags = flags
                | if next.is_empty() { IS_LEAF } else { 0 }
                | if markup.is_marked { IS_MARKED } else { 0 };
            write_node(&mut bytes, cell, flags, comment, label);
            let sibling = |from_last| if from_last == 0 { 0 } else { HAS_SIBLING };
            pending.extend(
                next.into_iter()
                    .rev()
                    .enumerate()
                    .map(|(index, (child, cell, label))| (child, cell, label, sibling(index))),
            );
        }
        Ok(bytes)
    }
}

fn write_node(bytes: &mut Vec<u8>, cell: Cell, flags: u8, comment: &str, label: &str) {
    let point = (SIDE - 1).checked_sub(cell.row()).map_or(0, |row| 16 * row + cell.column() + 1);
    let flag = |text: &str, bit| if text.is_empty() { 0 } else { bit };
    bytes.extend([point as u8, flags | flag(comment, HAS_COMMENT) | flag(label, HAS_MORE_FLAGS)]);
    bytes.extend([0, HAS_LABEL].iter().filter(|_| !label.is_empty()));
    let comment = comment.replacen('\n', &AFTER_HEADLINE.to_string(), 1).replace('\n', "\r\n");
    for text in [&comment, label].into_iter().filter(|text| !text.is_empty()) {
        bytes.extend(text.bytes().filter(|&byte| byte != 0));
        bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
    }
}
