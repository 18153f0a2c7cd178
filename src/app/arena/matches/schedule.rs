//! Which game is played next.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::openings::Openings;
use super::record::{GameRecord, pair_of};
use crate::app::arena::driver::Halt;
use crate::game::Position;

/// Deals the games in order, each opening twice, passing over those that a resumed record has.
pub(super) struct Schedule {
    openings: Openings,
    games: u64,
    dealt: u64,
    /// The opening of the pair being dealt.
    current: Option<Position>,
    recorded_games: HashSet<u64>,
    recorded_openings: HashMap<u64, Position>,
}

impl Schedule {
    pub fn new(openings: Openings, games: u64) -> Self {
        let (recorded_games, recorded_openings) = Default::default();
        Self { openings, games, dealt: 0, current: None, recorded_games, recorded_openings }
    }

    /// The other game of the pair gets the recorded opening, even if our judge of balance has changed since.
    pub fn pass_over(&mut self, record: &GameRecord) -> Result<()> {
        self.recorded_games.insert(record.number);
        self.recorded_openings.insert(pair_of(record.number), record.opening()?);
        Ok(())
    }

    /// The number and the opening of the next game.
    pub fn next(&mut self, halt: &Halt) -> Result<Option<(u64, Position)>> {
        while self.dealt < self.games && !halt.is_raised() {
            let number = self.dealt + 1;
            if number % 2 == 1 {
                let recorded = self.recorded_openings.remove(&pair_of(number));
                recorded.iter().for_each(|opening| self.openings.mark_used(opening));
                self.current = Some(recorded.map_or_else(|| self.openings.deal(pair_of(number), halt), Ok)?);
            }
            self.dealt = number;
            if !self.recorded_games.contains(&number) {
                return Ok(self.current.clone().map(|opening| (number, opening)));
            }
        }
        Ok(None)
    }
}
