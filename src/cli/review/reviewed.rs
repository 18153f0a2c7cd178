//! A game with the review of its moves.

use std::fmt;

use inarow_core::common::Signals;
use inarow_core::game::{Move, Player, Position};
use inarow_core::notation::RecordedGame;
use inarow_core::review::{Mark, MoveReview, Reviewer};

/// Where a game came from. Displays as `games.sgf, game 3`.
pub(super) struct GamePlace {
    pub file: String,
    /// From 1.
    pub number: u64,
}

impl fmt::Display for GamePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, game {}", self.file, self.number)
    }
}

pub(super) struct ReviewedGame {
    pub recorded: RecordedGame,
    pub moves: Vec<MoveReview>,
    /// For a suite: its proven faults.
    pub faults: Vec<ProvenFault>,
}

pub(super) struct ProvenFault {
    /// Before the move.
    pub position: Position,
    pub played: Move,
    /// Every move that keeps the result, unless the solver could not tell in time.
    pub right_moves: Option<Vec<Move>>,
}

impl ReviewedGame {
    pub fn new(
        recorded: RecordedGame,
        reviewer: &mut Reviewer,
        wants_faults: bool,
        signals: &Signals,
    ) -> Self {
        let moves =
            reviewer.review_with(&recorded.main_line(), recorded.opening_plies, signals).unwrap_or_default();
        let (mut position, mut faults) = (recorded.start().clone(), Vec::new());
        for review in moves.iter().filter(|_| wants_faults) {
            if review.mark.is_some_and(Mark::is_proof) {
                let right_moves = reviewer.right_moves(&position, signals);
                faults.push(ProvenFault { position: position.clone(), played: review.played, right_moves });
            }
            position.push(review.played).expect("the move was played in the game");
        }
        Self { recorded, moves, faults }
    }

    pub fn name(&self, side: Player) -> Option<&str> {
        self.recorded.names[side as usize].as_deref()
    }

    /// The player's name, or else the side's letter.
    pub fn label(&self, side: Player) -> String {
        self.name(side).map_or(side.to_string(), String::from)
    }
}
