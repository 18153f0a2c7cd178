//! A verified strategy as a tree of moves with comments, for people to read: as SGF, or as text.

use super::document::ProofNode;
use super::plain_board::PlainBoard;
use crate::game::{Cell, Move, Player, Position};
use crate::notation::RecordedGame;

/// A move, or at the root none.
#[derive(Default)]
struct Branch {
    played: Option<Move>,
    comment: String,
    children: Vec<Branch>,
}

pub(super) struct Variations<'a> {
    start: &'a Position,
    root: Branch,
}

impl<'a> Variations<'a> {
    pub fn new(start: &'a Position, nodes: &[ProofNode], claim: String) -> Self {
        let mut grower =
            Grower { nodes, board: PlainBoard::new(start), first_lines: vec![None; nodes.len()] };
        let mut root = if nodes.is_empty() { Branch::default() } else { grower.grow(0) };
        root.comment = format!("{claim} {}", root.comment).trim_end().into();
        Self { start, root }
    }

    pub fn to_sgf(&self) -> String {
        let game = RecordedGame::new(self.start).to_sgf();
        let mut sgf = game.trim_end().strip_suffix(')').expect("a game tree is closed").to_string();
        self.write_sgf(&self.root, self.start.to_move(), &mut sgf);
        sgf + ")\n"
    }

    /// The comment of `branch` and all that follows it, where `side` is to move.
    fn write_sgf(&self, branch: &Branch, side: Player, sgf: &mut String) {
        if !branch.comment.is_empty() {
            *sgf += &format!("C[{}]", branch.comment);
        }
        let (open, close) = if branch.children.len() > 1 { ("\n(", ")") } else { ("", "") };
        for child in &branch.children {
            let cell = child.played.expect("only the root has no move").cell();
            let [column, row] =
                [cell.column(), self.start.game().height() - 1 - cell.row()].map(Cell::file_letter);
            *sgf += &format!("{open};{}[{column}{row}]", if side == Player::X { 'B' } else { 'W' });
            self.write_sgf(child, !side, sgf);
            *sgf += close;
        }
    }

    pub fn to_text(&self) -> String {
        let mut text = self.root.comment.clone();
        for child in &self.root.children {
            text.push('\n');
            write_text(child, 0, &mut text);
        }
        text + "\n"
    }
}

/// Moves stay on one line until there is a choice or a comment. What follows those is indented.
fn write_text(branch: &Branch, depth: usize, text: &mut String) {
    text.extend(branch.played.map(|played| played.to_string()));
    if !branch.comment.is_empty() {
        *text += &format!("  {{{}}}", branch.comment);
    }
    if let ([only], "") = (&branch.children[..], branch.comment.as_str()) {
        text.push(' ');
        return write_text(only, depth, text);
    }
    for child in &branch.children {
        *text += &format!("\n{}", "  ".repeat(depth + 1));
        write_text(child, depth + 1, text);
    }
}

struct Grower<'a> {
    nodes: &'a [ProofNode],
    board: PlainBoard,
    /// The moves by which each node was first reached.
    first_lines: Vec<Option<Box<[Move]>>>,
}

impl Grower<'_> {
    fn grow(&mut self, index: usize) -> Branch {
        let node = &self.nodes[index];
        // A finish is shorter to repeat than to look for.
        if let Some(fours) = &node.finish {
            return self.finish(fours);
        }
        if let Some(line) = &self.first_lines[index] {
            let moves: Vec<String> = line.iter().map(Move::to_string).collect();
            return Branch { comment: format!("Transposes to {}.", moves.join(" ")), ..Branch::default() };
        }
        self.first_lines[index] = Some(self.board.line().into());
        if let Some(word) = &node.r#move {
            return Branch { children: vec![self.after(word, node.next)], ..Branch::default() };
        }
        let children: Vec<Branch> =
            node.replies.iter().map(|(word, next)| self.after(word, Some(*next))).collect();
        let others = if children.is_empty() { "Every reply" } else { "Any other reply" };
        let comment = match node.otherwise.as_deref() {
            // That a four must be blocked goes without saying.
            Some([]) if children.len() == 1 => String::new(),
            Some([]) => format!("{others} loses at once."),
            Some(fours) => format!("{others} loses to {}.", fours.join(" ")),
            None => String::new(),
        };
        Branch { played: None, comment, children }
    }

    fn after(&mut self, word: &str, next: Option<usize>) -> Branch {
        let (played, length) =
            (self.board.legal_move(word).expect("it is verified"), self.board.line().len());
        self.board.play(played);
        let branch = next.map(|next| self.grow(next)).unwrap_or_default();
        self.board.rewind(length);
        Branch { played: Some(played), ..branch }
    }

    fn finish(&mut self, fours: &[String]) -> Branch {
        let length = self.board.line().len();
        self.board.finish(fours).expect("it is verified");
        let link =
            |children, &played| vec![Branch { played: Some(played), comment: String::new(), children }];
        let children = self.board.line()[length..].iter().rev().fold(Vec::new(), link);
        self.board.rewind(length);
        Branch { children, ..Branch::default() }
    }
}
