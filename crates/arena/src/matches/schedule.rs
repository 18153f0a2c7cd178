//! Which game is played next.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use inarow_core::framework::Signals;
use inarow_core::game::Position;

use super::openings::Openings;
use super::record::GameRecord;

/// Deals the games in order. In each round every pairing plays one opening with both colours.
pub(super) struct Schedule {
    openings: Openings,
    /// For each pairing.
    games: u64,
    games_in_a_round: u64,
    dealt: u64,
    /// The numbers of the games that a resumed record has.
    recorded: HashSet<u64>,
    /// The openings of their rounds, and of the round being dealt.
    by_round: HashMap<u64, Position>,
}

impl Schedule {
    pub fn new(openings: Openings, pairings: usize, games: u64) -> Self {
        let (dealt, recorded, by_round) = Default::default();
        Self { openings, games, games_in_a_round: 2 * pairings as u64, dealt, recorded, by_round }
    }

    /// The other games of the round get the recorded opening, even if our judge of balance has changed since.
    pub fn pass_over(&mut self, record: &GameRecord) -> Result<()> {
        self.recorded.insert(record.number);
        self.by_round.insert((record.number - 1) / self.games_in_a_round, record.dealt_opening()?);
        Ok(())
    }

    /// The number and the opening of the next game.
    pub fn next(&mut self, signals: &Signals) -> Result<Option<(u64, Position)>> {
        while !signals.is_stopped() && 2 * (self.dealt / self.games_in_a_round) < self.games {
            let round = self.dealt / self.games_in_a_round;
            let opening =
                self.by_round.remove(&round).map_or_else(|| self.openings.deal(round, signals), Ok)?;
            self.openings.generator.used.insert(opening.canonical_key());
            self.dealt += 1;
            if !self.dealt.is_multiple_of(self.games_in_a_round) {
                self.by_round.insert(round, opening.clone());
            }
            // With an odd number of games, the last round has no return games.
            let is_due = self.dealt % 2 == 1 || 2 * round + 1 < self.games;
            if is_due && !self.recorded.contains(&self.dealt) {
                return Ok(Some((self.dealt, opening)));
            }
        }
        Ok(None)
    }
}
