//! The running count of a match or a tournament: a tally for each pairing.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::record::{self, EngineRecord, GameRecord, TournamentRecord};
use super::tally::{Tally, share_of_points};

/// The games of any number of records.
#[derive(Default)]
pub struct Standings {
    /// Whether more than two engines may be counted.
    is_pool: bool,
    /// The format that all games so far have in common.
    pub(super) tournament: Option<TournamentRecord>,
    /// In the order of the call. An engine's terms are unknown until one of its games is counted.
    pub(super) engines: Vec<(String, Option<EngineRecord>)>,
    /// By the places of the two engines, from the earlier one's side.
    pub(super) tallies: BTreeMap<[usize; 2], Tally>,
    games: u64,
}

impl Standings {
    pub(super) fn new(tournament: Option<TournamentRecord>) -> Self {
        let mut standings = Self::default();
        tournament.iter().for_each(|tournament| standings.admit(tournament));
        standings
    }

    /// For matches between any engines.
    pub fn pool() -> Self {
        Self { is_pool: true, ..Self::default() }
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// The tally, if this is a match of two that has begun.
    pub fn sole_match(&self) -> Option<&Tally> {
        self.tallies.values().next().filter(|_| !self.is_tournament())
    }

    pub fn is_tournament(&self) -> bool {
        self.engines.len() > 2
    }

    /// The tally that holds a game which was counted.
    pub fn tally_of(&self, record: &GameRecord) -> Option<&Tally> {
        let [first, second] = record.engines.each_ref().map(|engine| self.place(&engine.name));
        self.tallies.get(&[first?.min(second?), first?.max(second?)])
    }

    pub fn forfeits(&self) -> u64 {
        self.tallies.values().flat_map(|tally| &tally.forfeits).flat_map(BTreeMap::values).sum()
    }

    /// The first engine's name, and its share of the points from 0 to 1.
    pub fn first_score(&self) -> Option<(&str, f64)> {
        Some((&self.engines.first()?.0, share_of_points(self.results_of(0))?))
    }

    /// The losses, draws and wins of the engine at this place.
    pub(super) fn results_of(&self, place: usize) -> [u64; 3] {
        let each = || (0..self.engines.len()).map(|other| self.results_between(place, other));
        std::array::from_fn(|result| each().map(|results| results[result]).sum())
    }

    /// The same, against one opponent.
    pub(super) fn results_between(&self, place: usize, other: usize) -> [u64; 3] {
        let tally = self.tallies.get(&[place.min(other), place.max(other)]);
        let [losses, draws, wins] = tally.map(|tally| tally.results).unwrap_or_default();
        if place < other { [losses, draws, wins] } else { [wins, draws, losses] }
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
        record.tournament.iter().for_each(|tournament| self.admit(tournament));
        self.tournament.take_if(|common| record.tournament.as_ref() != Some(common));
        self.check_opponents(record)?;
        let places = [self.enrol(&record.engines[0])?, self.enrol(&record.engines[1])?];
        // Another machine may have named the engines in the other order.
        let ours = usize::from(places[0] > places[1]);
        let tally = self.tallies.entry([places[ours], places[1 - ours]]).or_default();
        let is_new = tally.add(record, ours)?;
        self.games += u64::from(is_new);
        Ok(is_new)
    }

    fn admit(&mut self, tournament: &TournamentRecord) {
        if self.engines.is_empty() {
            self.tournament = Some(tournament.clone());
        }
        self.is_pool = true;
        for name in &tournament.engines {
            self.place_or_add(name);
        }
    }

    /// Matches of two are summed only if they are between the same two, so that a stray file is noticed.
    fn check_opponents(&self, record: &GameRecord) -> Result<()> {
        let Some(known) = self.sole_match().and_then(|tally| tally.engines.as_ref()) else { return Ok(()) };
        if !self.is_pool && !record.engines.iter().all(|engine| known.iter().any(|it| it.plays_like(engine)))
        {
            let [[first, second], [ours, theirs]] =
                [&record.engines, known].map(|pair| pair.each_ref().map(EngineRecord::describe));
            bail!(
                "this game is {first} against {second}, but earlier ones are {ours} against {theirs}; \
                 --pool rates more than two engines together"
            );
        }
        Ok(())
    }

    fn enrol(&mut self, engine: &EngineRecord) -> Result<usize> {
        let place = self.place_or_add(&engine.name);
        let known = self.engines[place].1.get_or_insert_with(|| engine.clone());
        ensure!(
            known.plays_like(engine),
            "this game has {}, but earlier ones have {}; one name must mean one set of options and one limit",
            engine.describe(),
            known.describe()
        );
        Ok(place)
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.engines.iter().position(|(known, _)| known == name)
    }

    fn place_or_add(&mut self, name: &str) -> usize {
        self.place(name).unwrap_or_else(|| {
            self.engines.push((name.into(), None));
            self.engines.len() - 1
        })
    }
}
