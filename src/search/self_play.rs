//! Training data for the grid's weights: positions of Gomoku self-play, with what came of them.

use std::io::{self, Write};
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Limits, Searcher, Settings, Signals, Value};
use crate::board::{Board, Grid};
use crate::game::{Game, Outcome, Position};

/// A game this long is as good as drawn.
const MOST_STONES: usize = 120;
const WON: i16 = 10_000;

/// Plays `games` from random openings. Each quiet position is written as three little-endian `i16`s, for the side
/// to move: the result (-1, 0 or 1), the search's score and the empty cells; then as [`Grid::describe`] has it.
pub(crate) fn write_pattern_samples(
    seed: u64,
    games: u32,
    nodes: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut random, mut searcher) = (ChaCha8Rng::seed_from_u64(seed), Searcher::default());
    searcher.set_hash(2);
    for _ in 0..games {
        let (mut position, mut samples) = (random_opening(&mut random), Vec::new());
        searcher.clear();
        while position.outcome().is_none() && position.stone_count() < MOST_STONES {
            let (limits, settings) = (Limits::nodes(nodes), Settings::default());
            let report = searcher.search(
                &position,
                &limits,
                &settings,
                &Signals::default(),
                Instant::now(),
                &mut drop,
            );
            let (best, grid) = (report.lines[0].moves[0], Grid::new(&position));
            if grid.verdict().is_none() && !grid.in_check() {
                let score = match report.lines[0].score.value {
                    Value::Estimate(cp) => cp as i16,
                    Value::Win(_) => WON,
                    Value::Loss(_) => -WON,
                    Value::Draw => 0,
                };
                let mut bytes = [score, position.empty_count() as i16].map(i16::to_le_bytes).concat();
                grid.describe(grid.spot(best.cell()), &mut bytes);
                samples.push((position.to_move(), bytes));
            }
            position.push(best).expect("the search plays legal moves");
        }
        for (mover, bytes) in samples {
            let result: i16 = match position.outcome() {
                Some(Outcome::Win(winner)) if winner == mover => 1,
                Some(Outcome::Win(_)) => -1,
                _ => 0,
            };
            out.write_all(&[&result.to_le_bytes(), &bytes[..]].concat())?;
        }
    }
    Ok(())
}

/// A few stones in a patch anywhere on the board. The first player wins from the centre, but not near an edge.
fn random_opening(random: &mut ChaCha8Rng) -> Position {
    const PATCH: usize = 6;
    let game = Game::GOMOKU;
    let corner = [game.width(), game.height()].map(|side| random.random_range(0..=side - PATCH));
    let mut position = Position::new(game);
    for _ in 0..random.random_range(3..=7) {
        let [column, row] = corner.map(|start| start + random.random_range(0..PATCH));
        if let Ok(played) = position.place_on(game.cell(column, row).expect("the patch is on the board")) {
            position.push(played).expect("the cell is empty");
        }
    }
    position
}
