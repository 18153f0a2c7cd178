//! The report on a match or a tournament, for people and as JSON.

use std::fmt::{self, Formatter};

use inarow_core::game::Player;
use inarow_core::notation::MatchGame;
use serde_json::{Value, json};

use super::elo::Rating;
use super::ratings::{FittedElo, Meeting, fit_ratings};
use super::record::{GameRecord, TournamentRecord};
use super::sprt::{Hypothesis, Sprt, SprtStatus};
use super::standings::Standings;
use super::tally::{Conduct, Incidents, Overruns, Tally};

/// With two engines, every figure is from the first one's side.
pub struct Report<'a> {
    pub standings: &'a Standings,
    pub test: &'a Sprt,
}

impl Report<'_> {
    pub fn accepts_h0(&self) -> bool {
        self.test_status().is_some_and(|status| status.accepted == Some(Hypothesis::H0))
    }

    pub fn forfeits(&self) -> u64 {
        self.standings.incidents.conduct.values().flat_map(|conduct| conduct.forfeits.values()).sum()
    }

    /// The first engine's name, and its share of the points from 0 to 1.
    pub fn first_score(&self) -> Option<(&str, f64)> {
        Some((self.standings.names.first()?, share(self.results_of(0))?))
    }

    /// A game that was just counted in a few words, and how its pairing stands.
    pub fn announcement(&self, record: &GameRecord) -> [String; 2] {
        let (MatchGame { x, o, reason, .. }, number) = (&record.played, record.number);
        let result = record.winner().map_or("1/2", |winner| if winner == Player::X { "1-0" } else { "0-1" });
        let detail = record.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        let tally = &self.standings.tallies[&self.standings.places(record)];
        let whose =
            if self.standings.is_tournament() { format!("{} ", record.engines[0].name) } else { "".into() };
        let llr = self.test_status().map(|status| format!(", LLR {:.2}", status.llr)).unwrap_or_default();
        let standing = format!("{whose}{}, Elo {}{llr}", score_words(tally.results), rating(tally));
        let name = record.played.recorded().ok().and_then(|game| game.main_line().opening_name());
        let name = name.map(|name| format!(", {name}")).unwrap_or_default();
        [format!("Game {number}: {x} - {o} {result} ({reason}{detail}){name}"), standing]
    }

    pub fn to_json(&self) -> Value {
        let Standings { names, engines, tallies, incidents, .. } = self.standings;
        if !self.standings.is_tournament() {
            return self.pairing_json([0, 1], self.standings.sole_match().unwrap_or(&Tally::default()));
        }
        let rated = |(place, fitted): (usize, Option<FittedElo>)| {
            let Conduct { forfeits, overruns } = incidents.conduct_of(&names[place]);
            let (elo, error) = fitted.map(|fitted| (fitted.elo, fitted.error)).unzip();
            let own = json!({
                "name": names[place], "elo": elo, "elo_error": error, "forfeits": forfeits, "overruns": overruns,
            });
            merged([own, results_json(self.results_of(place))])
        };
        let ratings: Value = self.ranking().into_iter().map(rated).collect();
        let pairings: Value =
            tallies.iter().map(|(&places, tally)| self.pairing_json(places, tally)).collect();
        let own = json!({
            "format": self.format(), "engines": Vec::from_iter(engines.values()), "ratings": ratings,
            "pairings": pairings, "repeats": self.repeats(),
        });
        merged([own, incidents_json(incidents)])
    }

    fn pairing_json(&self, places: [usize; 2], tally: &Tally) -> Value {
        let engines = places.iter().filter_map(|place| self.standings.engines.get(place));
        let conduct = engines.clone().map(|engine| tally.incidents.conduct_of(&engine.name));
        let (forfeits, overruns): (Vec<_>, Vec<_>) = conduct.map(|it| (it.forfeits, it.overruns)).unzip();
        let own = json!({
            "engines": Vec::from_iter(engines), "pairs": tally.pairs, "distinct_pairs": tally.distinct.pairs,
            "repeats": tally.repeats(), "forfeits": forfeits, "overruns": overruns, "sprt": self.test_status(),
            "swap2_sides": Some(tally.swap2_sides).filter(|&sides| sides != [0; 2]),
        });
        merged([own, json!(rating(tally)), results_json(tally.results), incidents_json(&tally.incidents)])
    }

    fn write_match(&self, f: &mut Formatter<'_>, tally: &Tally) -> fmt::Result {
        let (Standings { names, engines, incidents, .. }, rating) = (self.standings, rating(tally));
        let (first, second) = (engines[&0].describe(), engines[&1].describe());
        writeln!(f, "Match     {first} against {second}, at {}", games_played(incidents))?;
        let (score, games) = (score_words(tally.results), incidents.games);
        writeln!(f, "Score     {score} in {games} games, {}", percent(tally.results))?;
        write!(f, "Elo       {rating}")?;
        if let Some((normalised, los)) = rating.normalised_elo.zip(rating.los) {
            write!(f, ", normalised {normalised:+.1}, LOS {:.1}%", los * 100.0)?;
        }
        writeln!(f, "\nPairs     {:?} scored 0, 0.5, 1, 1.5 and 2", tally.pairs)?;
        match tally.swap2_sides {
            [0, 0] => Ok(()),
            [as_x, as_o] => writeln!(f, "Colours   {} was X in {as_x} games, and O in {as_o}", names[0]),
        }
    }

    fn write_tournament(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Standings { names, engines, incidents, .. }, ranking) = (self.standings, self.ranking());
        let (format, games, game) = (self.format(), incidents.games, games_played(incidents));
        writeln!(f, "Match     a {format} of {} engines in {games} games, at {game}", names.len())?;
        engines.values().try_for_each(|engine| writeln!(f, "Engine    {}", engine.describe()))?;
        let titles = ["", "Engine", "Elo", "+/-", "Games", "Points", "Score", "Results"];
        let (mut rated, mut crossed) =
            (vec![titles.map(String::from).into()], vec![vec!["".into(), "Against".into()]]);
        for (&(place, fitted), rank) in ranking.iter().zip(1..) {
            let (label, results) = ([rank.to_string(), names[place].clone()], self.results_of(place));
            let elo = fitted.map(|it| [format!("{:+}", it.elo.round() as i64), format!("{:.0}", it.error)]);
            let counts = [results.iter().sum::<u64>().to_string(), format!("{:.1}", points(results))];
            let elo = elo.unwrap_or(["-".into(), "-".into()]);
            rated.push([label.clone(), elo, counts, [percent(results), score_words(results)]].concat());
            let against = ranking.iter().map(|&(other, _)| self.standings.results(place, [other]));
            let cells =
                against.map(|results| if results == [0; 3] { ".".into() } else { score_words(results) });
            crossed.push(label.into_iter().chain(cells).collect());
            crossed[0].push(rank.to_string());
        }
        write_columns(f, &rated).and_then(|()| write_columns(f, &crossed)).and_then(|()| writeln!(f))
    }

    /// The places of the engines with their ratings, the best first.
    fn ranking(&self) -> Vec<(usize, Option<FittedElo>)> {
        let Standings { names, tallies, .. } = self.standings;
        let meetings: Vec<_> =
            tallies.iter().map(|(&engines, it)| Meeting { engines, ..it.distinct }).collect();
        let mut ranking: Vec<_> = fit_ratings(names.len(), &meetings).into_iter().enumerate().collect();
        // Equals keep the order of the call, whatever the rounding in the fit.
        ranking.sort_by_key(|(_, fitted)| fitted.map_or(i64::MAX, |it| (it.elo * -1000.0).round() as i64));
        ranking
    }

    fn test_status(&self) -> Option<SprtStatus> {
        self.test.status(self.standings.sole_match()?.distinct.pairs)
    }

    fn results_of(&self, place: usize) -> [u64; 3] {
        self.standings.results(place, 0..self.standings.names.len())
    }

    fn repeats(&self) -> u64 {
        self.standings.tallies.values().map(Tally::repeats).sum()
    }

    fn format(&self) -> &'static str {
        self.standings.tournament.as_ref().map_or("pool", TournamentRecord::format)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Incidents { games, wins_by_side: [x_wins, o_wins], ended_early, conduct, .. } =
            &self.standings.incidents;
        match self.standings.sole_match() {
            _ if *games == 0 => return writeln!(f, "No game was finished."),
            Some(tally) => self.write_match(f, tally)?,
            None => self.write_tournament(f)?,
        }
        writeln!(f, "Sides     X won {x_wins}, O won {o_wins}")?;
        ended_early.iter().try_for_each(|(reason, count)| writeln!(f, "Ended     {count} by {reason}"))?;
        if self.forfeits() == 0 {
            writeln!(f, "Forfeits  none")?;
        }
        for (name, Conduct { forfeits, overruns: Overruns { moves, worst_ms } }) in conduct {
            for (reason, count) in forfeits {
                writeln!(f, "Forfeits  {name} lost {count} by {reason}")?;
            }
            if *moves > 0 {
                writeln!(f, "Overruns  {name} passed its movetime on {moves} moves, by up to {worst_ms} ms")?;
            }
        }
        if let repeats @ 1.. = self.repeats() {
            writeln!(
                f,
                "Repeats   {repeats} games repeat earlier ones and are no evidence; vary the openings"
            )?;
        }
        self.test_status().map_or(Ok(()), |status| writeln!(f, "SPRT      {status}"))
    }
}

