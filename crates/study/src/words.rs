//! Moves and scores as people say them.

use inarow_core::common::{Score, Value};
use inarow_core::game::{Cell, Game};

/// The level of a first game: it punishes a careless move, and can be beaten.
pub const MIDDLING_LEVEL: u8 = 5;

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
        Value::Estimate(cp) => format!("{:+.2}", f64::from(cp) / 100.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_not_passed_off_as_a_distance() {
        for (value, exact, phrase) in [
            (Value::Win(9), true, "wins in 5"),
            (Value::Win(9), false, "wins within 5"),
            (Value::Loss(6), true, "loses in 3"),
            (Value::Draw, true, "draw"),
            (Value::Estimate(0), false, "+0.00"),
            (Value::Estimate(-135), false, "-1.35"),
        ] {
            assert_eq!(score_phrase(Score { value, exact }), phrase);
        }
    }
}
