//! A game with the review of its moves, and that review as rows of CSV or JSON Lines.

use inarow_core::game::Player;
use inarow_core::notation::RecordedGame;
use inarow_core::review::MoveReview;
use serde_json::{Value as Json, json};

use crate::cli::data::Output;
use crate::cli::output::{csv_line, inert};

pub(super) const MOVE_FIELDS: &str = "file,number,game,ply,player,name,move,best,before,after,mark";

/// Where a game came from. Displays as `games.sgf, game 3`.
pub(super) struct GamePlace {
    pub file: String,
    /// From 1.
    pub number: u64,
}

impl std::fmt::Display for GamePlace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, game {}", self.file, self.number)
    }
}

pub(super) struct ReviewedGame {
    pub recorded: RecordedGame,
    pub moves: Vec<MoveReview>,
}

impl ReviewedGame {
    pub fn name(&self, side: Player) -> Option<&str> {
        self.recorded.names[side as usize].as_deref()
    }

    /// A row for each move.
    pub fn rows(&self, GamePlace { file, number }: &GamePlace, output: Output) -> String {
        let game = self.recorded.start().game().to_string();
        let row = |MoveReview { ply, player, played, best, before, after, mark }: &MoveReview| {
            let (name, side) = (self.name(*player), player.letter());
            let [played, best] = [played, best].map(ToString::to_string);
            let [before, after] = [before, after].map(ToString::to_string);
            let values = json!([file, number, game, ply, side, name, played, best, before, after, mark]);
            let values = values.as_array().into_iter().flatten();
            if output == Output::Csv {
                return csv_line(values.map(|value| match value {
                    Json::Number(number) => number.to_string().into(),
                    text => inert(text.as_str().unwrap_or_default()),
                }));
            }
            // A map would sort its keys.
            let fields =
                MOVE_FIELDS.split(',').zip(values).map(|(name, value)| format!("\"{name}\":{value}"));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
        };
        self.moves.iter().map(|review| row(review) + "\n").collect()
    }
}
