//! The report on a match, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::elo::Rating;
use super::record::EngineRecord;
use super::sprt::{Hypothesis, Model, Sprt};
use super::tally::{Tally, share_of_points};
use inarow_core::notation::Reason;

/// Every figure is from the first engine's side.
#[derive(Serialize)]
pub struct Summary<'a> {
    engines: Vec<&'a EngineRecord>,
    game: String,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    /// The share of the points, from 0 to 1.
    score: Option<f64>,
    pairs: [u64; 5],
    #[serde(flatten)]
    rating: Rating,
    x_wins: u64,
    o_wins: u64,
    forfeits: &'a [BTreeMap<Reason, u64>; 2],
    repeats: u64,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    ended_early: &'a BTreeMap<Reason, u64>,
    /// The games in which it was X, and was O.
    #[serde(skip_serializing_if = "Option::is_none")]
    swap2_sides: Option<[u64; 2]>,
    sprt: Option<Standing>,
}

#[derive(Serialize)]
struct Standing {
    #[serde(flatten)]
    test: Sprt,
    llr: f64,
    accepted: Option<Hypothesis>,
}

impl<'a> Summary<'a> {
    pub fn new(tally: &'a Tally, sprt: Option<Sprt>) -> Self {
        let [losses, draws, wins] = tally.results;
        let games = tally.games();
        Self {
            engines: tally.engines.iter().flatten().collect(),
            game: tally.games_played.iter().map(String::as_str).collect::<Vec<_>>().join(", "),
            games,
            wins,
            draws,
            losses,
            score: share_of_points(tally.results),
            pairs: tally.pairs,
            rating: Rating::of(if tally.pairs == [0; 5] { &tally.results } else { &tally.pairs }),
            x_wins: tally.wins_by_side[0],
            o_wins: tally.wins_by_side[1],
            forfeits: &tally.forfeits,
            repeats: tally.repeats,
            ended_early: &tally.ended_early,
            swap2_sides: Some(tally.swap2_sides).filter(|&sides| sides != [0; 2]),
            sprt: sprt.map(|test| {
                let llr = test.llr(tally.pairs);
                Standing { test, llr, accepted: test.accepted(llr) }
            }),
        }
    }

    pub fn accepts_h0(&self) -> bool {
        self.sprt.as_ref().is_some_and(|standing| standing.accepted == Some(Hypothesis::H0))
    }

    /// The Elo and the test's ratio, short enough for a progress bar.
    pub fn headline(&self) -> String {
        let llr = self.sprt.as_ref().map(|standing| format!(", LLR {:.2}", standing.llr));
        format!("Elo {}{}", self.elo(), llr.unwrap_or_default())
    }

    fn elo(&self) -> String {
        match (self.rating.elo, self.rating.elo_error) {
            (Some(elo), Some(error)) => format!("{elo:+.1} +/- {error:.1}"),
            (Some(elo), None) => format!("{elo:+.1} +/- unknown"),
            (None, _) => "unbounded".to_string(),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (&[first, second], Some(score)) = (&self.engines[..], self.score) else {
            return writeln!(f, "No game was finished.");
        };
        let Self { games, wins, draws, losses, pairs, .. } = self;
        writeln!(f, "Match     {} against {}, at {}", first.describe(), second.describe(), self.game)?;
        writeln!(f, "Score     +{wins} ={draws} -{losses} in {games} games, {:.1}%", score * 100.0)?;
        write!(f, "Elo       {}", self.elo())?;
        if let Some((normalised, los)) = self.rating.normalised_elo.zip(self.rating.los) {
            write!(f, ", normalised {normalised:+.1}, LOS {:.1}%", los * 100.0)?;
        }
        writeln!(f, "\nPairs     {pairs:?} scored 0, 0.5, 1, 1.5 and 2")?;
        writeln!(f, "Sides     X won {}, O won {}", self.x_wins, self.o_wins)?;
        if let Some([as_x, as_o]) = self.swap2_sides {
            writeln!(f, "Swap2     {} was X in {as_x} games, and O in {as_o}", first.name)?;
        }
        let forfeits = [(&first.name[..], &self.forfeits[0]), (&second.name[..], &self.forfeits[1])];
        write_incidents(f, &forfeits, self.ended_early, self.repeats)?;
        self.sprt.as_ref().map_or(Ok(()), |standing| writeln!(f, "SPRT      {standing}"))
    }
}

/// The lines about games that did not run their usual course. `forfeits` are by engine.
pub(super) fn write_incidents(
    f: &mut fmt::Formatter<'_>,
    forfeits: &[(&str, &BTreeMap<Reason, u64>)],
    ended_early: &BTreeMap<Reason, u64>,
    repeats: u64,
) -> fmt::Result {
    for (reason, count) in ended_early {
        writeln!(f, "Ended     {count} by {reason}")?;
    }
    if forfeits.iter().all(|(_, counts)| counts.is_empty()) {
        writeln!(f, "Forfeits  none")?;
    }
    for (name, counts) in forfeits {
        for (reason, count) in *counts {
            writeln!(f, "Forfeits  {name} lost {count} by {reason}")?;
        }
    }
    if repeats > 0 {
        writeln!(f, "Repeats   {repeats} games went as an earlier one did, so the error is understated")?;
    }
    Ok(())
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sprt { elo0, elo1, model, lower, upper } = self.test;
        let model = if model == Model::Normalised { "normalised" } else { "logistic" };
        let verdict = match self.accepted {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        };
        write!(f, "LLR {:.2} ({lower:.2}, {upper:.2}) for {model} Elo [{elo0}, {elo1}]: {verdict}", self.llr)
    }
}
