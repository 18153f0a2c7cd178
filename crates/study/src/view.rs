//! Games, positions and scores as the page sees them. `page/types.js` describes the same shapes.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::error::RequestError;
use super::exchange::{exports, set_up};
use super::words::{move_label, score_phrase};
use inarow_core::common::{Line, Score, Value};
use inarow_core::engine::check_swap2;
use inarow_core::game::{Cell, Game, Move, Outcome, Player, Position, Rule};
use inarow_core::notation::play_words;
use inarow_core::threats::ThreatKind;

/// A whole game. Moves are cells, also with gravity.
#[derive(Deserialize, Serialize)]
pub(super) struct Record {
    pub game: String,
    /// A FEN, if the game did not begin on the empty board.
    pub start: Option<String>,
    #[serde(default)]
    pub moves: Vec<String>,
}

impl Record {
    pub fn new(position: &Position) -> Self {
        let moves = position.history().iter().map(|played| played.cell().to_string()).collect();
        Self { game: position.game().to_string(), start: set_up(position), moves }
    }

    pub fn position(&self) -> Result<Position, RequestError> {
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

/// A [`ScoreView`] that the page sends back.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum KnownScore {
    Win { moves: u16 },
    Loss { moves: u16 },
    Draw,
    Estimate { cp: i16 },
}

impl From<KnownScore> for Value {
    fn from(known: KnownScore) -> Self {
        match known {
            KnownScore::Win { moves } => Self::Win((2 * u32::from(moves)).saturating_sub(1)),
            KnownScore::Loss { moves } => Self::Loss(2 * u32::from(moves)),
            KnownScore::Draw => Self::Draw,
            KnownScore::Estimate { cp } => Self::Estimate(cp.into()),
        }
    }
}

pub(super) fn result_name(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(winner) => winner.letter().to_string(),
        Outcome::Draw => "draw".into(),
    }
}

pub(super) fn read_side(name: &str) -> Result<Player, RequestError> {
    match name {
        "x" => Ok(Player::X),
        "o" => Ok(Player::O),
        _ => Err(RequestError("bad request: a side is x or o".into())),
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
        "rules": rules(game),
        "hasThreatSolver": ThreatKind::Vct.check(game).is_ok(),
        "whyNoSwap2": check_swap2(&Position::new(game)).err().map(|error| error.to_string()),
        "first": whole.start().to_move().letter(),
        "steps": whole.history().iter().map(|&played| MoveView::new(game, played)).collect::<Vec<_>>(),
        "ply": shown.history().len(),
        "toMove": shown.to_move().letter(),
        "stones": by_cell(&|cell| Some(shown.stone(cell)?.letter().into())),
        "legal": names(shown.legal_moves().into_iter().map(Move::cell).collect()),
        "forbidden": by_cell(&|cell| Some(shown.foul(*forbidden.iter().find(|&&c| c == cell)?)?.to_string())),
        "result": shown.outcome().map(result_name),
        "line": names(shown.winning_cells()),
        "exports": exports(&shown),
    })
}

pub(super) fn rules(game: Game) -> serde_json::Value {
    json!({
        "family": family(game),
        "width": game.width(),
        "height": game.height(),
        "k": game.k(),
        "rule": game.rule().to_string(),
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
