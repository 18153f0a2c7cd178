//! Games of self-play as the fits read them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use inarow_core::board::{Board, Grid};
use inarow_core::eval::{Network, NetworkSample};
use inarow_core::game::{Cell, Game, Position};
use inarow_core::with_board;

use crate::arrays::Arrays;
use crate::record::for_each_game;

/// Each labelled position's features, and those of its moves if one is best.
pub fn linear_samples(games: &[PathBuf]) -> Result<Arrays> {
    let mut arrays = Arrays::default();
    for_each_game(games, |lessons| {
        for (lesson, target) in lessons.iter().filter_map(|lesson| Some((lesson, lesson.target?))) {
            let (features, best) = with_board!(&lesson.position, |board| {
                (board.features(), lesson.best.map(|best| board.square(best.cell())))
            });
            let has_best = features.moves.iter().any(|&(square, _)| Some(square) == best);
            let moves = if has_best { &features.moves[..] } else { &[] };
            arrays.push("kind", &[], &[features.kind as i32]);
            arrays.push("target", &[], &[target as f32]);
            arrays.push("position", &[features.position.len()], &features.position);
            arrays.push("move_count", &[], &[moves.len() as i32]);
            for (square, features) in moves {
                let (numbers, values): (Vec<_>, Vec<_>) =
                    features.iter().map(|&(number, value)| (number as u8, value)).unzip();
                arrays.push("is_best", &[], &[u8::from(Some(*square) == best)]);
                arrays.push("move_features", &[numbers.len()], &numbers);
                arrays.push("move_values", &[values.len()], &values);
            }
        }
        Ok(())
    })?;
    Ok(arrays)
}

/// Each labelled position of games of one size.
pub fn network_samples(games: &[PathBuf]) -> Result<Arrays> {
    let (mut arrays, mut game_number) = (Arrays::default(), 0);
    for_each_game(games, |lessons| {
        let Some(game) = lessons.first().map(|lesson| lesson.position.game()) else { return Ok(()) };
        ensure!(Network::suits(game), "{game} has no network");
        let index = |cell: Cell| cell.row() * game.width() + cell.column();
        let (mut grid, mut stones) = (Grid::new(&Position::new(game)), vec![0; game.area()]);
        for lesson in lessons {
            let (played, mover) = (lesson.played.cell(), lesson.position.to_move());
            grid.play(grid.square(played));
            stones[index(played)] = 1 << !mover as u8;
            if let Some(target) = lesson.target {
                let mut cells = stones.clone();
                for square in grid.choices().0.iter() {
                    cells[index(grid.cell(square))] = NetworkSample::CHOICE;
                }
                let best = lesson
                    .best
                    .map(|best| index(best.cell()))
                    .filter(|&best| cells[best] == NetworkSample::CHOICE);
                let sample = NetworkSample { cells: &cells, mover, target: target as f32, best };
                push_sample(&mut arrays, game, &sample, lesson.score, game_number);
            }
            if lesson.is_aside {
                grid.undo(grid.square(played));
                stones[index(played)] = 0;
            }
        }
        game_number += 1;
        Ok(())
    })?;
    Ok(arrays)
}

/// `score` is the search's, which the margins learn from. `number` tells the samples of one game from another's.
pub fn push_sample(arrays: &mut Arrays, game: Game, sample: &NetworkSample, score: i32, number: i32) {
    arrays.push("cells", &[game.height(), game.width()], sample.cells);
    arrays.push("mover", &[], &[sample.mover as i32]);
    arrays.push("target", &[], &[sample.target]);
    arrays.push("score", &[], &[score]);
    arrays.push("best", &[], &[sample.best.map_or(-1, |best| best as i32)]);
    arrays.push("game", &[], &[number]);
}
