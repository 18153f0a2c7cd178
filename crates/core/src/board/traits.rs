//! What the searches ask of a board.

use super::features::Features;
use crate::bitboard::{Square, Squares};
use crate::eval::{Appraisal, MoveList, Network};
use crate::game::{Cell, Game, Move, Position};

/// The true value of a position, distance included, seen without search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win { plies: u32, by: Square },
    Loss { plies: u32 },
    Draw,
}

/// What is known of the legal moves that [`Board::generate`] left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omitted {
    /// Each is proven to lose within this many plies. There may be none.
    Lose { plies: u32 },
    /// They are only far from every stone. No loss is proven until those of [`Board::generate_rest`] fail too.
    Unproven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VcfGuess {
    /// A four that seems to win. That is no proof.
    pub first: Option<Square>,
    /// The fours that were tried.
    pub nodes: u32,
}

/// An unfinished position as the searches see it. Everything is for the side to move.
pub trait Board: Clone + Send {
    fn new(position: &Position) -> Self;
    /// A new board with `own` in place of the built-in network, if there are both.
    fn with_network(self, _own: Option<&Network>) -> Self {
        self
    }
    fn game(&self) -> Game;
    fn square(&self, cell: Cell) -> Square;
    fn cell(&self, square: Square) -> Cell;

    /// Plays a legal move that does not win.
    fn play(&mut self, square: Square);
    /// Takes back `square`, the last move played.
    fn undo(&mut self, square: Square);

    /// A well-mixed hash of the stones and the side to move.
    fn key(&self) -> u64;
    /// The key after this move.
    fn key_after(&self, square: Square) -> u64;
    fn empty_count(&self) -> u32;
    /// Every legal move, in the order of [`Position::legal_moves`].
    fn legal_moves(&self) -> Squares;
    /// Whether this legal move wins at once.
    fn wins(&self, square: Square) -> bool;

    /// Never `None` if a move wins at once or there is no move. The methods below assume `None`.
    fn verdict(&self) -> Option<Verdict>;
    /// Whether the opponent would complete a line if we passed.
    fn faces_four(&self) -> bool;
    /// Fills the empty `moves` with the moves worth trying.
    fn generate(&self, moves: &mut MoveList) -> Omitted;
    /// Adds the legal moves that `generate` called [`Omitted::Unproven`].
    fn generate_rest(&self, _choices: &mut MoveList) {}
    /// A quick look for a victory by continuous fours, in which our last move was `previous`. We must not face a four.
    fn guess_vcf(&self, _previous: Option<Square>) -> VcfGuess {
        VcfGuess { first: None, nodes: 0 }
    }
    /// False only if this move cannot lead to a win with our next.
    fn may_win_in_three(&self, _spot: Square) -> bool {
        true
    }
    /// The static evaluation, within [`EVAL_LIMIT`](crate::eval::EVAL_LIMIT).
    fn evaluate(&self) -> i32;
    /// The static evaluation with its margins.
    fn appraise(&self) -> Appraisal {
        self.evaluate().into()
    }
    /// Whether this move is quiet, and the position after it can be appraised for less than playing it costs.
    fn can_appraise_after(&self, _square: Square) -> bool {
        false
    }
    /// The opponent's appraisal after such a move.
    fn appraise_after(&mut self, square: Square) -> Appraisal {
        self.play(square);
        let appraisal = self.appraise();
        self.undo(square);
        appraisal
    }
    /// Whether a network gives the evaluation and the policy.
    fn has_network(&self) -> bool {
        false
    }
    /// What the linear weights see, even where a network takes their place.
    fn features(&self) -> Features;

    fn move_at(&self, square: Square) -> Move {
        Move::new(self.game(), self.cell(square))
    }
}

/// Whether a search must skip unlikely moves to get anywhere. A smaller game is searched in full, and solved.
pub fn is_large(game: Game) -> bool {
    game.area() > if game.has_gravity() { 49 } else { 25 }
}
