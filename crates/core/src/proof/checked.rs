//! A proof that has passed the verifier, and its three written forms.

use super::document::{ProofDocument, Strategy};
use super::error::ProofError;
use super::variations::Variations;
use super::verify::verify;
use crate::game::{Outcome, Player, Position};
use crate::platform::with_stack_for;

/// The whole strategy behind a result. Every value of this type has been verified.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    document: ProofDocument,
    start: Position,
    result: Outcome,
}

impl Proof {
    /// Reads a proof, and checks it against every legal reply by the plain rules alone.
    pub fn from_json(json: &str) -> Result<Self, ProofError> {
        let document = ProofDocument::read(json)?;
        let (start, result) = with_stack_for(usize::MAX, &mut |()| (), |_| verify(&document, &|| true))?;
        Ok(Self { document, start, result })
    }

    pub(super) fn new(
        start: &Position,
        result: Outcome,
        strategies: Vec<Strategy>,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<Self, ProofError> {
        let (game, position) = (start.game().to_string(), start.fen());
        let document = ProofDocument { game, position, result: result.to_string(), strategies };
        verify(&document, may_go_on)?;
        Ok(Self { document, start: start.clone(), result })
    }

    /// The position that it is about.
    pub fn position(&self) -> &Position {
        &self.start
    }

    /// The result with best play.
    pub fn result(&self) -> Outcome {
        self.result
    }

    /// The number of its nodes.
    pub fn size(&self) -> usize {
        self.document.strategies.iter().map(|strategy| strategy.nodes.len()).sum()
    }

    /// What it proves, in a sentence such as `X wins in gomoku; 212 nodes`.
    pub fn summary(&self) -> String {
        let (game, size) = (self.start.game(), self.size());
        let nodes = if size == 1 { "node" } else { "nodes" };
        let game = format!("{game}{}", if game.has_fouls() { " without passes" } else { "" });
        match self.result {
            Outcome::Win(winner) => format!("{winner} wins in {game}; {size} {nodes}"),
            Outcome::Draw => format!("a draw in {game}; {size} {nodes}"),
        }
    }

    /// The form that [`Proof::from_json`] reads.
    pub fn to_json(&self) -> String {
        self.document.write()
    }

    /// A tree of variations for each strategy, with comments for the default answers and the transpositions.
    pub fn to_sgf(&self) -> String {
        self.variations().map(Variations::into_sgf).collect()
    }

    /// The board, and the same trees as indented text.
    pub fn to_text(&self) -> String {
        let trees: String =
            self.variations().map(|variations| format!("\n{}", variations.into_text())).collect();
        format!("{}\nGame: {}\nFEN: {}\n{trees}", self.start, self.start.game(), self.start.fen())
    }

    fn variations(&self) -> impl Iterator<Item = Variations<'_>> {
        self.document.strategies.iter().map(|strategy| {
            let player = if strategy.player == Player::X.letter() { Player::X } else { Player::O };
            let claim = if self.result == Outcome::Draw { "does not lose" } else { "wins" };
            Variations::new(&self.start, &strategy.nodes, &format!("{player} {claim}."))
        })
    }
}
