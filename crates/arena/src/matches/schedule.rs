//! Which game is played next.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::openings::Openings;
use super::pairings::Pairings;
use super::record::GameRecord;
use crate::driver::Halt;
use inarow_core::game::Position;

/// Deals the games in order, an opening a round, passing over those that a resumed record has.
pub(super) struct Schedule {
    openings: Openings,
    pairings: Pairings,
    /// For each pairing.
    games: u64,
    dealt: u64,
    /// The round being dealt, and its opening.
    current: Option<(u64, Position)>,
    recorded_games: HashSet<u64>,
    recorded_openings: HashMap<u64, Position>,
}

impl Schedule {
    pub fn new(openings: Openings, pairings: Pairings, games: u64) -> Self {
        let (recorded_games, recorded_openings) = Default::default();
        Self { openings, pairings, games, dealt: 0, current: None, recorded_games, recorded_openings }
    }

    /// The other games of the round get the recorded opening, even if our judge of balance has changed since.
    pub fn pass_over(&mut self, record: &GameRecord) -> Result<()> {
        self.recorded_games.insert(record.number);
        self.recorded_openings.insert(self.pairings.round_of(record.number), record.dealt_opening()?);
        Ok(())
    }

    /// The number and the opening of the next game.
    pub fn next(&mut self, halt: &Halt) -> Result<Option<(u64, Position)>> {
        while !halt.is_raised() {
            let number = self.dealt + 1;
            let round = self.pairings.round_of(number);
            if 2 * round >= self.games {
                break;
            }
            if self.current.as_ref().is_none_or(|(current, _)| *current != round) {
                let recorded = self.recorded_openings.remove(&round);
                recorded.iter().for_each(|opening| self.openings.mark_used(opening));
                self.current = Some((round, recorded.map_or_else(|| self.openings.deal(round, halt), Ok)?));
            }
            self.dealt = number;
            // With an odd number of games, the last round has no return games.
            let is_due = number % 2 == 1 || 2 * round + 1 < self.games;
            if is_due && !self.recorded_games.contains(&number) {
                return Ok(self.current.clone().map(|(_, opening)| (number, opening)));
            }
        }
        Ok(None)
    }
}
