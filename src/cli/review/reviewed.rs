//! A game with the review of its moves, and that review as rows of CSV or JSON Lines.

use inarow_core::framework::{Chances, Line};
use inarow_core::game::Player;
use inarow_core::notation::RecordedGame;
use inarow_core::review::MoveReview;
use serde_json::json;

use crate::cli::data::Output;
use crate::cli::output::table_row;

pub(super) const MOVE_FIELDS: &str = "file,number,game,ply,player,name,move,best,before,after,mark,reason,best_reason,percent_before,percent_after";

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
    /// The fifth moves that were offered, the best for Black first.
    pub offers: Vec<Line>,
}

impl ReviewedGame {
    pub fn name(&self, side: Player) -> Option<&str> {
        self.recorded.names[side as usize].as_deref()
    }

    /// Whether `player` names `side`, by its name or its letter. `None` names both.
    pub fn is_played_by(&self, side: Player, player: Option<&str>) -> bool {
        player.is_none_or(|player| {
            self.name(side) == Some(player) || player.eq_ignore_ascii_case(&side.to_string())
        })
    }

    /// A row for each move.
    pub fn rows(&self, GamePlace { file, number }: &GamePlace, output: Output) -> String {
        let game = self.recorded.start().game().to_string();
        let row = |review: &MoveReview| {
            let MoveReview { ply, player, played, best, before, after, mark, reason, best_reason, .. } =
                review;
            let [had, has] = [review.chances_before, review.chances_after].map(Chances::percent);
            let (name, side) = (self.name(*player), player.letter());
            let [played, best] = [played, best].map(ToString::to_string);
            let [before, after] = [before, after].map(ToString::to_string);
            let [reason, best_reason] = [reason, best_reason].map(ToString::to_string);
            let values = json!([
                file,
                number,
                game,
                ply,
                side,
                name,
                played,
                best,
                before,
                after,
                mark,
                reason,
                best_reason,
                had,
                has
            ]);
            table_row(MOVE_FIELDS, &values, output == Output::Csv)
        };
        self.moves.iter().map(row).collect()
    }
}
