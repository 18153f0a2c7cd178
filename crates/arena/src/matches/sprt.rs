//! The generalised sequential probability ratio test, on pairs of games.

use std::f64::consts::SQRT_2;
use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::elo::{NORMALISED_SCALE, moments};

/// What a pair can score, as a share of its two points.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The kind of Elo in which the bounds are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
enum Model {
    #[value(alias = "normalized")]
    Normalised,
    Logistic,
}

/// A test of "the first engine leads by ELO1" against "it leads by ELO0", if `sprt` asks for one.
#[derive(clap::Args)]
#[command(next_help_heading = "Test")]
pub struct Sprt {
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = bounds)]
    pub sprt: Option<[f64; 2]>,
    /// The kind of Elo in those bounds
    #[arg(long, value_name = "MODEL", default_value = "normalised", ignore_case = true, requires = "sprt")]
    sprt_model: Model,
    /// The risk of accepting ELO1 wrongly
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The risk of accepting ELO0 wrongly
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

fn bounds(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').unwrap_or_default();
    let read = low.trim().parse().ok().zip(high.trim().parse().ok());
    read.map(Into::into).context("expected ELO0,ELO1, such as 0,10")
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Hypothesis {
    H0,
    H1,
}

/// How a test stands. H0 is accepted once the log-likelihood ratio is down to `lower`, and H1 once it is up to `upper`.
#[derive(Serialize)]
pub(super) struct SprtStatus {
    elo0: f64,
    elo1: f64,
    model: Model,
    lower: f64,
    upper: f64,
    pub llr: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    /// Refuses bounds or risks that make no test.
    pub fn check(&self) -> Result<()> {
        let Some([elo0, elo1]) = self.sprt else { return Ok(()) };
        // Past these, no distribution of pair scores fits the bound.
        let widest = if self.sprt_model == Model::Normalised { 200.0 } else { 1000.0 };
        ensure!(
            -widest <= elo0 && elo0 < elo1 && elo1 <= widest,
            "bad SPRT bounds {elo0},{elo1}; expected ELO0 below ELO1, both from -{widest} to {widest}"
        );
        let is_risk = |risk: f64| risk > 0.0 && risk < 0.5;
        ensure!(is_risk(self.alpha) && is_risk(self.beta), "--alpha and --beta must lie between 0 and 0.5");
        Ok(())
    }

    /// The test after these counts of pairs, worst result first.
    pub(super) fn status(&self, pairs: [u64; 5]) -> Option<SprtStatus> {
        let ([elo0, elo1], model) = (self.sprt?, self.sprt_model);
        let counts = pairs.map(|count| (count as f64).max(0.001));
        let seen = counts.map(|count| count / counts.iter().sum::<f64>());
        let (null, alternative) = (fit(seen, model, elo0), fit(seen, model, elo1));
        let llr = (0..5).map(|result| counts[result] * (alternative[result] / null[result]).ln()).sum();
        let llr = if pairs == [0; 5] { 0.0 } else { llr };
        let (lower, upper) = ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln());
        let accepted = (llr >= upper).then_some(Hypothesis::H1).or((llr <= lower).then_some(Hypothesis::H0));
        Some(SprtStatus { elo0, elo1, model, lower, upper, llr, accepted })
    }
}

impl fmt::Display for SprtStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo0, elo1, model, lower, upper, llr, accepted } = self;
        let model = format!("{model:?}").to_lowercase();
        let verdict = accepted.map_or("undecided".into(), |hypothesis| format!("{hypothesis:?} accepted"));
        write!(f, "LLR {llr:.2} ({lower:.2}, {upper:.2}) for {model} Elo [{elo0}, {elo1}]: {verdict}")
    }
}

/// The distribution of pair scores that is worth `elo` and explains the `seen` shares best.
fn fit(seen: [f64; 5], model: Model, elo: f64) -> [f64; 5] {
    if model == Model::Logistic {
        let expected = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        return constrain(seen, SCORES.map(|score| score - expected));
    }
    // This constraint depends on the distribution itself, so it is met by iteration.
    (0..10).fold([0.2; 5], |shares, _| {
        let (mean, variance) = moments(&shares);
        let lead = SQRT_2 * elo / NORMALISED_SCALE * variance.sqrt();
        let excess = |score: f64| score - 0.5 - lead * (1.0 + (score - mean).powi(2) / variance) / 2.0;
        constrain(seen, SCORES.map(excess))
    })
}

/// The likeliest distribution under which `excess` averages 0. Its Lagrange multiplier is found by bisection.
fn constrain(seen: [f64; 5], excess: [f64; 5]) -> [f64; 5] {
    let shares =
        |multiplier: f64| -> [f64; 5] { std::array::from_fn(|i| seen[i] / (1.0 + multiplier * excess[i])) };
    let mut low = -1.0 / excess.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / excess.into_iter().fold(f64::MAX, f64::min);
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        let average: f64 = shares(middle).iter().zip(excess).map(|(share, excess)| share * excess).sum();
        if average > 0.0 { low = middle } else { high = middle }
    }
    shares((low + high) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(bounds: [f64; 2], sprt_model: Model, pairs: [u64; 5]) -> SprtStatus {
        Sprt { sprt: Some(bounds), sprt_model, alpha: 0.05, beta: 0.05 }.status(pairs).unwrap()
    }

    /// The values are those of fastchess's tests.
    #[test]
    fn known_ratios_are_reproduced() {
        for (pairs, model, bounds, expected, accepted) in [
            ([365, 16618, 36229, 16974, 390], Model::Normalised, [0.0, 2.0], 2.25, None),
            ([127, 4883, 10712, 5150, 104], Model::Normalised, [-1.75, 0.25], 3.01, Some(Hypothesis::H1)),
            ([0, 0, 0, 0, 5550], Model::Normalised, [0.0, 5.0], 111.82, Some(Hypothesis::H1)),
            ([223, 9863, 21279, 10037, 246], Model::Logistic, [0.5, 2.5], -3.07, Some(Hypothesis::H0)),
        ] {
            let status = status(bounds, model, pairs);
            assert!((status.llr / expected - 1.0).abs() < 0.005, "{pairs:?}: {status}");
            assert_eq!(status.accepted, accepted);
        }
    }

    #[test]
    fn the_widest_bounds_give_a_finite_ratio_for_any_results() {
        for (model, widest) in [(Model::Normalised, 200.0), (Model::Logistic, 1000.0)] {
            for choice in 0..4_usize.pow(5) {
                let pairs = std::array::from_fn(|result| [0, 1, 30, 100_000][choice >> (2 * result) & 3]);
                assert!(status([-widest, widest], model, pairs).llr.is_finite(), "{model:?} {pairs:?}");
            }
        }
    }
}
