//! The fast boards against the plain rules.

use super::dispatch::with_board;
use super::grid::Grid;
use super::traits::{Board, Omitted, Verdict};
use crate::bitboard::Square;
use crate::eval::MoveList;
use crate::game::testing::random_games;
use crate::game::{Move, Outcome, Position};

const GAMES: [&str; 21] = [
    "gomoku",
    "renju",
    "gomoku 20x20 rule exact",
    "connect4",
    "connect4 5x3 k 3",
    "connect4 9x7 k 5",
    "connect4 12x12",
    "connect4 26x1 k 3",
    "connect4 2x26 k 2",
    "tictactoe",
    "tictactoe 6x5 k 4",
    "tictactoe 26x2 k 3",
    "tictactoe 1x26 k 2",
    "gomoku 8x8",
    "gomoku 8x7 rule exact",
    "gomoku 7x7 k 4 rule caro",
    "gomoku 7x8 rule caro-exact",
    "gomoku 9x9 k 6",
    "gomoku 8x8 k 6 rule exact",
    "gomoku 26x1 k 26",
    "renju 9x9",
];

fn to_moves<B: Board>(board: &B, squares: impl IntoIterator<Item = Square>) -> Vec<Move> {
    squares.into_iter().map(|square| board.move_at(square)).collect()
}

/// Whether the side to move can force a line within `plies`, by the plain rules.
fn wins_within(position: &Position, plies: u32) -> bool {
    position.legal_moves().into_iter().any(|played| {
        let next = position.play(played).unwrap();
        match next.outcome() {
            Some(outcome) => outcome != Outcome::Draw,
            None => {
                plies >= 3
                    && next.legal_moves().into_iter().all(|reply| loses_within(&next, reply, plies - 1))
            }
        }
    })
}

fn loses_within(position: &Position, played: Move, plies: u32) -> bool {
    wins_within(&position.play(played).unwrap(), plies - 1)
}

#[test]
fn legal_and_winning_moves_agree_after_play_and_undo() {
    for position in GAMES.into_iter().flat_map(|game| random_games(game, 4)) {
        let mut parent = position.clone();
        let Some(last) = parent.undo() else { continue };
        with_board!(&parent, |board| check_step(board, last, &position));
    }
}

fn check_step<B: Board>(mut board: B, last: Move, position: &Position) {
    let summary = |board: &B| (board.key(), board.evaluate(), board.legal_moves(), board.verdict());
    let before = summary(&board);
    board.play(board.square(last.cell()));
    assert_eq!(summary(&board), summary(&B::new(position)), "\n{position}");
    assert_eq!(to_moves(&board, board.legal_moves()), position.legal_moves(), "\n{position}");
    for square in board.legal_moves() {
        let outcome = position.play(board.move_at(square)).unwrap().outcome();
        assert_eq!(board.wins(square), outcome == Some(Outcome::Win(position.to_move())), "\n{position}");
    }
    board.undo(board.square(last.cell()));
    assert_eq!(summary(&board), before, "\n{position}");
}

#[test]
fn a_grid_kept_up_through_a_whole_game_agrees_with_a_fresh_one() {
    let summary = |grid: &Grid| {
        let mut moves = MoveList::new();
        let omitted = grid.verdict().is_none().then(|| grid.generate(&mut moves));
        let fours = (omitted.is_some() && !grid.faces_four()).then(|| grid.guess_vcf(None));
        format!("{:?}", (grid.verdict(), grid.evaluate(), grid.legal_moves(), omitted, moves, fours))
    };
    for (game, count) in [
        ("gomoku", 4),
        ("renju", 6),
        ("gomoku 20x20", 1),
        ("gomoku rule exact", 2),
        ("gomoku rule caro", 1),
        ("gomoku 9x9", 30),
        ("gomoku 10x9 rule exact", 30),
        ("renju 9x10", 100),
        ("gomoku 8x8 rule caro", 5),
    ] {
        for positions in random_games(game, count).chunk_by(|_, next| next.clone().undo().is_some()) {
            let mut grid = Grid::new(&positions[0]);
            for position in &positions[1..] {
                let (square, before) = (grid.square(position.clone().undo().unwrap().cell()), summary(&grid));
                if grid.verdict().is_none() && grid.can_appraise_after(square) {
                    let after = Grid::new(position);
                    let glimpse = grid.appraise_after(square);
                    assert!(after.verdict().is_some() || glimpse == after.appraise(), "{game}\n{position}");
                }
                grid.play(square);
                grid.undo(square);
                assert_eq!(summary(&grid), before, "{game}\n{position}");
                grid.play(square);
                assert_eq!(summary(&grid), summary(&Grid::new(position)), "{game}\n{position}");
            }
        }
    }
}

#[test]
fn forbidden_points_agree_on_crowded_renju_boards() {
    let mut forbidden = 0;
    for position in [random_games("renju 11x11", 40), random_games("renju", 6)].concat() {
        let board = Grid::new(&position);
        assert_eq!(to_moves(&board, board.legal_moves()), position.legal_moves(), "\n{position}");
        forbidden += position.forbidden_cells().len();
    }
    assert!(forbidden > 1000, "only {forbidden} forbidden points were met");
}

#[test]
fn verdicts_and_omitted_moves_are_proven() {
    let games = [
        "connect4",
        "connect4 5x3 k 3",
        "tictactoe 5x5 k 4",
        "gomoku 6x5 k 4 rule exact",
        "gomoku 6x5 k 4 rule caro",
        "gomoku 8x3 k 4 rule caro-exact",
        "gomoku 7x3 k 3 rule caro",
        "gomoku 9x2 k 3 rule caro-exact",
    ];
    for position in games.into_iter().chain(["renju 7x5"]).flat_map(|game| random_games(game, 8)) {
        with_board!(&position, |board| check_claims(&board, &position));
    }
}

fn check_claims<B: Board>(board: &B, position: &Position) {
    let all_lose =
        |moves: Vec<Move>, plies| moves.into_iter().all(|played| loses_within(position, played, plies));
    let holds = match board.verdict() {
        Some(Verdict::Win { plies, .. }) => {
            wins_within(position, plies) && (plies == 1 || !wins_within(position, plies - 2))
        }
        Some(Verdict::Loss { plies }) => all_lose(position.legal_moves(), plies),
        Some(Verdict::Draw) => position.empty_count() == 1 && !wins_within(position, 1),
        None => {
            let mut moves = MoveList::new();
            let omitted = board.generate(&mut moves);
            if omitted == Omitted::Unproven {
                board.generate_rest(&mut moves);
            }
            let listed = to_moves(board, moves.iter().map(|scored| scored.square));
            let mut rest = position.legal_moves();
            rest.retain(|played| !listed.contains(played));
            !wins_within(position, 1)
                && listed.len() + rest.len() == position.legal_moves().len()
                && match omitted {
                    Omitted::Lose { plies } => all_lose(rest, plies),
                    Omitted::Unproven => rest.is_empty(),
                }
        }
    };
    assert!(holds, "{:?} in\n{position}", board.verdict());
}
