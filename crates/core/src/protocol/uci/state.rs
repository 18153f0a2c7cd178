//! What commands and options change.

use super::cute_chess::MoveStyle;
use crate::engine::Engine;
use crate::game::Game;

pub(super) struct UciState {
    pub engine: Engine,
    pub spelling: MoveStyle,
    pub names_ponder_move: bool,
    pub doubt: Option<Doubt>,
}

impl UciState {
    pub fn new_game(&mut self, game: Game) {
        self.engine.new_game(game);
        self.doubt = None;
    }
}

/// What was refused, so that the board is not the one that the caller means. A later one is harder to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    Move,
    Position,
    Game,
}

impl Doubt {
    pub fn complaint(self) -> &'static str {
        match self {
            Self::Move => {
                "the last 'play' or 'undo' was refused; expected a good play, undo, position or newgame"
            }
            Self::Position => "the last 'position' was refused; expected a good position or newgame",
            Self::Game => "the last choice of game was refused; expected a good newgame",
        }
    }
}