fn rating(tally: &Tally) -> Rating {
    Rating::of(if tally.distinct.pairs == [0; 5] { &tally.distinct.results } else { &tally.distinct.pairs })
}

fn merged<const N: usize>(objects: [Value; N]) -> Value {
    objects.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect()
}

fn results_json(results @ [losses, draws, wins]: [u64; 3]) -> Value {
    let (games, points, score) = (losses + draws + wins, points(results), share(results));
    json!({"games": games, "wins": wins, "draws": draws, "losses": losses, "points": points, "score": score})
}

fn incidents_json(all: &Incidents) -> Value {
    let Incidents { games, wins_by_side: [x_wins, o_wins], ended_early, .. } = all;
    json!({"game": games_played(all), "games": games, "x_wins": x_wins, "o_wins": o_wins, "ended_early": ended_early})
}

fn games_played(incidents: &Incidents) -> String {
    Vec::from_iter(incidents.games_played.clone()).join(", ")
}

fn score_words([losses, draws, wins]: [u64; 3]) -> String {
    format!("+{wins} ={draws} -{losses}")
}

fn points([_, draws, wins]: [u64; 3]) -> f64 {
    wins as f64 + draws as f64 / 2.0
}

/// The share of the points, from 0 to 1; `None` without a game.
fn share(results: [u64; 3]) -> Option<f64> {
    (results != [0; 3]).then(|| points(results) / results.iter().sum::<u64>() as f64)
}

fn percent(results: [u64; 3]) -> String {
    share(results).map_or("-".into(), |share| format!("{:.1}%", share * 100.0))
}

/// The second column holds names and is set left; the others hold figures.
fn write_columns(f: &mut Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let cell = |(column, text): (usize, &String)| {
        let width =
            rows.iter().map(|row| row[column].chars().count().min(u16::MAX.into())).max().unwrap_or(0);
        if column == 1 { format!("{text:width$}") } else { format!("{text:>width$}") }
    };
    writeln!(f)?;
    rows.iter().try_for_each(|row| {
        writeln!(f, "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  "))
    })
}
