//! Reviews of short games.

use std::time::Duration;

use super::*;
use crate::framework::{Limits, Score, Value};
use crate::game::testing::position;
use crate::game::{Move, Position};

fn marks(game: &str, moves: &str, opening_plies: usize, limits: Limits) -> Vec<(usize, Mark)> {
    let reviews = Reviewer::new(limits).review(&position(game, moves), opening_plies);
    reviews.iter().filter_map(|review| Some((review.ply, review.mark?))).collect()
}

#[test]
fn the_moves_that_changed_the_result_are_named() {
    // An edge loses to the centre, the opposite edge gives the win back, and a2 fails to block.
    let (game, patient) = ("b2 b1 b3 a1 a2 c1", || Limits::movetime(Duration::from_secs(600)));
    let expected = [(2, Mark::ThrewDraw), (3, Mark::ThrewWin), (5, Mark::ThrewDraw)];
    assert_eq!(marks("tictactoe", game, 0, patient()), expected);
    assert_eq!(marks("tictactoe", game, 0, Limits::depth(9)), expected);
    assert_eq!(
        marks("tictactoe", game, 2, patient())[..3],
        [(1, Mark::Opening), (2, Mark::Opening), expected[1]]
    );
    assert_eq!(marks("tictactoe", "b2 a1 a2 c2 c3 b1 c1 a3 b3", 0, patient()), []);

    let game = position("tictactoe", game);
    let moves = Reviewer::new(patient()).review(&game, 0);
    assert_eq!(deciding_move(&moves, game.outcome()).unwrap().ply, 5);
}

#[test]
fn without_a_proof_of_the_alternative_the_claim_is_weaker() {
    assert_eq!(marks("connect4", "3 3 4 4 2 1 5", 0, Limits::depth(2)), [(4, Mark::Loses)]);
}

#[test]
fn a_lost_game_can_still_be_lost_sooner_and_a_forbidden_move_is_called_so() {
    let lost = marks("connect4", "3 0 3 6 3 0 3", 0, Limits::movetime(Duration::from_secs(600)));
    assert!(
        lost.contains(&(6, Mark::HastensLoss)) && lost.iter().all(|&(_, mark)| !mark.is_proof()),
        "{lost:?}"
    );
    assert_eq!(marks("renju", "f8 a1 g8 a3 h6 a5 h7 o1 h8", 8, Limits::depth(2))[8], (9, Mark::Forbidden));
}

#[test]
fn a_loss_that_the_search_overlooks_is_carried_back() {
    let game = position("tictactoe", "a1 b1 a2 b2 a3");
    let blind = |position: &Position, among: Vec<Move>| {
        let first = among.first().copied().unwrap_or(game.history()[position.history().len()]);
        Some((Score { value: Value::Estimate(0), exact: false }, first))
    };
    let mut moves = Vec::new();
    walk_back(game.clone(), 0, blind, |review| moves.push(review));
    assert_eq!((moves[0].before.value, moves[1].mark), (Value::Win(1), Some(Mark::Loses)));
}

#[test]
fn the_game_turned_at_the_costliest_fault_since_the_loser_last_stood_level() {
    // X errs with moves 3 and 5. In the last game O lets him back in between.
    for (scores, turn) in [
        ([0, -300, 300, 200, -130, 900], 3),
        ([0, -50, 50, 150, -100, 900], 5),
        ([0, -900, 900, 900, 50, 400], 5),
    ] {
        let scripted = |position: &Position, _| {
            let value = Value::Estimate(scores[position.history().len()]);
            Some((Score { value, exact: false }, position.legal_moves()[0]))
        };
        let mut moves = Vec::new();
        walk_back(position("renju", "h8 h9 a1 i9 a3"), 0, scripted, |review| moves.insert(0, review));
        assert_eq!([moves[2].mark, moves[4].mark], [Some(Mark::Mistake); 2], "{scores:?}");
        let lost = Some(crate::game::Outcome::Win(crate::game::Player::O));
        assert_eq!(deciding_move(&moves, lost).unwrap().ply, turn, "{scores:?}");
    }
}
