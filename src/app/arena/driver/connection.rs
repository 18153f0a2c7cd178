//! What each protocol does for us.

use super::failure::Failure;
use super::search::{EngineAnswer, Request};
use crate::game::{Game, Position};

/// A running engine that has been greeted and given its options.
pub(super) trait Connection: Send {
    fn name(&self) -> Option<&str>;
    fn new_game(&mut self, game: Game) -> Result<(), Failure>;
    fn search(&mut self, position: &Position, request: &Request) -> Result<EngineAnswer, Failure>;
    fn quit(self: Box<Self>);
}
