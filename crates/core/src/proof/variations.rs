//! A verified strategy as a game with variations and comments, for people to read: as SGF, or as text.

use super::document::ProofNode;
use super::plain_board::PlainBoard;
use crate::game::{Move, Position};
use crate::notation::RecordedGame;

pub(super) struct Variations<'a> {
    nodes: &'a [ProofNode],
    start: &'a Position,
    board: PlainBoard,
    /// The moves by which each node was first reached.
    first_lines: Vec<Option<Box<[Move]>>>,
    /// Depth first, from a root that has no move: the move, the index of its parent, and a comment.
    tree: Vec<(String, usize, String)>,
}

impl<'a> Variations<'a> {
    pub fn new(start: &'a Position, nodes: &'a [ProofNode], claim: &str) -> Self {
        let (board, first_lines) = (PlainBoard::new(start), vec![None; nodes.len()]);
        let mut variations = Self { nodes, start, board, first_lines, tree: vec![Default::default()] };
        if !nodes.is_empty() {
            variations.grow(0);
        }
        let comment = &mut variations.tree[0].2;
        *comment = format!("{claim} {comment}").trim_end().into();
        variations
    }

    pub fn into_sgf(mut self) -> String {
        // The moves that led to the start come first, and the last of them is the root.
        let (history, claim) = (self.start.history(), self.tree.remove(0).2);
        let comment = |number| if number == history.len() { claim.clone() } else { String::new() };
        let given = history
            .iter()
            .zip(0_usize..)
            .map(|(played, at)| (played.to_string(), at.checked_sub(1), comment(at + 1)));
        let grown = self
            .tree
            .into_iter()
            .map(|(word, parent, text)| (word, (history.len() + parent).checked_sub(1), text));
        let mut game =
            RecordedGame::with_variations(&self.start.start(), given.chain(grown)).expect("it is verified");
        game.comment = comment(0);
        game.to_sgf()
    }

    /// Moves stay on one line until there is a choice or a comment. What follows those is indented.
    pub fn into_text(self) -> String {
        let (mut children, mut depths) = (vec![0; self.tree.len()], vec![0]);
        self.tree[1..].iter().for_each(|&(_, parent, _)| children[parent] += 1);
        let mut text = self.tree[0].2.clone();
        for (word, parent, comment) in &self.tree[1..] {
            let is_on_new_line = children[*parent] > 1 || !self.tree[*parent].2.is_empty();
            depths.push(depths[*parent] + usize::from(is_on_new_line));
            text += &if is_on_new_line {
                format!("\n{}{word}", "  ".repeat(depths[*parent]))
            } else {
                format!(" {word}")
            };
            text.extend((!comment.is_empty()).then(|| format!("  {{{comment}}}")));
        }
        text + "\n"
    }

    /// Adds all that follows the last move of the tree, which leads to the node `index`.
    fn grow(&mut self, index: usize) {
        let (node, here, length) = (&self.nodes[index], self.tree.len() - 1, self.board.line().len());
        // A finish is shorter to repeat than to look for.
        if let Some(fours) = &node.finish {
            self.board.finish(fours).expect("it is verified");
            let line = self.board.line()[length..].iter().zip(here..);
            return self
                .tree
                .extend(line.map(|(played, parent)| (played.to_string(), parent, String::new())));
        }
        if let Some(line) = &self.first_lines[index] {
            let moves: Vec<String> = line.iter().map(Move::to_string).collect();
            return self.tree[here].2 = format!("Transposes to {}.", moves.join(" "));
        }
        self.first_lines[index] = Some(self.board.line().into());
        let others = if node.replies.is_empty() { "Every reply" } else { "Any other reply" };
        self.tree[here].2 = match node.otherwise.as_deref() {
            // That a four must be blocked goes without saying.
            Some([]) if node.replies.len() == 1 => String::new(),
            Some([]) => format!("{others} loses at once."),
            Some(fours) => format!("{others} loses to {}.", fours.join(" ")),
            None => String::new(),
        };
        let replies =
            node.replies.iter().filter(|_| node.r#move.is_none()).map(|(word, next)| (word, Some(*next)));
        for (word, next) in node.r#move.iter().map(|word| (word, node.next)).chain(replies) {
            let played = self.board.legal_move(word).expect("it is verified");
            self.board.play(played);
            self.tree.push((played.to_string(), here, String::new()));
            next.into_iter().for_each(|next| self.grow(next));
            self.board.rewind(length);
        }
    }
}
