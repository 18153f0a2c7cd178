//! The running count of a match, from its first engine's side.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::record::{self, EngineRecord, GameRecord, first_engine_side, pair_of};
use crate::game::Player;
use crate::notation::Reason;

/// The games of one match, or of several between the same engines.
#[derive(Default)]
pub(crate) struct Tally {
    pub(super) engines: Option<[EngineRecord; 2]>,
    pub(super) games_played: BTreeSet<String>,
    /// Losses, draws and wins.
    pub(super) results: [u64; 3],
    /// The pairs that scored 0, 1/2, 1, 3/2 and 2 points.
    pub(super) pairs: [u64; 5],
    /// The games won by X and by O, whichever engine that was.
    pub(super) wins_by_side: [u64; 2],
    pub(super) forfeits: [BTreeMap<Reason, u64>; 2],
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
        let [losses, draws, wins] = self.results;
        format!("+{wins} ={draws} -{losses}")
    }

    /// Counts the games of a record, and returns what the user should know of those left out.
    pub fn add_file(&mut self, path: &Path) -> Result<Vec<String>> {
        let (mut games, mut counted_before) = (0, 0);
        let cut_short = record::read(path, |record| {
            games += 1;
            counted_before += u64::from(!self.add(&record)?);
            Ok(())
        })?;
        let path = path.display();
        let notes = [
            cut_short.map(|line| format!("{path}:{line}: the last line is cut short, and is left out")),
            (counted_before > 0)
                .then(|| format!("{path}: {counted_before} of its games were already counted")),
            (games == 0).then(|| format!("{path} holds no game")),
        ];
        Ok(notes.into_iter().flatten().collect())
    }

    /// Returns false for a game that was counted before.
    pub(super) fn add(&mut self, record: &GameRecord) -> Result<bool> {
        let side = self.our_side(record)?;
        let winner = record.result.winner();
        let points = winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        let pair = self.half_points.entry((record.match_id.clone(), pair_of(record.number))).or_default();
        if let Some(earlier) = pair[side as usize].replace(points) {
            ensure!(
                earlier == points,
                "game {} of this match was read before, with another result",
                record.number
            );
            return Ok(false);
        }
        if let [Some(as_x), Some(as_o)] = *pair {
            self.pairs[as_x + as_o] += 1;
        }
        self.results[points] += 1;
        if let Some(winner) = winner {
            self.wins_by_side[winner as usize] += 1;
            if record.reason.is_forfeit() {
                *self.forfeits[usize::from(winner == side)].entry(record.reason).or_default() += 1;
            }
        }
        let mut course = DefaultHasher::new();
        (&record.game, &record.start, &record.moves, side).hash(&mut course);
        self.repeats += u64::from(!self.courses.insert(course.finish()));
        self.games_played.insert(record.game.clone());
        Ok(true)
    }

    /// Another machine may have named the engines in the other order.
    fn our_side(&mut self, record: &GameRecord) -> Result<Player> {
        let [ours, theirs] = self.engines.get_or_insert_with(|| record.engines.clone());
        let [first, second] = &record.engines;
        if first.plays_like(ours) && second.plays_like(theirs) {
            Ok(first_engine_side(record.number))
        } else if second.plays_like(ours) && first.plays_like(theirs) {
            Ok(!first_engine_side(record.number))
        } else {
            let [first, second, ours, theirs] = [first, second, ours, theirs].map(EngineRecord::describe);
            bail!("this game is {first} against {second}, but earlier ones are {ours} against {theirs}")
        }
    }
}
