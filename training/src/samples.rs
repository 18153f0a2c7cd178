//! Games of self-play as the fitting scripts read them. All numbers are little-endian.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::record::{Lesson, for_each_game};
use inarow_core::bitboard::WideBitboard;
use inarow_core::board::{Board, GravityBoard, Grid};
use inarow_core::eval::Network;
use inarow_core::game::{Cell, Position};

const NO_TARGET: u16 = u16::MAX;

fn target(lesson: &Lesson) -> u16 {
    lesson.target.map_or(NO_TARGET, |target| (target * f64::from(NO_TARGET - 1)) as u16)
}

fn write_words(out: &mut dyn Write, words: &[u16]) -> Result<()> {
    Ok(out.write_all(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())?)
}

/// For each labelled position: its target and its number of empty cells as `u16`s, and then [`Grid::describe`].
pub(crate) fn write_pattern_samples(games: &[PathBuf], out: &mut dyn Write) -> Result<()> {
    for_each_game(games, |lessons| {
        for lesson in lessons.iter().filter(|lesson| lesson.target.is_some()) {
            ensure!(!lesson.position.game().has_gravity(), "patterns are for games without gravity");
            let grid = Grid::new(&lesson.position);
            write_words(out, &[target(lesson), lesson.position.empty_count() as u16])?;
            out.write_all(&grid.describe(lesson.best.map(|best| grid.square(best.cell()))))?;
        }
        Ok(())
    })
}

/// For each labelled position, in 16 bits each: its target, and then [`GravityBoard::describe`].
pub(crate) fn write_gravity_samples(games: &[PathBuf], out: &mut dyn Write) -> Result<()> {
    for_each_game(games, |lessons| {
        for lesson in lessons.iter().filter(|lesson| lesson.target.is_some()) {
            ensure!(lesson.position.game().has_gravity(), "{} has no gravity", lesson.position.game());
            let numbers = GravityBoard::<WideBitboard>::new(&lesson.position).describe(lesson.best);
            write_words(out, &[target(lesson)])?;
            write_words(out, &numbers.into_iter().map(|number| number as u16).collect::<Vec<_>>())?;
        }
        Ok(())
    })
}

/// For each game, as `u16`s: its width, height and number of moves. Then for each move: its cell, counted by rows;
/// whether it is an aside; the target; the search's score, signed; the best reply; and a bit for each cell that is a
/// choice there.
pub(crate) fn write_network_samples(games: &[PathBuf], out: &mut dyn Write) -> Result<()> {
    for_each_game(games, |lessons| {
        let Some(game) = lessons.first().map(|lesson| lesson.position.game()) else { return Ok(()) };
        ensure!(Network::suits(game), "{game} has no network");
        let index = |cell: Cell| cell.row() * game.width() + cell.column();
        let mut words = vec![game.width() as u16, game.height() as u16, lessons.len() as u16];
        let mut grid = Grid::new(&Position::new(game));
        for lesson in lessons {
            let square = grid.square(lesson.played.cell());
            grid.play(square);
            let best = lesson.best.map_or(NO_TARGET, |best| index(best.cell()) as u16);
            let played = index(lesson.played.cell()) as u16;
            words.extend([played, lesson.is_aside.into(), target(lesson), lesson.score as u16, best]);
            let mut choices = vec![0; game.area().div_ceil(16)];
            if lesson.best.is_some() {
                for choice in grid.choices().0.iter().map(|square| index(grid.cell(square))) {
                    choices[choice / 16] |= 1 << (choice % 16);
                }
            }
            words.extend(choices);
            if lesson.is_aside {
                grid.undo(square);
            }
        }
        write_words(out, &words)
    })
}
