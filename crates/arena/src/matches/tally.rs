//! The running count of the games between two engines, from the first one's side.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, ensure};

use super::pairings::pair_of;
use super::record::{EngineRecord, GameRecord, first_engine_side};
use inarow_core::game::Player;
use inarow_core::notation::Reason;

/// The games of one match, or of several between the same engines.
#[derive(Default)]
pub struct Tally {
    pub(super) engines: Option<[EngineRecord; 2]>,
    pub(super) games_played: BTreeSet<String>,
    /// Losses, draws and wins.
    pub(super) results: [u64; 3],
    /// The pairs that scored 0, 1/2, 1, 3/2 and 2 points.
    pub(super) pairs: [u64; 5],
    /// The games won by X and by O, whichever engine that was.
    pub(super) wins_by_side: [u64; 2],
    pub(super) forfeits: [BTreeMap<Reason, u64>; 2],
    /// The games that the referee ended before the board did.
    pub(super) ended_early: BTreeMap<Reason, u64>,
    /// The games under swap2 in which the first engine was X, and was O.
    pub(super) swap2_sides: [u64; 2],
    /// Games that went move for move as an earlier one, and so are no fresh evidence.
    pub(super) repeats: u64,
    /// The half points of each pair's two games, by match and pair.
    half_points: HashMap<(String, u64), [Option<usize>; 2]>,
    courses: HashSet<u64>,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    /// Wins, draws and losses, as `+3 =1 -2`.
    pub fn score(&self) -> String {
        score_words(self.results)
    }

    /// The first engine's name.
    pub fn name(&self) -> &str {
        self.engines.as_ref().map_or("", |[first, _]| &first.name)
    }

    /// Our first engine is the record's at the place `ours`. Returns false for a game that was counted before.
    pub(super) fn add(&mut self, record: &GameRecord, ours: usize) -> Result<bool> {
        self.engines.get_or_insert_with(|| [ours, 1 - ours].map(|place| record.engines[place].clone()));
        let side = record.side_of(ours);
        let winner = record.result.winner();
        let points = winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        let pair = self.half_points.entry((record.match_id.clone(), pair_of(record.number))).or_default();
        if let Some(earlier) =
            pair[usize::from(first_engine_side(record.number) == Player::O)].replace(points)
        {
            ensure!(
                earlier == points,
                "game {} of this match was read before, with another result",
                record.number
            );
            return Ok(false);
        }
        if let [Some(one), Some(other)] = *pair {
            self.pairs[one + other] += 1;
        }
        self.results[points] += 1;
        if let Some(winner) = winner {
            self.wins_by_side[winner as usize] += 1;
            if record.reason.is_forfeit() {
                *self.forfeits[usize::from(winner == side)].entry(record.reason).or_default() += 1;
            }
        }
        if matches!(record.reason, Reason::Adjudicated | Reason::MaxPlies) {
            *self.ended_early.entry(record.reason).or_default() += 1;
        }
        self.swap2_sides[side as usize] += u64::from(record.swap2.is_some());
        let mut course = DefaultHasher::new();
        (&record.game, &record.start, &record.moves, side).hash(&mut course);
        self.repeats += u64::from(!self.courses.insert(course.finish()));
        self.games_played.insert(record.game.clone());
        Ok(true)
    }
}

pub(super) fn score_words([losses, draws, wins]: [u64; 3]) -> String {
    format!("+{wins} ={draws} -{losses}")
}

pub(super) fn points([_, draws, wins]: [u64; 3]) -> f64 {
    wins as f64 + draws as f64 / 2.0
}

/// From 0 to 1; `None` without a game.
pub(super) fn share_of_points(results: [u64; 3]) -> Option<f64> {
    let games: u64 = results.iter().sum();
    (games > 0).then(|| points(results) / games as f64)
}
