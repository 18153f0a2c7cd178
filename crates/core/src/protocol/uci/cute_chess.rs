//! What Cute Chess adds to UCI: its names for games, and its spelling of moves.

use crate::game::{Game, Move, Rule};

pub(super) const OPTION: &str = "UCI_Variant";

/// Each variant is a game of ours under one of our rules.
const VARIANTS: [(&str, Game, Rule); 4] = [
    ("cfour", Game::CONNECT4, Rule::Freestyle),
    ("tictactoe", Game::TICTACTOE, Rule::Freestyle),
    ("gomoku", Game::GOMOKU, Rule::Exact),
    ("gomokufreestyle", Game::GOMOKU, Rule::Freestyle),
];

pub(super) fn variant_names() -> Vec<&'static str> {
    VARIANTS.map(|(name, ..)| name).into()
}

/// The game of the variant at this place in `variant_names`.
pub(super) fn variant(index: usize) -> Game {
    let (_, base, rule) = VARIANTS[index];
    Game::new(base.width(), base.height(), base.k(), base.has_gravity(), rule)
        .expect("each variant is a game")
}

/// The games that Cute Chess has a name for.
pub fn variant_games() -> Vec<Game> {
    (0..VARIANTS.len()).map(variant).collect()
}

/// Cute Chess's name for `game`, if it has one.
pub fn variant_name(game: Game) -> Option<&'static str> {
    (0..VARIANTS.len()).find(|&index| variant(index) == game).map(|index| VARIANTS[index].0)
}

/// How moves are written. Both spellings are always read.
#[derive(Clone, Copy)]
pub(super) enum MoveStyle {
    /// `3` or `b2`.
    Plain,
    /// `P@d1`.
    Drop,
}

impl MoveStyle {
    pub fn word(self, played: Move) -> String {
        match self {
            Self::Plain => played.to_string(),
            Self::Drop => format!("P@{}", played.cell()),
        }
    }

    pub fn list(self, moves: &[Move]) -> String {
        moves.iter().map(|&played| self.word(played)).collect::<Vec<_>>().join(" ")
    }
}
