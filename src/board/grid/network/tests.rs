//! The incremental network against one made afresh, on every kind of vector.

use super::*;
use crate::board::Board;
use crate::board::grid::lines::Lines;
use crate::board::grid::spots::spot_of;
use crate::board::{Choice, Grid};
use crate::game::Position;
use crate::game::testing::{position, random_games};
use crate::simd::Simd;

fn lines_of(position: &Position) -> Lines {
    Grid::new(position).lines.into_inner()
}

fn opinion(tracker: &mut Tracker, position: &Position) -> (i32, Vec<i16>) {
    let side = position.to_move() as usize;
    let choice = |played: crate::game::Move| Choice { spot: spot_of(played.cell()), promise: 0 };
    let mut choices: Vec<Choice> = position.legal_moves().into_iter().map(choice).collect();
    tracker.rate(side, &mut choices);
    (tracker.estimate(side), choices.iter().map(|choice| choice.promise).collect())
}

#[test]
fn catching_up_and_taking_back_agree_with_a_fresh_start() {
    for game in ["gomoku", "renju 9x12", "gomoku 26x9 rule exact"] {
        let positions = random_games(game, 1);
        let game = positions[0].game();
        let fresh =
            |simd, position| Tracker::new(Network::of(game).unwrap(), simd, game, &lines_of(position));
        let plain = |position| opinion(&mut fresh(Simd::available().next().unwrap(), position), position);
        for simd in Simd::available() {
            let mut tracker = fresh(simd, &positions[0]);
            for (ply, [before, after]) in
                positions.iter().zip(&positions[1..]).map(<[_; 2]>::from).enumerate()
            {
                let spot = spot_of(after.clone().undo().unwrap().cell());
                tracker.play(before.to_move() as usize, spot, &lines_of(before));
                if ply % 3 == 0 {
                    assert_eq!(opinion(&mut tracker, after), plain(after), "{simd:?}\n{after}");
                }
            }
            for (ply, position) in positions.iter().enumerate().rev().skip(1) {
                tracker.undo();
                if ply % 2 == 0 {
                    assert_eq!(opinion(&mut tracker, position), plain(position), "{simd:?}\n{position}");
                }
            }
        }
    }
}

#[test]
fn rows_are_small_enough_to_add_up_in_a_byte() {
    for game in ["gomoku", "renju"] {
        let rows = Network::of(game.parse().unwrap()).unwrap().rows;
        assert!(rows.as_flattened().iter().all(|&number| (-32..32).contains(&(number as i8))));
        assert_eq!(rows[0], [0; CHANNELS]);
    }
}

#[test]
fn a_turned_board_gets_the_same_estimate_and_a_better_one_more() {
    for game in ["gomoku", "renju"] {
        let estimate = |moves| Grid::new(&position(game, moves)).evaluate();
        assert_eq!(estimate("h8 i9 c2 g9"), estimate("h8 i7 b13 i9"));
        assert!(estimate("h8 a1 i9 o1") > 400 && estimate("a1 h8 o1 i9") < -200, "{game}");
    }
}
