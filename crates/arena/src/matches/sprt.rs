//! The generalised sequential probability ratio test, on pairs of games.

use std::f64::consts::SQRT_2;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::elo::{NORMALISED_SCALE, moments};

/// What a pair can score, as a share of its two points.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The kind of Elo in which the bounds are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    #[value(alias = "normalized")]
    Normalised,
    Logistic,
}

/// A test of "the first engine leads by `elo1`" against "it leads by `elo0`".
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub(super) elo0: f64,
    pub(super) elo1: f64,
    pub(super) model: Model,
    /// `elo0` is accepted at or below this log-likelihood ratio.
    pub(super) lower: f64,
    /// `elo1` is accepted at or above this one.
    pub(super) upper: f64,
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// `alpha` is the risk of accepting `elo1` wrongly, and `beta` that of accepting `elo0` wrongly.
    pub fn new([elo0, elo1]: [f64; 2], model: Model, alpha: f64, beta: f64) -> Result<Self> {
        // Past these, no distribution of pair scores fits the bound.
        let widest = if model == Model::Normalised { 200.0 } else { 1000.0 };
        ensure!(
            -widest <= elo0 && elo0 < elo1 && elo1 <= widest,
            "bad SPRT bounds {elo0},{elo1}; expected ELO0 below ELO1, both from -{widest} to {widest}"
        );
        ensure!(
            [alpha, beta].iter().all(|&risk| risk > 0.0 && risk < 0.5),
            "--alpha and --beta must lie between 0 and 0.5"
        );
        Ok(Self { elo0, elo1, model, lower: (beta / (1.0 - alpha)).ln(), upper: ((1.0 - beta) / alpha).ln() })
    }

    /// The log-likelihood ratio of these counts of pairs, worst result first.
    pub(super) fn llr(&self, pairs: [u64; 5]) -> f64 {
        if pairs == [0; 5] {
            return 0.0;
        }
        let counts = pairs.map(|count| (count as f64).max(0.001));
        let total: f64 = counts.iter().sum();
        let [null, alternative] =
            [self.elo0, self.elo1].map(|elo| self.fit(counts.map(|count| count / total), elo));
        (0..5).map(|result| counts[result] * (alternative[result] / null[result]).ln()).sum()
    }

    pub(super) fn accepted(&self, llr: f64) -> Option<Hypothesis> {
        (llr >= self.upper).then_some(Hypothesis::H1).or((llr <= self.lower).then_some(Hypothesis::H0))
    }

    /// The distribution of pair scores that is worth `elo` and explains the `seen` shares best.
    fn fit(&self, seen: [f64; 5], elo: f64) -> [f64; 5] {
        if self.model == Model::Logistic {
            let expected = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            return constrain(seen, SCORES.map(|score| score - expected));
        }
        // This constraint depends on the distribution itself, so it is met by iteration.
        (0..10).fold([0.2; 5], |shares, _| {
            let (mean, variance) = moments(&shares);
            let lead = SQRT_2 * elo / NORMALISED_SCALE * variance.sqrt();
            constrain(
                seen,
                SCORES.map(|score| score - 0.5 - lead * (1.0 + (score - mean).powi(2) / variance) / 2.0),
            )
        })
    }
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

    /// The values are those of fastchess's tests.
    #[test]
    fn known_ratios_are_reproduced() {
        for (pairs, model, bounds, expected, accepted) in [
            ([365, 16618, 36229, 16974, 390], Model::Normalised, [0.0, 2.0], 2.25, None),
            ([127, 4883, 10712, 5150, 104], Model::Normalised, [-1.75, 0.25], 3.01, Some(Hypothesis::H1)),
            ([0, 0, 0, 0, 5550], Model::Normalised, [0.0, 5.0], 111.82, Some(Hypothesis::H1)),
            ([223, 9863, 21279, 10037, 246], Model::Logistic, [0.5, 2.5], -3.07, Some(Hypothesis::H0)),
        ] {
            let test = Sprt::new(bounds, model, 0.05, 0.05).unwrap();
            let llr = test.llr(pairs);
            assert!((llr / expected - 1.0).abs() < 0.005, "{pairs:?}: {llr}");
            assert_eq!(test.accepted(llr), accepted);
        }
    }

    #[test]
    fn the_widest_bounds_give_a_finite_ratio_for_any_results() {
        for (model, widest) in [(Model::Normalised, 200.0), (Model::Logistic, 1000.0)] {
            let test = Sprt::new([-widest, widest], model, 0.05, 0.05).unwrap();
            for choice in 0..4_usize.pow(5) {
                let pairs = std::array::from_fn(|result| [0, 1, 30, 100_000][choice >> (2 * result) & 3]);
                assert!(test.llr(pairs).is_finite(), "{model:?} {pairs:?}");
            }
        }
    }
}
