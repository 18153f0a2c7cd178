//! The running count of the games between two engines.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use anyhow::{Result, ensure};
use inarow_core::notation::{MatchGame, Reason};
use serde::Serialize;

use super::ratings::Meeting;
use super::record::GameRecord;
use crate::limit::with_slack;

/// The half points and the course of each of a pair's two games, once it is played.
type Pair = [Option<(usize, u64)>; 2];

/// The games of one match, or of several between the same engines, from the first one's side.
#[derive(Default)]
pub(super) struct Tally {
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// The pairs that scored 0, 1/2, 1, 3/2 and 2 points.
    pub pairs: [u64; 5],
    /// The same counts without what repeats earlier games move for move. All statistics come from these.
    pub distinct: Meeting,
    /// How many of the latest pairs were not distinct.
    pub repeats_in_a_row: usize,
    /// The games under an opening rule in which the first engine was X, and was O.
    pub swap2_sides: [u64; 2],
    pub incidents: Incidents,
    /// By match and pair.
    games: HashMap<(String, u64), Pair>,
    /// The hashed courses of all games, and of those in complete pairs.
    courses: HashSet<u64>,
    paired_courses: HashSet<u64>,
}

impl Tally {
    /// Our first engine is the record's at the place `ours`. Returns false for a game that was counted before.
    pub fn add(&mut self, record: &GameRecord, ours: usize) -> Result<bool> {
        let (side, opening) = (record.side_of(ours), record.dealt_opening()?);
        let points = record.winner().map_or(1, |winner| if winner == side { 2 } else { 0 });
        // A game's course is a hash of all that was played. The key makes openings that transpose count as one.
        let (game, moves) = (&record.played.game, &record.played.moves[opening.history().len()..]);
        let course = (game, opening.key(), moves, side, points);
        let course = BuildHasherDefault::<DefaultHasher>::new().hash_one(course);
        let pair = self.games.entry((record.match_id.clone(), (record.number - 1) / 2)).or_default();
        if let Some((earlier, _)) = pair[record.number as usize % 2].replace((points, course)) {
            let number = record.number;
            ensure!(earlier == points, "game {number} of this match was read before, with another result");
            return Ok(false);
        }
        if let [Some(one), Some(other)] = *pair {
            let is_distinct = self.paired_courses.insert(one.1) | self.paired_courses.insert(other.1);
            self.pairs[one.0 + other.0] += 1;
            self.distinct.pairs[one.0 + other.0] += u64::from(is_distinct);
            self.repeats_in_a_row = if is_distinct { 0 } else { self.repeats_in_a_row + 1 };
        }
        self.results[points] += 1;
        self.distinct.results[points] += u64::from(self.courses.insert(course));
        self.swap2_sides[side as usize] += u64::from(record.opening_rule().is_some());
        self.incidents.add(record);
        Ok(true)
    }

    pub fn repeats(&self) -> u64 {
        self.results.iter().sum::<u64>() - self.courses.len() as u64
    }
}

/// What a report tells of some games, beside the score.
#[derive(Default)]
pub(super) struct Incidents {
    pub games: u64,
    pub games_played: BTreeSet<String>,
    /// The games won by X and by O, whichever engine that was.
    pub wins_by_side: [u64; 2],
    /// The games that the referee ended before the board did.
    pub ended_early: BTreeMap<Reason, u64>,
    /// By the engine's name.
    pub conduct: BTreeMap<String, Conduct>,
}

#[derive(Clone, Default)]
pub(super) struct Conduct {
    pub forfeits: BTreeMap<Reason, u64>,
    pub overruns: Overruns,
}

/// The moves that took longer than the movetime, and by how much the slowest did.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Overruns {
    pub moves: u64,
    pub worst_ms: u64,
}

impl Incidents {
    pub fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        self.games_played.insert(record.played.game.clone());
        record.winner().into_iter().for_each(|winner| self.wins_by_side[winner as usize] += 1);
        if matches!(record.played.reason, Reason::Adjudicated | Reason::MaxPlies) {
            *self.ended_early.entry(record.played.reason).or_default() += 1;
        }
        for (place, engine) in record.engines.iter().enumerate() {
            let Conduct { forfeits, overruns } = self.conduct.entry(engine.name.clone()).or_default();
            let side = record.side_of(place);
            if record.played.reason.is_forfeit() && record.winner() == Some(!side) {
                *forfeits.entry(record.played.reason).or_default() += 1;
            }
            let Some(Ok(movetime)) = engine.limit.strip_prefix("movetime ").map(str::parse::<u32>) else {
                continue;
            };
            let MatchGame { start, opening_plies, .. } = &record.played;
            let first_own = (usize::from(start.ends_with('o')) + opening_plies + side as usize) % 2;
            let most = with_slack(Duration::from_millis(movetime.into())).as_millis() as u64;
            for time in record.times_ms.iter().skip(first_own).step_by(2).filter(|&&time| time > most) {
                overruns.moves += 1;
                overruns.worst_ms = overruns.worst_ms.max(time - u64::from(movetime));
            }
        }
    }

    pub fn conduct_of(&self, name: &str) -> Conduct {
        self.conduct.get(name).cloned().unwrap_or_default()
    }
}
