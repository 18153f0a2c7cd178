//! What each protocol does for us.

use std::time::Duration;

use super::failure::Failure;
use super::process::Process;
use super::search::{EngineAnswer, Request, Swap2Answer};
use super::spec::EngineSpec;
use inarow_core::game::{Game, Position};

/// A running engine.
pub(crate) trait Connection: Send {
    /// Greets the engine and gives it its options. This comes before all else.
    fn greet(&mut self, spec: &EngineSpec) -> Result<(), Failure>;
    fn name(&self) -> Option<&str>;
    fn new_game(&mut self, game: Game) -> Result<(), Failure>;
    fn search(&mut self, position: &Position, request: &Request) -> Result<EngineAnswer, Failure>;
    /// Starts a search that has no end in sight, and tells it to stop after `pause`.
    fn search_and_stop(&mut self, position: &Position, pause: Duration) -> Result<EngineAnswer, Failure>;
    /// Asks for a turn of swap2 on a board of 0, 3 or 5 stones.
    fn swap2(&mut self, position: &Position, request: &Request) -> Result<Swap2Answer, Failure>;
    fn process(&mut self) -> &mut Process;
}
