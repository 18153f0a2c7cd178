//! Games, positions and scores as the page sees them. `page/types.js` describes the same shapes.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::app::exchange::{exports, set_up};
use crate::app::words::{move_label, score_phrase};
use crate::common::{Line, Score, Value};
use crate::game::{Cell, Game, Move, Outcome, Position, Rule};
use crate::notation::play_words;

/// A whole game. Moves are cells, also with gravity.
#[derive(Deserialize, Serialize)]
pub(super) struct Record {
    game: String,
    /// A FEN, if the game did not begin on the empty board.
    start: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

impl Record {
    pub fn new(position: &Position) -> Self {
        let moves = position.history().iter().map(|played| played.cell().to_string()).collect();
        Self { game: position.game().to_string(), start: set_up(position), moves }
    }

    pub fn position(&self) -> Result<Position> {
        let game = self.game.parse()?;
        let start = match &self.start {
            Some(fen) => Position::from_fen(game, fen)?,
            None => Position::new(game),
        };
        Ok(play_words(start, self.moves.iter().map(String::as_str))?)
    }
}

/// A move, and what the board's labels call it.
#[derive(Serialize)]
pub(super) struct MoveView {
    cell: String,
    label: String,
}

impl MoveView {
    pub fn new(game: Game, played: Move) -> Self {
        Self { cell: played.cell().to_string(), label: move_label(game, played.cell()) }
    }
}

#[derive(Serialize)]
pub(super) struct ScoreView {
    kind: &'static str,
    /// The winner's moves to the end.
    moves: Option<i32>,
    cp: Option<i32>,
    text: String,
}

impl ScoreView {
    pub fn new(score: Score) -> Self {
        let (kind, cp) = match score.value {
            Value::Win(_) => ("win", None),
            Value::Loss(_) => ("loss", None),
            Value::Draw => ("draw", None),
            Value::Estimate(cp) => ("estimate", Some(cp)),
        };
        Self { kind, moves: score.mate().map(i32::abs), cp, text: score_phrase(score) }
    }
}

#[derive(Serialize)]
pub(super) struct VariationView {
    score: ScoreView,
    moves: Vec<MoveView>,
}

impl VariationView {
    pub fn new(game: Game, line: &Line) -> Self {
        let moves = line.moves.iter().map(|&played| MoveView::new(game, played)).collect();
        Self { score: ScoreView::new(line.score), moves }
    }
}

/// All that the page draws of `whole`, as it stood after `ply` moves.
pub(super) fn of_game(whole: &Position, ply: usize) -> serde_json::Value {
    let game = whole.game();
    let mut shown = whole.clone();
    while shown.history().len() > ply {
        shown.undo();
    }
    let names = |cells: Vec<Cell>| cells.iter().map(Cell::to_string).collect::<Vec<_>>();
    let by_cell = |describe: &dyn Fn(Cell) -> Option<String>| -> serde_json::Map<_, _> {
        game.cells().filter_map(|cell| Some((cell.to_string(), describe(cell)?.into()))).collect()
    };
    let forbidden = shown.forbidden_cells();
    json!({
        "record": Record::new(whole),
        "rules": {
            "family": family(game),
            "width": game.width(),
            "height": game.height(),
            "k": game.k(),
            "rule": game.rule().to_string(),
        },
        "first": whole.start().to_move().letter(),
        "steps": whole.history().iter().map(|&played| MoveView::new(game, played)).collect::<Vec<_>>(),
        "ply": shown.history().len(),
        "toMove": shown.to_move().letter(),
        "stones": by_cell(&|cell| Some(shown.stone(cell)?.letter().into())),
        "legal": names(shown.legal_moves().into_iter().map(Move::cell).collect()),
        "forbidden": by_cell(&|cell| Some(shown.foul(*forbidden.iter().find(|&&c| c == cell)?)?.to_string())),
        "result": shown.outcome().map(|outcome| match outcome {
            Outcome::Win(winner) => winner.letter().to_string(),
            Outcome::Draw => "draw".into(),
        }),
        "line": names(shown.winning_cells()),
        "exports": exports(&shown),
    })
}

/// The named game whose board and stones suit this one.
fn family(game: Game) -> &'static str {
    match game.rule() {
        _ if game.has_gravity() => "connect4",
        Rule::Renju => "renju",
        _ if game.k() < Game::GOMOKU.k() => "tictactoe",
        _ => "gomoku",
    }
}
