//! Games, positions and scores as the page sees them.

use std::collections::HashMap;

use anyhow::Result;
use inarow_core::framework::{Chances, Line, Score, Value};
use inarow_core::game::{Cell, Game, Move, Outcome, Player, Position, Rule};
use inarow_core::notation::{RecordedGame, play_words};
use inarow_core::reasons::{Reasons, Tactic, Threat};
use inarow_core::threats::ThreatKind;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::families::rules;
use crate::opening::{OpeningRecord, Progress};
use crate::words::{UNKNOWN_DISTANCE, score_phrase};

/// A position, and what else the page says when it asks about one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Question {
    game: Game,
    /// A FEN, if the game did not begin on the empty board.
    start: Option<String>,
    moves: Vec<String>,
    opening: Option<OpeningRecord>,
    pub level: Option<u8>,
    pub seed: u64,
    /// How many of the moves were given, and are not judged.
    pub given: usize,
    /// The result that is recorded, if the board does not show it.
    result: Option<String>,
    /// The score of the position before the last move.
    pub before: Option<ScoreView>,
}

impl Question {
    pub fn position(&self) -> Result<Position> {
        let start = self.start.as_ref().map(|fen| Position::from_fen(self.game, fen)).transpose()?;
        Ok(play_words(start.unwrap_or(Position::new(self.game)), self.moves.iter().map(String::as_str))?)
    }

    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        let outcomes = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];
        position.outcome().or(outcomes.into_iter().find(|&each| Some(result_name(each)) == self.result))
    }

    pub fn opening(&self, position: &Position) -> Result<Option<Progress>> {
        self.opening.as_ref().map(|opening| opening.progress(position)).transpose()
    }
}

fn result_name(outcome: Outcome) -> String {
    if let Outcome::Win(winner) = outcome { winner.letter().into() } else { "draw".into() }
}

/// A score as the page shows it, and saves it in a review.
#[derive(Deserialize, Serialize)]
pub(super) struct ScoreView {
    kind: String,
    /// The winner's moves to the end.
    moves: Option<u16>,
    cp: Option<i16>,
    /// An estimate's winning chances in per cent.
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<u32>,
    text: String,
}

impl ScoreView {
    pub fn new(score: Score, position: &Position) -> Self {
        let kind = match score.value {
            Value::Win(_) | Value::Estimate(UNKNOWN_DISTANCE..) => "win",
            Value::Draw => "draw",
            Value::Estimate(cp) if cp > -UNKNOWN_DISTANCE => "estimate",
            _ => "loss",
        };
        let cp = if let Value::Estimate(cp) = score.value { Some(cp as i16) } else { None };
        let moves = score.mate().map(|moves| moves.unsigned_abs() as u16);
        let chance = (kind == "estimate").then(|| Chances::of(score.value, position).percent());
        Self { kind: kind.into(), moves, cp, chance, text: score_phrase(score) }
    }

    pub fn value(&self) -> Value {
        let plies = 2 * u32::from(self.moves.unwrap_or(0));
        match (self.cp, self.kind.as_str()) {
            (Some(cp), _) => Value::Estimate(cp.into()),
            (_, "win") => Value::Win(plies.saturating_sub(1)),
            (_, "loss") => Value::Loss(plies),
            _ => Value::Draw,
        }
    }
}

/// The page spells every move as its cell, also with gravity.
pub(super) fn cells(moves: &[Move]) -> Vec<Cell> {
    moves.iter().map(|played| played.cell()).collect()
}

pub(super) fn line(line: &Line, position: &Position) -> Json {
    json!({ "score": ScoreView::new(line.score, position), "moves": cells(&line.moves) })
}

pub(super) fn awaits_fifth_move(position: &Position) -> bool {
    position.opening_name().is_some() && fifth_move_after(position) == Some(position.history().len())
}

/// The moves before the one that Renju's openings offer.
fn fifth_move_after(position: &Position) -> Option<usize> {
    (position.game().rule() == Rule::Renju && !position.is_set_up()).then_some(4)
}

/// All that the page draws of a position.
pub(super) fn position(question: &Question) -> Result<Json> {
    let position = question.position()?;
    let opening = question.opening(&position)?;
    // In a tournament, Black plays on by passing when only forbidden points are left.
    let goes_on = opening.as_ref().is_some_and(Progress::has_passes) && position.can_pass();
    let stone = |cell: Cell| Some((cell.to_string(), json!(position.stone(cell)?)));
    let foul = |cell: Cell| Some((cell.to_string(), position.foul(cell)?.to_string()));
    Ok(json!({
        "moves": cells(position.history()),
        "toMove": position.to_move(),
        "stones": Json::from_iter(position.game().cells().filter_map(stone)),
        "legal": cells(&position.legal_moves()),
        "forbidden": Json::from_iter(position.forbidden_cells().into_iter().filter_map(foul)),
        "result": position.outcome().filter(|_| !goes_on).map(result_name),
        "winningCells": position.winning_cells(),
        "hasThreatSolver": ThreatKind::Vct.check(position.game()).is_ok(),
        "canPass": position.can_pass(),
        "openingName": position.opening_name().map(|name| name.to_string()),
        "fifthMoveAfter": fifth_move_after(&position),
        "opening": opening,
    }))
}

pub(super) fn threats(question: &Question) -> Result<Json> {
    let position = question.position()?;
    let Reasons { threats, defences, forbidden } = Reasons::of(&position);
    let describe = |Threat { side, cell, tactic }| {
        let kind = match tactic {
            Tactic::Win if side == position.to_move() => "win",
            Tactic::Win => "block",
            Tactic::WinLater => ["odd", "even"][cell.row() % 2],
            Tactic::TwoWays => "two_ways",
            Tactic::ForbiddenBlock => "forbidden_block",
            Tactic::FourThree => "four_three",
            Tactic::DoubleThree => "double_three",
            Tactic::Four => "four",
            Tactic::Three => "three",
        };
        json!({ "cell": cell, "side": side, "kind": kind })
    };
    let threats = Json::from_iter(threats.into_iter().map(describe));
    let game = position.game();
    Ok(json!({
        "threats": threats,
        "defences": defences,
        "forbidden": HashMap::<_, _>::from_iter(forbidden),
        // With columns of even height, O can answer every move on top of it.
        "xGetsOddRows": game.has_gravity() && game.height() % 2 == 0 && !position.is_set_up(),
    }))
}

/// A game whose moves have been checked, with what the page needs to draw it.
pub(super) fn tree(recorded: &RecordedGame) -> Json {
    let mut tree = json!(recorded);
    tree["rules"] = rules(recorded.start().game());
    tree["openingRecord"] = json!(recorded.opening.as_ref().map(OpeningRecord::of));
    tree["first"] = json!(recorded.start().to_move());
    tree
}
