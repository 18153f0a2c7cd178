//! Games of self-play as the fitting scripts read them. All numbers are little-endian.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::record::{Lesson, for_each_game};
use crate::bitboard::{SQUARES, WideBitboard};
use crate::board::{Board, GravityBoard, Grid};
use crate::eval::MoveList;
use crate::game::{DIRECTIONS, Game, Position};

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

/// `u16`s. A *state* is the four rows of the network that a cell picks. A move changes only 33, so a game is far
/// cheaper to learn from than its positions one by one.
///
/// The file starts with the states of the empty 15x15 board, and that of a cell off it. Each game numbers its own
/// on from there. It has its counts of moves and of choices, a record for each move, and then each choice's state.
/// A record has 33 new states; the numbers of those they replace; whether it is an aside; the side to move next;
/// the target; the count of choices; and which of them is best.
pub(crate) fn write_network_samples(games: &[PathBuf], out: &mut dyn Write) -> Result<()> {
    let board = Game::GOMOKU;
    let (empty, off_board) = (Grid::new(&Position::new(board)), board.area() as u16);
    let mut first_states = [off_board; SQUARES];
    for (number, square) in (0..).zip(board.cells().map(|cell| empty.square(cell))) {
        first_states[usize::from(square)] = number;
        write_words(out, &empty.network_rows(square))?;
    }
    write_words(out, &[0; 4])?;
    let around = DIRECTIONS.into_iter().flat_map(|line| [-4, -3, -2, -1, 1, 2, 3, 4].map(|far| (line, far)));
    let around: Vec<_> = around.chain([(DIRECTIONS[0], 0)]).collect();

    for_each_game(games, |lessons| {
        let (mut states, mut next_state) = (first_states, off_board + 1);
        let (mut records, mut choice_states) = (Vec::new(), Vec::new());
        for lesson in lessons {
            let game = lesson.position.game();
            ensure!(
                (game.width(), game.height()) == (15, 15) && !game.has_gravity(),
                "{game} is not a 15x15 grid"
            );
            let (grid, before, mut replaced) = (Grid::new(&lesson.position), states, Vec::new());
            for &(line, far) in &around {
                let square = board.step(lesson.played.cell(), line, far).map(|cell| grid.square(cell));
                records.extend(square.map_or([0; 4], |square| grid.network_rows(square)));
                replaced.push(square.map_or(off_board, |square| {
                    std::mem::replace(&mut states[usize::from(square)], next_state)
                }));
                next_state += 1;
            }
            let mut choices = MoveList::new();
            let best = lesson.best.and_then(|best| {
                grid.generate(&mut choices);
                choices.iter().position(|choice| choice.square == grid.square(best.cell()))
            });
            choices.retain(|_| best.is_some());
            choice_states.extend(choices.iter().map(|choice| states[usize::from(choice.square)]));
            records.extend(replaced);
            records.extend([lesson.is_aside.into(), lesson.position.to_move() as u16, target(lesson)]);
            records.extend([choices.len() as u16, best.unwrap_or(0) as u16]);
            if lesson.is_aside {
                states = before;
            }
        }
        write_words(
            out,
            &[&[lessons.len() as u16, choice_states.len() as u16], &records[..], &choice_states].concat(),
        )
    })
}
