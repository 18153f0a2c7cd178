//! Random openings that a long search finds level, for `inarow match --openings`.

use std::collections::HashSet;

use inarow_core::engine::Session;
use inarow_core::framework::{Limits, Value};
use inarow_core::game::{Game, Position, random_opening};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each search's nodes, and the largest score that passes it. The short ones only save time.
const SIEVES: [(u64, i32); 3] = [(2_000, 70), (20_000, 50), (200_000, 40)];
const PATCH: usize = 6;

/// Openings of three to six stones, no two alike under symmetry.
pub fn level_openings(game: Game, seed: u64) -> impl Iterator<Item = Position> {
    let (mut random, mut seen, mut session) =
        (ChaCha8Rng::seed_from_u64(seed), HashSet::new(), Session::default());
    let drawn =
        std::iter::repeat_with(move || random_opening(game, random.random_range(3..=6), PATCH, &mut random));
    drawn.filter(move |opening| {
        let mut is_level = |(nodes, most): (u64, i32)| {
            let best = session.search(opening, &Limits::nodes(nodes)).lines.swap_remove(0);
            matches!(best.score.value, Value::Estimate(cp) if cp.abs() <= most)
        };
        seen.insert(opening.canonical_key()) && SIEVES.into_iter().all(&mut is_level)
    })
}
