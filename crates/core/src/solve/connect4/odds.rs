//! How likely an open move is to end its node, and which is best searched next. The numbers are from a logistic regression
//! on the solver's own searches of random openings, and were then tuned for fewest nodes.

use super::cost::{Outlook, power};

/// The chance of a move that is begun. `replies_fail` is the chance that all replies do, if they have been ordered yet.
pub(super) fn of_begun(place: u32, outlook: Option<Outlook>, work: u64, replies_fail: Option<f32>) -> f32 {
    // A failure tends to be quick, so a long search is a good sign.
    let own = 0.039 * power((work + 300) as f32, 0.28) / power((1 + place) as f32, 0.87)
        * outlook.map_or(1.0, |outlook| power(odds(outlook.chance), 0.25));
    let replies_fail = replies_fail.unwrap_or(0.5);
    own * replies_fail / (own * replies_fail + (1.0 - replies_fail))
}

/// The chance that one of the moves that wait, from `place` on, would end the node if all earlier ones fail.
pub(super) fn of_waiting(place: u32, outlooks: impl ExactSizeIterator<Item = Option<Outlook>>) -> f32 {
    let by_number = power(outlooks.len() as f32, 0.6) / power(place as f32, 1.4);
    let best = outlooks.flatten().map(|outlook| outlook.chance).reduce(f32::max);
    let all = by_number * best.map_or(0.024, |best| 0.05 * power(odds(best), 1.6));
    all / (1.0 + all)
}

/// The move with the highest is searched next. It has taken so much `work`, if it is begun.
pub(super) fn promise(chance: f32, work: Option<u64>, is_current: bool) -> f32 {
    let (chance, work) = match work {
        // It keeps its place unless another is clearly better: a finished proof is one that later moves can lead into.
        Some(work) if is_current => (1.3 * chance + 0.01, work),
        Some(work) => (chance, work),
        None => (0.6 * chance, 20_000),
    };
    chance / power((work + 1000) as f32, 0.15)
}

/// The network is never taken to be sure.
fn odds(chance: f32) -> f32 {
    (chance + 0.01) / (1.01 - chance)
}
