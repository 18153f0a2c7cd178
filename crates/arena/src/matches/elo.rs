//! A difference in strength, and how sure it is.

use std::f64::consts::LN_10;
use std::fmt;

use serde::Serialize;

/// Turns a score's distance from one half, in standard deviations of a game, into normalised Elo.
pub(super) const NORMALISED_SCALE: f64 = 800.0 / LN_10;
pub(super) const DEVIATIONS_FOR_95_PERCENT: f64 = 1.959964;

/// The first engine's lead. A figure is absent where the results leave it unbounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct Rating {
    pub elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub elo_error: Option<f64>,
    pub normalised_elo: Option<f64>,
    /// The likelihood that the first engine is the stronger, from 0 to 1.
    pub los: Option<f64>,
}

impl Rating {
    /// From the counts of each result, worst first: three for single games, five for pairs.
    pub fn of(counts: &[u64]) -> Self {
        let total = counts.iter().sum::<u64>() as f64;
        if total == 0.0 {
            return Self::default();
        }
        let (mean, variance) = moments(&counts.iter().map(|&count| count as f64 / total).collect::<Vec<_>>());
        if variance == 0.0 {
            return Self { elo: elo(mean), ..Self::default() };
        }
        let error = (variance / total).sqrt();
        let reach = DEVIATIONS_FOR_95_PERCENT * error;
        let games_per_result = (counts.len() / 2) as f64;
        Self {
            elo: elo(mean),
            elo_error: elo(mean + reach).zip(elo(mean - reach)).map(|(high, low)| (high - low) / 2.0),
            normalised_elo: Some(NORMALISED_SCALE * (mean - 0.5) / (games_per_result * variance).sqrt()),
            los: Some((1.0 + libm::erf((mean - 0.5) / (error * 2_f64.sqrt()))) / 2.0),
        }
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.elo_error.map_or("unknown".into(), |error| format!("{error:.1}"));
        f.write_str(&self.elo.map_or("unbounded".into(), |elo| format!("{elo:+.1} +/- {error}")))
    }
}

/// The mean and variance of a score that takes evenly spaced values from 0 to 1 with these shares.
pub(super) fn moments(shares: &[f64]) -> (f64, f64) {
    let scored =
        || shares.iter().enumerate().map(|(index, share)| (index as f64 / (shares.len() - 1) as f64, share));
    let mean: f64 = scored().map(|(score, share)| share * score).sum();
    (mean, scored().map(|(score, share)| share * (score - mean).powi(2)).sum())
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those of fastchess's tests.
    #[test]
    fn known_results_are_reproduced() {
        for (counts, elo, error, normalised, los) in [
            (&[34, 54, 63, 64, 75][..], 55.58, 27.65, 57.94, 100.0),
            (&[332, 433, 498, 333, 334], -8.64, 10.33, -9.17, 5.05),
            (&[96, 111, 136], 40.70, 30.43, 49.77, 99.60),
        ] {
            let rating = Rating::of(counts);
            let found =
                [rating.elo, rating.elo_error, rating.normalised_elo, rating.los.map(|los| los * 100.0)];
            for (found, expected) in found.into_iter().zip([elo, error, normalised, los]) {
                assert!((found.unwrap() - expected).abs() < 0.02, "{counts:?}: {rating:?}");
            }
        }
    }

    #[test]
    fn unbounded_figures_are_absent() {
        assert_eq!(Rating::of(&[0; 5]), Rating::default());
        assert_eq!(Rating::of(&[0, 0, 0, 0, 9]), Rating::default());
        assert_eq!(Rating::of(&[0, 0, 9, 0, 0]), Rating { elo: Some(0.0), ..Rating::default() });
        assert_eq!(Rating::of(&[0, 0, 1, 0, 9]).elo_error, None);
    }
}
