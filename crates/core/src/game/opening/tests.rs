//! Each rule's turns, zones and offers.

use std::collections::HashSet;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::testing::position;

const FOUR: &str = "taraguchi-2 h8, h9, i9, g7";

#[test]
fn each_way_through_a_rule_ends_with_the_right_colours() {
    for (text, opener, given) in [
        ("swap2 h8 i9 j7, swap", Player::O, 3),
        ("swap2 h8 i9 j7, c3", Player::X, 3),
        ("swap2 h8 i9 j7, a1 b2, swap", Player::X, 5),
        ("swap2 h8 i9 j7, a1 b2, c3", Player::O, 5),
        ("swap a1 b2 o15, swap", Player::O, 3),
        ("pro h8, a1, k8", Player::X, 3),
        ("long-pro h8, h9, d8", Player::X, 3),
        ("rif h8 h9 i9, swap, a1, offer g7 o15, choose o15, g7", Player::O, 5),
        ("yamaguchi h8 i9 f6 declare 1, g7, offer g8, choose g8, a1", Player::X, 5),
        ("soosyrv-8 h8 h9 i9, swap, g7 declare 2, swap, offer g8 i8, choose i8, g8", Player::X, 5),
        ("taraguchi-10 h8, swap, h9, swap, i9, swap, k11, swap, l12, swap, a1", Player::O, 5),
        ("taraguchi-2 h8, h9, i9, g7, offer a1 g8, choose a1, a2", Player::X, 5),
    ] {
        let opening = Opening::read(Game::RENJU, text).unwrap();
        assert_eq!(
            (opening.is_over(), opening.opener(), opening.given_plies()),
            (true, opener, given),
            "{text}"
        );
        assert_eq!(opening.to_string(), text);
    }
}

#[test]
fn a_refusal_says_what_is_allowed_and_changes_nothing() {
    for (text, step, cause) in [
        ("swap2 h8 i9 j7", "a1 a2 a3", "expected a swap, a stone or 2 stones"),
        ("swap2 h8 i9 j7", "a1 a1", "occupied"),
        ("pro", "h9", "stone 1 at the centre, h8"),
        ("pro h8, h9", "j10", "outside the central 5x5, f6 to j10"),
        ("long-pro h8, h9", "k11", "outside the central 7x7"),
        ("rif", "h8 h10 i9", "stone 2 within the central 3x3, g7 to i9"),
        ("rif", "h8 h9 k8", "stone 3 within the central 5x5"),
        ("rif h8 h9 i9, swap", "swap", "expected a stone"),
        ("rif h8 h9 i9", "pass", "pass is not allowed"),
        ("rif h8 h9 i9, g7", "offer g8", "2 fifth moves"),
        ("rif h8 h9 i9, g7", "offer g8 g8", "twice"),
        ("rif h8 h9 i9, g7, offer g8 i8", "choose a1", "one of the offers (g8 i8)"),
        ("rif h8 h9 f8, f9", "offer e9 i9", "e9 and i9 are one offer"),
        ("rif h8 h9 f7, f6", "offer e9 i6", "e9 and i6 are one offer"),
        ("yamaguchi", "h8 h9 i9", "declare N"),
        ("soosyrv-8 h8 h9 i9", "g7 declare 9", "from 1 to 8"),
        ("soosyrv-8 h8 h9 i9", "g7 declare 0", "from 1 to 8"),
        ("taraguchi-10 h8, h9, i9", "l8", "within the central 7x7"),
        (FOUR, "m8", "within the central 9x9"),
        (&format!("{FOUR}, swap"), "offer g8 i8", "expected a stone (stone 5 within"),
    ] {
        let before = Opening::read(Game::RENJU, text).unwrap();
        let mut opening = before.clone();
        let refusal = opening.play(step).unwrap_err().to_string();
        assert!(refusal.contains(cause) && opening == before, "{text}, {step}: {refusal}");
    }
    for (rule, moves, cause) in
        [("swap2", "h8", "0, 3 or 5 stones"), ("soosyrv-8", "h8 h9 i9 g7", "0 or 3 stones")]
    {
        let refusal = Opening::new(rule.parse().unwrap(), &position("renju", moves)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    for name in ["soosyrv", "soosyrv-0", "taraguchi-21", "taraguchi-99999999999999999999999", "sakata"] {
        assert!(name.parse::<OpeningRule>().is_err(), "{name}");
    }
}

#[test]
fn random_steps_are_legal_and_read_back() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for rule in OpeningRule::USUAL.into_iter().cycle().take(160) {
        let mut opening = Opening::new(rule, &position("renju 9x9", "")).unwrap();
        while let Some(action) = opening.random_action(&mut random) {
            opening.act(&action).unwrap();
        }
        assert_eq!(Opening::read(opening.position().game(), &opening.to_string()), Ok(opening));
    }
}

#[test]
fn the_26_names_are_the_classes_of_the_first_three_moves() {
    let (opening, mut named) = (Opening::read(Game::RENJU, "rif").unwrap(), HashSet::new());
    let children =
        |from: Position| opening.placeable(&from).into_iter().map(move |stone| from.play(stone).unwrap());
    for three in children(position("renju", "h8")).flat_map(children) {
        named.insert((three.opening_name().unwrap(), three.canonical_key()));
    }
    let names: HashSet<&str> = named.iter().map(|(opening, _)| opening.name).collect();
    assert_eq!((named.len(), names.len()), (26, 26));
    let name = |moves| position("renju", moves).opening_name().map(|name| name.to_string());
    assert_eq!(
        [name("h8 h9 i9 a1"), name("h8 g7 g9")],
        ["Kagetsu (D4)", "Hogetsu (I7)"].map(|name| Some(name.into()))
    );
    assert_eq!([name("h8 h9"), name("h8 h10 i9"), name("h9 h8 i9")], [None, None, None]);
}

/// Two offers are alike just when their five stones are the same figure, wherever it lies.
#[test]
fn offers_are_equal_just_when_their_figures_are() {
    let figure = |four: &Position, fifth: Move| {
        let stones = four.history().iter().chain([&fifth]).zip([0, 1, 0, 1, 2]);
        let images = (0..8).map(|symmetry| {
            let mut image: Vec<_> = stones
                .clone()
                .map(|(stone, kind)| (Game::RENJU.image(symmetry, stone.cell()), kind))
                .collect();
            image.sort();
            let from_first = |&(cell, kind): &(super::super::Cell, i32)| {
                (cell.column() - image[0].0.column(), cell.row() as i32 - image[0].0.row() as i32, kind)
            };
            image.iter().map(from_first).collect::<Vec<_>>()
        });
        images.min()
    };
    for moves in [
        "h8 h9 f8 f9",
        "h8 h9 f7 f6",
        "h8 i9 g7 j10",
        "h8 h9 i9 i8",
        "h8 h9 h7 h6",
        "h8 h9 i9 g6",
        "h8 i9 j8 i7",
    ] {
        let four = position("renju", moves);
        let figures: HashSet<_> = four.legal_moves().into_iter().map(|fifth| figure(&four, fifth)).collect();
        let offers: Vec<_> = four.distinct_offers().into_iter().map(|fifth| figure(&four, fifth)).collect();
        assert_eq!(
            (offers.len(), offers.into_iter().collect::<HashSet<_>>()),
            (figures.len(), figures),
            "{moves}"
        );
    }
}
