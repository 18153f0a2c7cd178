//! The running count of a match or a tournament: a tally for each pairing.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::record::{self, EngineRecord, GameRecord, TournamentRecord};
use super::tally::{Incidents, Tally};

/// The games of any number of records.
#[derive(Default)]
pub struct Standings {
    /// Whether more than two engines may be counted.
    pub is_pool: bool,
    /// The format that all games so far have in common.
    pub(super) tournament: Option<TournamentRecord>,
    /// In the order of the call.
    pub(super) names: Vec<String>,
    /// The terms of those that have played, by their places in `names`.
    pub(super) engines: BTreeMap<usize, EngineRecord>,
    /// By the places of the two engines, from the earlier one's side.
    pub(super) tallies: BTreeMap<[usize; 2], Tally>,
    pub(super) incidents: Incidents,
}

impl Standings {
    pub fn games(&self) -> u64 {
        self.incidents.games
    }

    pub fn is_tournament(&self) -> bool {
        self.names.len() > 2
    }

    /// The tally, if this is a match of two that has begun.
    pub(super) fn sole_match(&self) -> Option<&Tally> {
        self.tallies.values().next().filter(|_| !self.is_tournament())
    }

    /// The losses, draws and wins of the engine at this place against these opponents.
    pub(super) fn results(&self, place: usize, opponents: impl IntoIterator<Item = usize>) -> [u64; 3] {
        opponents.into_iter().fold([0; 3], |sum, other| {
            let tally = self.tallies.get(&[place.min(other), place.max(other)]);
            let results = tally.map_or([0; 3], |tally| tally.results);
            std::array::from_fn(|index| sum[index] + results[if place < other { index } else { 2 - index }])
        })
    }

    /// Counts the games of a record, and returns what the user should know of those left out.
    pub fn add_file(&mut self, path: &Path) -> Result<Vec<String>> {
        let (mut games, before) = (0, self.games());
        let cut_short = record::read(path, |record| self.add(&record).map(|()| games += 1))?;
        let (path, known) = (path.display(), games - (self.games() - before));
        let notes = [
            cut_short.map(|line| format!("{path}:{line}: the last line is cut short, and is left out")),
            (known > 0).then(|| format!("{path}: {known} of its games were already counted")),
            (games == 0).then(|| format!("{path} holds no game")),
        ];
        Ok(notes.into_iter().flatten().collect())
    }

    /// Counts a game, unless it was counted before.
    pub(super) fn add(&mut self, record: &GameRecord) -> Result<()> {
        if self.names.is_empty() {
            self.tournament.clone_from(&record.tournament);
        }
        self.tournament.take_if(|common| record.tournament.as_ref() != Some(common));
        self.is_pool |= record.tournament.is_some();
        let entered = record.tournament.iter().flat_map(|tournament| &tournament.engines);
        for name in entered.chain(record.engines.iter().map(|engine| &engine.name)) {
            self.names.extend((!self.names.contains(name)).then(|| name.clone()));
        }
        // Matches of two are summed only if they are between the same two, so that a stray file is noticed.
        ensure!(
            self.is_pool || !self.is_tournament(),
            "this game is {}, but earlier ones are {}; --pool rates more than two engines together",
            record.engines.each_ref().map(EngineRecord::describe).join(" against "),
            self.names[..2].join(" against ")
        );
        let places = self.places(record);
        for (place, engine) in places.into_iter().zip(&record.engines) {
            let (this, known) =
                (engine.describe(), self.engines.entry(place).or_insert(engine.clone()).describe());
            ensure!(
                this == known,
                "this game has {this}, but earlier ones have {known}; a name must mean one engine"
            );
        }
        // Another machine may have named the engines in the other order.
        let ours = usize::from(places[0] > places[1]);
        if self.tallies.entry([places[ours], places[1 - ours]]).or_default().add(record, ours)? {
            self.incidents.add(record);
        }
        Ok(())
    }

    /// Where in `names` the engines of a counted game are.
    pub(super) fn places(&self, record: &GameRecord) -> [usize; 2] {
        record
            .engines
            .each_ref()
            .map(|engine| self.names.iter().take_while(|name| **name != engine.name).count())
    }
}
