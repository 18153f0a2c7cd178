//! A review as CSV or JSON Lines: a row for each move.

use serde::Serialize;

use super::reviewed::{GamePlace, ReviewedGame};
use crate::cli::data::Output;
use crate::cli::output::{csv_cell, csv_line, inert};
use inarow_core::review::MoveReview;

pub(super) const MOVE_FIELDS: &str = "file,number,game,ply,player,name,move,best,before,after,mark";

#[derive(Serialize)]
struct ReviewRow<'a> {
    file: &'a str,
    number: u64,
    game: String,
    ply: usize,
    player: char,
    name: Option<&'a str>,
    r#move: String,
    best: String,
    before: String,
    after: String,
    mark: Option<String>,
}

pub(super) fn rows_of(place: &GamePlace, game: &ReviewedGame, output: Output) -> String {
    let row = |review: &MoveReview| ReviewRow {
        file: &place.file,
        number: place.number,
        game: game.recorded.start().game().to_string(),
        ply: review.ply,
        player: review.player.letter(),
        name: game.name(review.player),
        r#move: review.played.to_string(),
        best: review.best.to_string(),
        before: review.before.to_string(),
        after: review.after.to_string(),
        mark: review.mark.map(|mark| mark.to_string()),
    };
    let write = |row: ReviewRow| match output {
        Output::Csv => row.into_csv() + "\n",
        _ => serde_json::to_string(&row).expect("a row has only text for keys") + "\n",
    };
    game.moves.iter().map(row).map(write).collect()
}

impl ReviewRow<'_> {
    fn into_csv(self) -> String {
        let Self { file, number, game, ply, player, name, r#move, best, before, after, mark } = self;
        let [number, ply, player] = [number.to_string(), ply.to_string(), player.to_string()].map(Into::into);
        let name = inert(name.unwrap_or_default());
        csv_line([
            inert(file),
            number,
            game.into(),
            ply,
            player,
            name,
            r#move.into(),
            best.into(),
            before.into(),
            after.into(),
            csv_cell(&mark),
        ])
    }
}
