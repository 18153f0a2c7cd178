//! The incremental network against one made afresh, on every kind of vector.

use super::accumulator::Accumulator;
use super::arms::{Stretch, arms_of};
use super::weights::Network;
use crate::bitboard::{Square, coordinates, square_of};
use crate::board::{Board, Grid};
use crate::eval::units::{Appraisal, ScoredMove};
use crate::game::testing::{position, random_games};
use crate::game::{DIRECTIONS, Player, Position};
use crate::platform::Simd;
use inarow_network::NetworkFile;
use inarow_network::rows::{ARM_NUMBERS, REACH, row_of};

/// The four lines through a square, read cell by cell.
fn stretches(position: &Position, square: Square) -> [Stretch; 4] {
    let (game, (column, row), reach) = (position.game(), coordinates(square), REACH as i32);
    let stone =
        |line, far| game.step(game.cell(column, row).unwrap(), line, far).map(|cell| position.stone(cell));
    DIRECTIONS.map(|line| {
        [Player::X, Player::O].map(|side| {
            let is_set = |&far: &i32| stone(line, far).is_none_or(|stone| stone == Some(side));
            (-reach..=reach).filter(is_set).map(|far| 1 << (far + reach)).sum()
        })
    })
}

fn opinion(accumulator: &mut Accumulator, position: &Position) -> (Appraisal, Vec<i16>) {
    let side = position.to_move() as usize;
    let scored = |played: crate::game::Move| ScoredMove { square: square_of(played.cell()), policy: 0 };
    let mut moves: Vec<ScoredMove> = position.legal_moves().into_iter().map(scored).collect();
    accumulator.rate(side, &mut moves);
    (accumulator.appraise(side), moves.iter().map(|scored| scored.policy).collect())
}

#[test]
fn catching_up_and_taking_back_agree_with_a_fresh_start() {
    let paths = Simd::compared_by("the network");
    for game in ["gomoku", "renju 9x12", "gomoku 26x9 rule exact", "gomoku 9x26 rule caro"] {
        let positions = random_games(game, 1);
        let game = positions[0].game();
        let fresh = |simd, position| {
            Accumulator::new(Network::of(game).unwrap().clone(), simd, game, |square| {
                stretches(position, square)
            })
        };
        let plain = |position| opinion(&mut fresh(Simd::available().next().unwrap(), position), position);
        for &simd in &paths {
            let mut accumulator = fresh(simd, &positions[0]);
            for (ply, [before, after]) in
                positions.iter().zip(&positions[1..]).map(<[_; 2]>::from).enumerate()
            {
                let square = square_of(after.clone().undo().unwrap().cell());
                accumulator.play(before.to_move() as usize, square);
                if ply % 3 == 0 {
                    assert_eq!(opinion(&mut accumulator, after), plain(after), "{simd:?}\n{after}");
                }
            }
            for (ply, position) in positions.iter().enumerate().rev().skip(1) {
                accumulator.undo();
                if ply % 2 == 0 {
                    assert_eq!(opinion(&mut accumulator, position), plain(position), "{simd:?}\n{position}");
                }
            }
        }
    }
}

#[test]
fn lines_share_a_row_only_if_no_five_through_the_middle_can_tell_them_apart() {
    let row = |line: &str| {
        let cells = |stone| {
            (0..).zip(line.chars()).map(|(i, cell)| u32::from(cell == stone || cell == '#') << i).sum()
        };
        let [before, after] = arms_of([cells('x'), cells('o')]);
        row_of(before, after)
    };
    assert_eq!(row("..xx.o..."), row("...o.xx.."));
    assert_eq!(row("..ox.o.x."), row("xoox.o.xo"));
    let lines = ["..ox.....", "##ox..x..", "###x.....", "...x.....", "x..x.....", "o..x.....", "...o....."];
    let rows: std::collections::HashSet<_> = lines.into_iter().map(row).collect();
    assert_eq!(rows.len(), lines.len());
    assert_eq!(ARM_NUMBERS.iter().max(), Some(&78));
}

#[test]
fn each_built_in_network_names_its_rule_and_refuses_the_others() {
    let games =
        ["gomoku", "gomoku rule exact", "renju", "gomoku rule caro"].map(|game| game.parse().unwrap());
    for (own, game) in games.into_iter().flat_map(|own| games.map(|game| (own, game))) {
        assert_eq!(Network::of(own).unwrap().check(game).is_ok(), own == game, "{own} in {game}");
    }
    let caro = Network::of(games[3]).unwrap();
    let caro_exact = Network::of("gomoku rule caro-exact".parse().unwrap()).unwrap();
    assert_eq!(caro_exact.rule.as_deref(), Some("caro-exact"));
    assert!(
        ["gomoku rule caro-exact", "connect4"].iter().all(|game| caro.check(game.parse().unwrap()).is_ok())
    );
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let good = &include_bytes!("gomoku.net")[..];
    let refusal = |bytes: &[u8]| NetworkFile::from_bytes(bytes).unwrap_err().to_string();
    let changed = |at: usize, byte: u8, is_sealed: bool| {
        let mut bytes = good.to_vec();
        bytes[at] = byte;
        if is_sealed {
            let (contents, checksum) = bytes.split_last_chunk_mut().unwrap();
            *checksum = crc32fast::hash(contents).to_le_bytes();
        }
        refusal(&bytes)
    };
    for (found, cause) in [
        (refusal(b""), "not a network"),
        (changed(0, b'x', true), "not a network"),
        (changed(8, 3, true), "version 3"),
        (changed(16, 32, true), "[3160, 32, 32, 32]"),
        (refusal(&good[..20]), "cut short, at 20 bytes"),
        (refusal(&good[..good.len() - 1]), "cut short"),
        (refusal(&[good, b"\n"].concat()), "past its end"),
        (changed(64, good[64] ^ 1, false), "checksum"),
        (changed(1000, 32, true), "outside -32..31"),
    ] {
        assert!(found.contains(cause), "{found}");
    }
}

#[test]
fn a_turned_board_gets_the_same_estimate_and_a_better_one_more() {
    for game in ["gomoku", "renju", "gomoku rule exact", "gomoku rule caro"] {
        let estimate = |moves| Grid::new(&position(game, moves)).evaluate();
        assert_eq!(estimate("h8 i9 c2 g9"), estimate("h8 i7 b13 i9"));
        assert!(estimate("h8 a1 i9 o1") > 400 && estimate("a1 h8 o1 i9") < -200, "{game}");
    }
}
