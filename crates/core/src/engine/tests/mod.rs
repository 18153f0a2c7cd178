//! Every search against a plain one that knows only the rules.

mod cut_short;
mod deepening;
mod lines;
mod solvers;
mod textbook;

use std::collections::HashMap;

use rand::RngExt;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::session::Session;
use super::settings::Settings;
use super::whole_line::whole_line;
use crate::board::{is_large, with_board};
use crate::framework::{
    Budget, Event, Limits, Line, NodeCounter, Report, Root, Score, Signals, TranspositionTable, Value,
};
use crate::game::testing::{position, random_games};
use crate::game::{Game, Move, Outcome, Position, random_opening};
use crate::search::{Algorithm, IterativeDeepening, NetworkCache};
use crate::solve::{
    Bounds, GeneralSolver, MnkSolver, Prover, Query, Solver, SolverOptions, ask_about, win_in,
};

/// Pons's score by plain minimax over the plain rules.
#[derive(Default)]
pub(super) struct Oracle(HashMap<String, i32>);

impl Oracle {
    pub fn score(&mut self, position: &Position) -> i32 {
        let fen = position.fen();
        if let Some(&score) = self.0.get(&fen) {
            return score;
        }
        let moves = position.legal_moves();
        let wins = |&played: &Move| matches!(position.play(played).unwrap().outcome(), Some(Outcome::Win(_)));
        let moves = moves.iter().copied().find(wins).map_or(moves, |win| vec![win]);
        let score = moves.into_iter().map(|played| self.score_of(position, played)).max().unwrap();
        self.0.insert(fen, score);
        score
    }

    pub fn score_of(&mut self, position: &Position, played: Move) -> i32 {
        let next = position.play(played).unwrap();
        match next.outcome() {
            Some(Outcome::Win(_)) => win_in(1, position.empty_count() as u32),
            Some(Outcome::Draw) => 0,
            None => -self.score(&next),
        }
    }
}

const SMALL_GAMES: [&str; 9] = [
    "connect4 5x4",
    "connect4 4x5 k 3",
    "connect4 6x5 k 5",
    "tictactoe",
    "tictactoe 4x4 k 4",
    "tictactoe 6x5 k 4",
    "gomoku 7x4 k 4 rule exact",
    "gomoku 6x5 k 4 rule caro",
    "renju 7x6",
];

/// For each small game, positions that the oracle can afford.
fn late_positions() -> impl Iterator<Item = Vec<Position>> {
    let late = |game: &str| {
        let most_empty = if game.starts_with("connect4") { 11 } else { 8 };
        random_games(game, 6).into_iter().filter(|position| position.empty_count() <= most_empty).collect()
    };
    SMALL_GAMES.into_iter().map(late)
}

fn search(session: &mut Session, position: &Position, limits: &Limits, settings: &Settings) -> Report {
    *session.settings_mut() = settings.clone();
    session.search(position, limits)
}

/// The line is legal, and a claimed end is real, no sooner than the truth, and reached by the line.
fn check_line(oracle: &mut Oracle, position: &Position, line: &Line) {
    let (truth, empty) = (oracle.score_of(position, line.moves[0]), position.empty_count());
    let end = line.moves.iter().fold(position.clone(), |position, &played| position.play(played).unwrap());
    let ends_in = |plies: u32, winner| {
        line.moves.len() == plies as usize && end.outcome() == Some(Outcome::Win(winner))
    };
    let holds = match line.score.value {
        Value::Win(plies) => {
            truth >= win_in(plies, empty as u32).max(1) && ends_in(plies, position.to_move())
        }
        Value::Loss(plies) => {
            -truth >= win_in(plies, empty as u32).max(1) && ends_in(plies, !position.to_move())
        }
        Value::Draw | Value::Estimate(_) => true,
    };
    assert!(
        holds && line.score.pons(empty).is_none_or(|score| score == truth),
        "{line:?} is {truth} in\n{position}"
    );
}
