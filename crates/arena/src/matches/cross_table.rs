//! The report on a tournament, for people and as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::ratings::{Meeting, fit_ratings};
use super::record::{EngineRecord, TournamentRecord};
use super::standings::Standings;
use super::summary::{Summary, write_incidents};
use super::tally::{Tally, points, score_words, share_of_points};
use inarow_core::notation::Reason;

#[derive(Serialize)]
pub struct CrossTable<'a> {
    /// `round robin`, `gauntlet`, or `pool` for games of mixed origin.
    format: &'static str,
    game: String,
    games: u64,
    /// In the order of the call, without any that has not played.
    engines: Vec<&'a EngineRecord>,
    /// The best first.
    ratings: Vec<RatedEngine<'a>>,
    pairings: Vec<Summary<'a>>,
    x_wins: u64,
    o_wins: u64,
    repeats: u64,
    ended_early: BTreeMap<Reason, u64>,
    #[serde(skip)]
    standings: &'a Standings,
}

#[derive(Serialize)]
struct RatedEngine<'a> {
    name: &'a str,
    elo: Option<f64>,
    elo_error: Option<f64>,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    points: f64,
    score: Option<f64>,
    forfeits: BTreeMap<Reason, u64>,
    #[serde(skip)]
    place: usize,
}

impl<'a> CrossTable<'a> {
    pub fn new(standings: &'a Standings) -> Self {
        let tallies = || standings.tallies.values();
        let games_played: BTreeSet<&str> =
            tallies().flat_map(|tally| &tally.games_played).map(String::as_str).collect();
        Self {
            format: standings.tournament.as_ref().map_or("pool", TournamentRecord::format),
            game: Vec::from_iter(games_played).join(", "),
            games: standings.games(),
            engines: standings.engines.iter().filter_map(|(_, engine)| engine.as_ref()).collect(),
            ratings: rank(standings),
            pairings: tallies().map(|tally| Summary::new(tally, None)).collect(),
            x_wins: tallies().map(|tally| tally.wins_by_side[0]).sum(),
            o_wins: tallies().map(|tally| tally.wins_by_side[1]).sum(),
            repeats: tallies().map(|tally| tally.repeats).sum(),
            ended_early: sum_by_reason(tallies().map(|tally| &tally.ended_early)),
            standings,
        }
    }

    fn rating_rows(&self) -> Vec<Vec<String>> {
        let titles = ["", "Engine", "Elo", "+/-", "Games", "Points", "Score", "Results"];
        let row = |(index, engine): (usize, &RatedEngine)| {
            let figure = |value: Option<String>| value.unwrap_or("-".into());
            vec![
                (index + 1).to_string(),
                engine.name.into(),
                figure(engine.elo.map(|elo| format!("{:+}", elo.round() as i64))),
                figure(engine.elo_error.map(|error| format!("{error:.0}"))),
                engine.games.to_string(),
                format!("{:.1}", engine.points),
                figure(engine.score.map(|score| format!("{:.1}%", score * 100.0))),
                score_words([engine.losses, engine.draws, engine.wins]),
            ]
        };
        [titles.map(String::from).into()]
            .into_iter()
            .chain(self.ratings.iter().enumerate().map(row))
            .collect()
    }

    fn cross_rows(&self) -> Vec<Vec<String>> {
        let ranks = (1..=self.ratings.len()).map(|rank| rank.to_string());
        let titles = ["".into(), "Against".into()].into_iter().chain(ranks).collect();
        let row = |(index, engine): (usize, &RatedEngine)| {
            let cell = |other: &RatedEngine| match self.standings.results_between(engine.place, other.place) {
                [0, 0, 0] => ".".into(),
                results => score_words(results),
            };
            [(index + 1).to_string(), engine.name.into()]
                .into_iter()
                .chain(self.ratings.iter().map(cell))
                .collect()
        };
        [titles].into_iter().chain(self.ratings.iter().enumerate().map(row)).collect()
    }
}

fn rank(standings: &Standings) -> Vec<RatedEngine<'_>> {
    let meeting =
        |(&engines, tally): (_, &Tally)| Meeting { engines, results: tally.results, pairs: tally.pairs };
    let fitted = fit_ratings(standings.engines.len(), &Vec::from_iter(standings.tallies.iter().map(meeting)));
    let rated = |place: usize| {
        let results @ [losses, draws, wins] = standings.results_of(place);
        let forfeits = standings.tallies.iter().filter_map(|(engines, tally)| {
            Some(&tally.forfeits[engines.iter().position(|&engine| engine == place)?])
        });
        RatedEngine {
            name: &standings.engines[place].0,
            elo: fitted[place].map(|fitted| fitted.elo),
            elo_error: fitted[place].map(|fitted| fitted.error),
            games: losses + draws + wins,
            wins,
            draws,
            losses,
            points: points(results),
            score: share_of_points(results),
            forfeits: sum_by_reason(forfeits),
            place,
        }
    };
    let mut ranking: Vec<_> = (0..fitted.len()).map(rated).collect();
    // Equals keep the order of the call, whatever the rounding in the fit.
    ranking.sort_by_key(|engine| std::cmp::Reverse(engine.elo.map(|elo| (elo * 1000.0).round() as i64)));
    ranking
}

fn sum_by_reason<'a>(counts: impl Iterator<Item = &'a BTreeMap<Reason, u64>>) -> BTreeMap<Reason, u64> {
    let mut sum = BTreeMap::new();
    counts.flatten().for_each(|(&reason, count)| *sum.entry(reason).or_default() += count);
    sum
}

impl fmt::Display for CrossTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, game, games, .. } = self;
        if *games == 0 {
            return writeln!(f, "No game was finished.");
        }
        writeln!(f, "Match     a {format} of {} engines in {games} games, at {game}", self.ratings.len())?;
        self.engines.iter().try_for_each(|engine| writeln!(f, "Engine    {}", engine.describe()))?;
        write_columns(f, &self.rating_rows())?;
        write_columns(f, &self.cross_rows())?;
        writeln!(f, "\nSides     X won {}, O won {}", self.x_wins, self.o_wins)?;
        let forfeits = self.ratings.iter().map(|engine| (engine.name, &engine.forfeits));
        write_incidents(f, &forfeits.collect::<Vec<_>>(), &self.ended_early, self.repeats)
    }
}

/// The second column holds names and is set left; the others hold figures.
fn write_columns(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    writeln!(f)?;
    for row in rows {
        let cell = |(column, text): (usize, &String)| {
            let room = " ".repeat(widths[column] - text.chars().count());
            if column == 1 { format!("{text}{room}") } else { room + text }
        };
        writeln!(f, "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  "))?;
    }
    Ok(())
}
