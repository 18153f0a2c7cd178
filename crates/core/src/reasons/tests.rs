use super::*;
use crate::game::Outcome;
use crate::game::testing::{position, random_games};

fn cells(position: &Position, side: Player, tactic: Tactic) -> Vec<String> {
    let threats = Reasons::of(position).threats.into_iter();
    threats
        .filter(|each| (each.side, each.tactic) == (side, tactic))
        .map(|each| each.cell.to_string())
        .collect()
}

#[test]
fn a_threat_above_an_empty_cell_comes_later() {
    let board = position("connect4", "0 0 1 1 2 2");
    assert_eq!(cells(&board, Player::X, Tactic::Win), ["d1"]);
    assert_eq!(cells(&board, Player::O, Tactic::WinLater), ["d2"]);
}

#[test]
fn an_open_three_threatens_an_open_four() {
    let board = position("gomoku", "h8 a1 i8 a15 j8");
    assert_eq!(cells(&board, Player::X, Tactic::TwoWays), ["g8", "k8"]);
    assert_eq!(cells(&board, Player::X, Tactic::Four), ["f8", "l8"]);
}

#[test]
fn an_open_four_is_no_threat_while_a_five_must_be_blocked() {
    let reasons = Reasons::of(&position("gomoku", "h8 a1 i8 a2 j8 a3 o15 a4"));
    let a5 = reasons.defences[0];
    assert_eq!((a5.to_string(), reasons.defences.len()), ("a5".into(), 1));
    assert_eq!(reasons.threats, [Threat { side: Player::O, cell: a5, tactic: Tactic::Win }]);
}

#[test]
fn a_double_three_wins_unless_it_is_forbidden() {
    let moves = "h8 a1 i8 a15 j9 o1 j10 o15";
    assert!(cells(&position("gomoku", moves), Player::X, Tactic::DoubleThree).contains(&"j8".into()));
    let renju = Reasons::of(&position("renju", moves));
    assert!(renju.threats.iter().all(|threat| threat.cell.to_string() != "j8"));
    let four_three = position("renju", "g8 f8 h8 a15 i8 o1 j9 o15 j10 a1");
    assert!(cells(&four_three, Player::X, Tactic::FourThree).contains(&"j8".into()));
}

#[test]
fn white_sees_the_forbidden_point_on_which_a_four_wins() {
    let board = position("renju", "g8 e7 h8 d6 f9 c5 f10 o1 a3");
    let forbidden = Reasons::of(&board).forbidden;
    assert_eq!(format!("{} {}", forbidden[0].0, forbidden[0].1), "f8 double three");
    assert_eq!(cells(&board, Player::O, Tactic::ForbiddenBlock), ["b4", "g9"]);
}

#[test]
fn an_overline_is_a_threat_only_where_it_wins() {
    let six = "c8 a1 d8 a3 e8 a15 g8 o1 h8 o15";
    assert_eq!(cells(&position("gomoku", six), Player::X, Tactic::Win), ["f8"]);
    assert!(Reasons::of(&position("renju", six)).threats.iter().all(|each| each.cell.to_string() != "f8"));
}

/// Plain minimax: whether `side` wins within so many plies.
fn wins(board: &mut Position, side: Player, plies: usize) -> bool {
    if board.outcome().is_some() || plies == 0 {
        return board.outcome() == Some(Outcome::Win(side));
    }
    let is_own = board.to_move() == side;
    let mut children = board.legal_moves().into_iter().map(|played| {
        board.push(played).unwrap();
        let is_won = wins(board, side, plies - 1);
        board.undo();
        is_won
    });
    if is_own { children.any(|is_won| is_won) } else { children.all(|is_won| is_won) }
}

#[test]
fn every_claim_holds_under_plain_minimax_and_no_quick_win_is_missed() {
    let mut seen = Vec::new();
    for game in [
        "connect4 5x4",
        "tictactoe 4x4",
        "gomoku 5x5 k 4",
        "gomoku 6x5 k 4 rule caro",
        "gomoku 6x5 k 4 rule exact",
        "renju 6x6",
    ] {
        for position in random_games(game, 4) {
            let threats = Reasons::of(&position).threats;
            for board in [position.clone(), passed(&position)] {
                let side = board.to_move();
                let can_win = wins(&mut board.clone(), side, 1);
                for played in board.legal_moves() {
                    let mut next = board.play(played).unwrap();
                    let threat = threats.iter().find(|each| (each.side, each.cell) == (side, played.cell()));
                    let is_four = next.outcome().is_none() && wins(&mut passed(&next), side, 1);
                    let is_true = match threat.map(|threat| threat.tactic) {
                        Some(Tactic::Win) => wins(&mut next, side, 0),
                        Some(Tactic::TwoWays | Tactic::ForbiddenBlock) => wins(&mut next, side, 2),
                        Some(Tactic::FourThree) => is_four && wins(&mut next, side, 4),
                        Some(Tactic::DoubleThree) => !is_four && wins(&mut next, side, 4),
                        Some(Tactic::Four) => {
                            is_four && !wins(&mut next, !side, 1) && !wins(&mut next, side, 2)
                        }
                        Some(Tactic::Three) => !is_four && wins(&mut passed(&next), side, 3),
                        Some(Tactic::WinLater) => false,
                        None if can_win => !wins(&mut next, side, 0),
                        // With gravity a stone may also make a four by raising a column, which is not listed.
                        None => board.game().has_gravity() || !is_four || wins(&mut next, !side, 1),
                    };
                    assert!(is_true, "{game}: {played} is {threat:?} in\n{board}");
                    seen.extend(threat.map(|threat| threat.tactic));
                }
            }
        }
    }
    for tactic in [Tactic::TwoWays, Tactic::FourThree, Tactic::DoubleThree, Tactic::Three] {
        assert!(seen.contains(&tactic), "{tactic:?} was never met");
    }
}
