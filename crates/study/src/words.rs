//! Moves and scores as people say them.

use inarow_core::framework::{Score, Value};
use inarow_core::game::{Cell, Game};

/// The level of a first game: it punishes a careless move, and can be beaten.
pub const DEFAULT_LEVEL: u8 = 5;
/// The engine gives a proven win this estimate while it has no whole line for it.
pub(crate) const UNKNOWN_DISTANCE: i32 = 20_000;

/// What the board's labels call a move to `cell`: its column from 1 with gravity, else its name.
pub fn move_label(game: Game, cell: Cell) -> String {
    if game.has_gravity() { (cell.column() + 1).to_string() } else { cell.to_string() }
}

/// `wins in 5`, `loses within 3` (a quicker end is not ruled out), `draw`, or an estimate such as `+0.35`.
pub fn score_phrase(score: Score) -> String {
    let within = if score.exact { "in" } else { "within" };
    let moves = score.mate().unwrap_or(0).abs();
    match score.value {
        Value::Win(0) => "has won".into(),
        Value::Loss(0) => "has lost".into(),
        Value::Win(_) => format!("wins {within} {moves}"),
        Value::Loss(_) => format!("loses {within} {moves}"),
        Value::Draw => "draw".into(),
        Value::Estimate(UNKNOWN_DISTANCE..) => "wins".into(),
        Value::Estimate(cp) if cp <= -UNKNOWN_DISTANCE => "loses".into(),
        Value::Estimate(cp) => format!("{:+.2}", f64::from(cp) / 100.0),
    }
}

/// Why the best move is the best, as a sentence: what it `does`, if that can be named, and what is proven of it.
pub(crate) fn advice(does: &str, score: Score) -> String {
    let proven = match score.value {
        Value::Win(1) => return "It wins.".into(),
        Value::Win(_) | Value::Estimate(UNKNOWN_DISTANCE..) => score_phrase(score),
        Value::Draw => "holds the draw".into(),
        Value::Estimate(cp) if cp > -UNKNOWN_DISTANCE => String::new(),
        _ => "holds out longest".into(),
    };
    match (does, proven.as_str()) {
        ("", "") => "Nothing is forced yet, and it gives the best chances.".into(),
        ("", only) | (only, "") => format!("It {only}."),
        _ => format!("It {does}, and {proven}."),
    }
}
