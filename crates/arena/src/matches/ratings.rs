//! Ratings of many engines at once: the Bradley-Terry model, fitted by maximum likelihood.

use std::f64::consts::LN_10;

use super::elo::DEVIATIONS_FOR_95_PERCENT;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

type Matrix = Vec<Vec<f64>>;

/// The games between two engines, from the first one's side.
#[derive(Clone, Copy, Default)]
pub(super) struct Meeting {
    pub engines: [usize; 2],
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// The pairs that scored 0, 1/2, 1, 3/2 and 2 points.
    pub pairs: [u64; 5],
}

/// A rating, and half the width of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct FittedElo {
    pub elo: f64,
    pub error: f64,
}

/// The ratings average 0. An engine that no chain of games links with the first meeting has none.
pub(super) fn fit_ratings(engines: usize, meetings: &[Meeting]) -> Vec<Option<FittedElo>> {
    let linked = linked_engines(meetings);
    let index = |engine: usize| linked.iter().position(|&other| other == engine);
    let renumber = |meeting: &Meeting| {
        Some(Meeting { engines: [index(meeting.engines[0])?, index(meeting.engines[1])?], ..*meeting })
    };
    let fitted = fit(linked.len(), &meetings.iter().filter_map(renumber).collect::<Vec<_>>());
    (0..engines).map(|engine| Some(fitted[index(engine)?])).collect()
}

fn linked_engines(meetings: &[Meeting]) -> Vec<usize> {
    let mut linked: Vec<usize> = meetings.iter().take(1).flat_map(|meeting| meeting.engines).collect();
    let ways =
        meetings.iter().flat_map(|&Meeting { engines: [one, other], .. }| [(one, other), (other, one)]);
    while let Some((_, new)) = ways.clone().find(|(from, to)| linked.contains(from) && !linked.contains(to)) {
        linked.push(new);
    }
    linked
}

/// Newton's method, then the sandwich estimate of the variance. That takes the spread from the games themselves, so
/// draws and paired openings narrow a range as they do in a match of two.
fn fit(engines: usize, meetings: &[Meeting]) -> Vec<FittedElo> {
    let mut logits = vec![0.0; engines];
    let mut inverse = Matrix::new();
    for _ in 0..100 {
        let mut gradient = vec![0.0; engines];
        // The likelihood ignores a shift of all ratings. Adding 1 everywhere pins their sum at 0.
        let mut information = vec![vec![1.0; engines]; engines];
        for meeting in meetings {
            let expected = meeting.expected(&logits);
            let surplus = meeting.points() - meeting.games() * expected;
            gradient[meeting.engines[0]] += surplus;
            gradient[meeting.engines[1]] -= surplus;
            meeting.link(&mut information, meeting.games() * expected * (1.0 - expected));
        }
        inverse = invert(information);
        let step = times(&inverse, &gradient);
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        logits.iter_mut().zip(step).for_each(|(logit, part)| *logit += part / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    let mut spread = vec![vec![0.0; engines]; engines];
    for meeting in meetings {
        meeting.link(&mut spread, meeting.squared_misses(meeting.expected(&logits)));
    }
    let rate = |(logit, row): (&f64, &Vec<f64>)| FittedElo {
        elo: ELO_PER_LOGIT * logit,
        error: ELO_PER_LOGIT * DEVIATIONS_FOR_95_PERCENT * dot(row, &times(&spread, row)).sqrt(),
    };
    logits.iter().zip(&inverse).map(rate).collect()
}

/// Each meeting has one more game, half won and half lost. It keeps a clean sweep finite, and a range above 0.
impl Meeting {
    fn games(&self) -> f64 {
        self.results.iter().sum::<u64>() as f64 + 1.0
    }

    fn points(&self) -> f64 {
        self.results[2] as f64 + (self.results[1] + 1) as f64 / 2.0
    }

    fn expected(&self, logits: &[f64]) -> f64 {
        1.0 / (1.0 + (logits[self.engines[1]] - logits[self.engines[0]]).exp())
    }

    /// The sum of the squared distances of the points from those expected, by pairs if there are any.
    fn squared_misses(&self, expected: f64) -> f64 {
        let counts = if self.pairs == [0; 5] { &self.results[..] } else { &self.pairs[..] };
        let games_in_one = (counts.len() / 2) as f64;
        let miss = |(half_points, &count): (usize, &u64)| {
            count as f64 * (half_points as f64 / 2.0 - games_in_one * expected).powi(2)
        };
        let counted = games_in_one * counts.iter().sum::<u64>() as f64;
        // Games whose pair is not complete are taken to be like the others.
        let played = counts.iter().enumerate().map(miss).sum::<f64>() * (self.games() - 1.0) / counted;
        played + (expected.powi(2) + (1.0 - expected).powi(2)) / 2.0
    }

    fn link(&self, matrix: &mut Matrix, weight: f64) {
        let [first, second] = self.engines;
        for (one, other) in [(first, second), (second, first)] {
            matrix[one][one] += weight;
            matrix[one][other] -= weight;
        }
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no rows need be exchanged.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|value| *value /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, other)| *value -= factor * other);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn meeting(engines: [usize; 2], results: [u64; 3]) -> Meeting {
        Meeting { engines, results, pairs: [0; 5] }
    }

    /// Fastchess gives this match 55.58 +/- 27.65, and each engine lies half of that from the mean.
    #[test]
    fn two_engines_are_rated_as_in_a_match() {
        let pairs = Meeting { engines: [0, 1], results: [185, 118, 277], pairs: [34, 54, 63, 64, 75] };
        let first = fit_ratings(2, &[pairs])[0].unwrap();
        assert!(
            (2.0 * first.elo - 55.58).abs() < 0.2 && (2.0 * first.error - 27.65).abs() < 0.2,
            "{first:?}"
        );
    }

    #[test]
    fn the_ranges_hold_the_true_ratings_95_times_in_100() {
        let (truth, mut random) = ([150.0, 40.0, -10.0, -180.0], ChaCha8Rng::seed_from_u64(1));
        for pairings in [&[[0, 1], [0, 2], [0, 3]][..], &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]] {
            let mut inside = 0;
            for _ in 0..250 {
                let play = |&[first, second]: &[usize; 2]| {
                    let expected = 1.0 / (1.0 + 10_f64.powf((truth[second] - truth[first]) / 400.0));
                    let mut results = [0; 3];
                    for _ in 0..100 {
                        let luck: f64 = random.random();
                        results[usize::from(luck < expected + 0.1) + usize::from(luck < expected - 0.1)] += 1;
                    }
                    meeting([first, second], results)
                };
                let fitted = fit_ratings(4, &pairings.iter().map(play).collect::<Vec<_>>());
                let holds = |(fitted, truth): &(FittedElo, f64)| (fitted.elo - truth).abs() < fitted.error;
                inside += fitted.into_iter().flatten().zip(truth).filter(holds).count();
            }
            assert!((925..=975).contains(&inside), "{inside} of 1000 with {pairings:?}");
        }
    }

    #[test]
    fn sweeps_are_finite_and_strangers_are_unrated() {
        let sweep = [0, 0, 1_000_000];
        let fitted =
            fit_ratings(6, &[meeting([1, 2], sweep), meeting([3, 4], sweep), meeting([0, 1], sweep)]);
        let elos: Vec<_> =
            fitted.iter().map(|fitted| fitted.map(|fitted| fitted.elo.round() as i32)).collect();
        assert_eq!(elos, [Some(2520), Some(0), Some(-2520), None, None, None]);
        assert!(fit_ratings(3, &[]).iter().all(Option::is_none));
    }
}
