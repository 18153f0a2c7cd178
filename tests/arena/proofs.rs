//! Proves the answers of the shipped suites with a plain search over the rules alone.

use std::collections::BTreeSet;
use std::fs;

use inarow::{Cell, Move, Outcome, Position};

use crate::sandbox::PROJECT;

/// The value of a win at the root; each ply on the way takes one off.
const WIN: i32 = 1000;

/// Alpha-beta over every move to a horizon, where an unfinished game counts as 0.
struct Prover {
    position: Position,
    horizon: usize,
    /// For each ply, all cells, with those that last caused a cut-off first.
    orders: Vec<Vec<Cell>>,
}

impl Prover {
    /// The value of `position` within `horizon` plies, and all moves that have it.
    fn best(position: &Position, horizon: usize) -> (i32, BTreeSet<String>) {
        let orders = vec![position.game().cells().collect(); horizon];
        let mut prover = Self { position: position.clone(), horizon, orders };
        let (mut value, mut moves) = (-WIN, BTreeSet::new());
        for played in position.legal_moves() {
            let worth = prover.worth(played, 0, value - 1, WIN).unwrap();
            if worth > value {
                (value, moves) = (worth, BTreeSet::new());
            }
            if worth == value {
                moves.insert(played.to_string());
            }
        }
        (value, moves)
    }

    /// `None` for a forbidden move.
    fn worth(&mut self, played: Move, ply: usize, alpha: i32, beta: i32) -> Option<i32> {
        let mover = self.position.to_move();
        self.position.push(played).unwrap();
        let worth = match self.position.outcome() {
            Some(Outcome::Win(winner)) => (winner == mover).then_some(WIN - ply as i32 - 1),
            None if ply + 1 < self.horizon => Some(-self.search(ply + 1, -beta, -alpha)),
            _ => Some(0),
        };
        self.position.undo();
        worth
    }

    fn search(&mut self, ply: usize, mut alpha: i32, beta: i32) -> i32 {
        // Nothing beats a win with this very move, and nothing is worse than a loss to the next.
        let beta = beta.min(WIN - ply as i32 - 1);
        alpha = alpha.max(if ply + 1 < self.horizon { ply as i32 + 2 - WIN } else { 0 });
        for index in 0..self.orders[ply].len() {
            if alpha >= beta {
                break;
            }
            let played = self.position.place_on(self.orders[ply][index]).ok();
            if let Some(worth) = played.and_then(|played| self.worth(played, ply, alpha, beta))
                && worth > alpha
            {
                alpha = worth;
                self.orders[ply][..=index].rotate_right(1);
            }
        }
        alpha
    }
}

/// Whether the line's `bm`, and its score if it has one, are true.
fn is_proven(line: &str) -> bool {
    let field = |name: &str| line.split("; ").find_map(|field| field.strip_prefix(name)).map(str::trim);
    let game = line.split(';').next().unwrap().parse().unwrap();
    let mut position =
        field("fen ").map_or(Position::new(game), |fen| Position::from_fen(game, fen).unwrap());
    for word in field("moves ").unwrap_or_default().split_whitespace() {
        position.push(position.parse_move(word).unwrap()).unwrap();
    }
    let listed: BTreeSet<String> = field("bm ").unwrap().split(' ').map(String::from).collect();
    match field("score ").map(|score| score.strip_suffix(" exact").unwrap().split_once(' ').unwrap()) {
        Some(("mate", moves)) => {
            let moves: i32 = moves.parse().unwrap();
            let plies = if moves > 0 { 2 * moves - 1 } else { -2 * moves };
            Prover::best(&position, plies as usize) == (moves.signum() * (WIN - plies), listed)
        }
        Some(draw) => {
            draw == ("cp", "0")
                && Prover::best(&position, game.area() - position.stone_count()) == (0, listed)
        }
        // The value is unknown, but within a short horizon these moves win and no others do, or the others lose.
        None => {
            listed.len() < position.legal_moves().len()
                && [2, 4]
                    .into_iter()
                    .any(|horizon| matches!(Prover::best(&position, horizon), (0.., best) if best == listed))
        }
    }
}

#[test]
fn every_shipped_answer_is_proven() {
    let mut cases = 0;
    for file in fs::read_dir(format!("{PROJECT}/tests/suites")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            assert!(is_proven(line), "{line}");
            cases += 1;
        }
    }
    assert!(cases >= 40, "{cases}");
}

#[test]
fn false_answers_are_not() {
    assert!(is_proven("tictactoe; moves a1 b1 b2; bm c3; score mate -2 exact"));
    for line in [
        "tictactoe; moves a1 b1 b2; bm c3; score mate -3 exact",
        "tictactoe; moves a1 b1 b2; bm c3; score cp 0 exact",
        "tictactoe; moves a1 b1 b2; bm c2; score mate -2 exact",
        "connect4; moves 3 3 4; bm 2",
        "connect4; moves 3 3 4; bm 1 2 5",
    ] {
        assert!(!is_proven(line), "{line}");
    }
}
