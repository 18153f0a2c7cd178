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

#[test]
fn moves_are_put_in_a_players_words() {
    for (game, moves, words) in [
        ("connect4", "0 1 0 1 0 1 0", "wins"),
        ("connect4", "0 1 0 1 0 1 1", "misses the win in column 0"),
        ("connect4", "3 3 4 4 2", "makes two threats"),
        ("connect4", "3 3 4 4", "allows a win in two in column 2"),
        ("connect4", "3 3 4 2", "stops a win in two"),
        ("connect4", "3 3 4 4 2 1", "blocks a threat and cannot stop the win in column 5"),
        ("connect4", "2 0 0 1 1 6 2 3", "plays under a threat"),
        ("connect4", "2 0 0 1 1 6 2", "sets up a threat in column 3, row 2"),
        ("connect4", "3", ""),
        ("gomoku", "h8 a1 i8 a15 j8", "makes an open three"),
        ("gomoku", "h8 a1 i8 a15 j8 g8", "blocks an open three"),
        ("gomoku", "h8 a1 i8 a15 j8 o1", "leaves an open three unblocked"),
        ("gomoku", "h8 a1 i8 a15 j8 o1 k8", "makes an open four"),
        ("gomoku", "h8 a1 i8 a15 j9 o1 j10 o15 j8", "makes two open threes"),
        ("renju", "h8 a1 i8 a15 j9 o1 j10 o15 j8", "makes a forbidden double three"),
        ("renju", "g8 f8 h8 a15 i8 o1 j9 o15 j10 a1 j8", "makes a four and an open three"),
        ("renju", "g8 e7 h8 d6 f9 c5 f10 o1 a3 b4", "forces a block on the forbidden point f8"),
    ] {
        let mut board = position(game, moves);
        let played = board.undo().unwrap();
        assert_eq!(Explanation::of(&board, played).to_string(), words, "{game}: {moves}");
    }
}

/// Whether the side to move could play on `cell`, and would then win within so many more plies.
fn wins_by(board: &Position, cell: Cell, plies: usize) -> bool {
    let next = board.place_on(cell).and_then(|played| board.play(played));
    next.is_ok_and(|mut next| wins(&mut next, board.to_move(), plies))
}

/// Whether the side to move wins within so many plies.
fn mover_wins(board: &Position, plies: usize) -> bool {
    wins(&mut board.clone(), board.to_move(), plies)
}

fn is_true(effect: &Effect, before: &Position, cell: Cell, after: &Position) -> bool {
    let (game, mover) = (before.game(), before.to_move());
    let is_stoppable = || before.legal_moves().iter().any(|&it| !mover_wins(&before.play(it).unwrap(), 1));
    let threat_count = || game.cells().filter(|&it| wins_by(&passed(after), it, 0)).count();
    match *effect {
        Effect::Wins => after.outcome() == Some(Outcome::Win(mover)) && !after.winning_cells().is_empty(),
        Effect::Forbidden(_) => before.forbidden_cells().contains(&cell),
        Effect::MissesWin(win) => wins_by(before, win, 0) && !wins_by(before, cell, 0),
        Effect::MissesWinInTwo(key) => wins_by(before, key, 2) && !wins_by(before, cell, 2),
        Effect::Blocks => game.cells().any(|it| wins_by(&passed(before), it, 0) && !wins_by(after, it, 0)),
        Effect::MissesBlock(win) => {
            wins_by(&passed(before), win, 0) && wins_by(after, win, 0) && is_stoppable()
        }
        Effect::CannotBlock(win) => wins_by(after, win, 0) && !is_stoppable(),
        Effect::PlaysUnderThreat(win) => game.step(cell, (0, 1), 1) == Some(win) && wins_by(after, win, 0),
        Effect::BlocksOpenThree | Effect::StopsWinInTwo => {
            mover_wins(&passed(before), 3) && !mover_wins(after, 3)
        }
        Effect::IgnoresOpenThree => mover_wins(after, 3),
        Effect::AllowsWinInTwo(key) => wins_by(after, key, 2),
        Effect::Threatens(win) => wins_by(&passed(after), win, 0) && !wins_by(before, cell, 2),
        Effect::MakesOpenFour => wins_by(before, cell, 2) && threat_count() >= 2,
        Effect::MakesTwoThreats => {
            wins_by(before, cell, 2) && game.cells().filter(|&it| after.wins_on(mover, it)).count() >= 2
        }
        Effect::ForcesForbiddenBlock(block) => {
            wins_by(before, cell, 2) && after.forbidden_cells().contains(&block)
        }
        Effect::MakesOpenThrees(_) => {
            game.cells().any(|key| wins_by(&passed(after), key, 2) && !wins_by(&passed(after), key, 0))
        }
        Effect::ThreatensWinInTwo(key) => wins_by(&passed(after), key, 2) && !mover_wins(before, 3),
        Effect::PreparesThreat(win) => {
            after.wins_on(mover, win) && !before.wins_on(mover, win) && after.place_on(win).is_err()
        }
    }
}

#[test]
fn what_a_move_is_said_to_do_holds_under_plain_minimax_and_no_blunder_goes_unsaid() {
    let mut seen = std::collections::HashSet::new();
    for (game, count) in [
        ("connect4 6x5", 12),
        ("tictactoe 4x4 k 3", 3),
        ("gomoku 6x4 k 4 rule caro", 3),
        ("renju 7x4", 8),
        ("gomoku 8x3 rule exact", 8),
    ] {
        for before in random_games(game, count) {
            for cell in before.game().cells() {
                let Ok(played) = before.place_on(cell) else { continue };
                let (after, effects) =
                    (before.play(played).unwrap(), Explanation::of(&before, played).effects);
                for effect in &effects {
                    assert!(
                        is_true(effect, &before, cell, &after),
                        "{game}: {played} is {effect:?} in\n{before}"
                    );
                    seen.insert(std::mem::discriminant(effect));
                }
                assert!(!effects.is_empty() || !mover_wins(&after, 1), "{game}: {played} loses in\n{before}");
            }
        }
    }
    assert!(seen.len() >= 17, "only {} kinds of effect were met", seen.len());
}
