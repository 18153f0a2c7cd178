//! Going over a game: the value after each move, and the moves that changed it.

use serde::Serialize;

use crate::common::{Line, Score, Value};
use crate::game::{Move, Position};

/// The fall in [`standing`] from which one estimate after another is called a mistake.
const DOUBTFUL_FALL: f64 = 0.6;

/// What a move cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fault {
    /// A proven win became a proven draw or loss.
    ThrewWin,
    /// A proven draw became a proven loss.
    ThrewDraw,
    /// There was a forced win, and none was found after the move.
    MissedWin,
    /// The move loses by force, and no loss was found after the better one.
    AllowedWin,
    /// The estimate fell steeply.
    Doubtful,
}

/// One position of a game, and the verdict on the move played from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Judgement {
    /// For the side to move.
    pub score: Score,
    /// What the move cost, and a better one.
    pub fault: Option<(Fault, Move)>,
}

/// A value on a scale from -1 to 1, whose ends are kept for proofs.
pub(crate) fn standing(value: Value) -> f64 {
    const CLEAR_LEAD: f64 = 250.0;
    match value {
        Value::Win(_) => 1.0,
        Value::Loss(_) => -1.0,
        Value::Draw => 0.0,
        Value::Estimate(cp) => 0.85 * f64::from(cp) / (f64::from(cp).abs() + CLEAR_LEAD),
    }
}

/// Goes from the last position to the first, as what is proven late helps to prove what came before.
///
/// `search` gives the best line among some moves (none means all), or `None` to give up the review.
pub(crate) fn review(
    mut position: Position,
    mut search: impl FnMut(&Position, Vec<Move>) -> Option<Line>,
    mut report: impl FnMut(&Position, Judgement),
) -> Option<()> {
    let mut score = Score::at_the_end(&position).or_else(|| Some(search(&position, Vec::new())?.score))?;
    report(&position, Judgement { score, fault: None });
    while let Some(played) = position.undo() {
        let achieved = one_ply_earlier(score.value);
        let mut best = search(&position, Vec::new())?;
        if best.moves[0] == played
            && matches!((best.score.value, achieved), (Value::Estimate(_), Value::Loss(_)))
        {
            // The search likes a move that is known to lose, so the truth lies with the others.
            let others: Vec<Move> = position.legal_moves().into_iter().filter(|&m| m != played).collect();
            best = match others.is_empty() {
                true => Line { score: Score { value: achieved, exact: score.exact }, ..best },
                false => search(&position, others)?,
            };
            best.score.exact &= !matches!(best.score.value, Value::Loss(_));
            if let (Value::Loss(other), Value::Loss(plies)) = (best.score.value, achieved) {
                best.score.value = Value::Loss(other.max(plies));
            }
        }
        score = match (best.score.value, achieved) {
            (Value::Estimate(_), Value::Win(_)) => Score { value: achieved, exact: false },
            _ => best.score,
        };
        let better = best.moves[0];
        let fault = fault(score.value, achieved).filter(|_| better != played).map(|fault| (fault, better));
        report(&position, Judgement { score, fault });
    }
    Some(())
}

fn one_ply_earlier(value: Value) -> Value {
    match -value {
        Value::Win(plies) => Value::Win(plies + 1),
        Value::Loss(plies) => Value::Loss(plies + 1),
        value => value,
    }
}

/// Both values are for the side that moved.
fn fault(available: Value, achieved: Value) -> Option<Fault> {
    match (available, achieved) {
        (Value::Loss(_), _) | (_, Value::Win(_)) => None,
        (Value::Win(_), Value::Estimate(_)) => Some(Fault::MissedWin),
        (Value::Win(_), _) => Some(Fault::ThrewWin),
        (Value::Draw, Value::Loss(_)) => Some(Fault::ThrewDraw),
        (Value::Estimate(_), Value::Loss(_)) => Some(Fault::AllowedWin),
        _ => (standing(available) - standing(achieved) >= DOUBTFUL_FALL).then_some(Fault::Doubtful),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::Limits;
    use crate::engine::Engine;
    use crate::game::testing::position;

    fn faults(game: Position, limits: &Limits) -> Vec<(usize, Fault)> {
        let mut engine = Engine::new(game.game());
        let search = |position: &Position, search_moves| {
            engine.set_position(position.clone());
            engine.search(Limits { search_moves, ..limits.clone() }).lines.into_iter().next()
        };
        let mut faults = Vec::new();
        review(game, search, |position, finding| {
            faults.extend(finding.fault.map(|(fault, _)| (position.history().len() + 1, fault)));
        });
        faults.reverse();
        faults
    }

    #[test]
    fn the_moves_that_changed_the_result_are_named() {
        // An edge loses to the centre, the opposite edge gives the win back, and a2 fails to block.
        let game = position("tictactoe", "b2 b1 b3 a1 a2 c1");
        let expected = [(2, Fault::ThrewDraw), (3, Fault::ThrewWin), (5, Fault::ThrewDraw)];
        assert_eq!(faults(game, &Limits::solve()), expected);
        assert_eq!(faults(position("tictactoe", "b2 a1 a2 c2 c3 b1 c1 a3 b3"), &Limits::solve()), []);
    }

    #[test]
    fn without_a_proof_of_the_alternative_the_claim_is_weaker() {
        let game = position("connect4", "3 3 4 4 2 1 5");
        assert_eq!(faults(game, &Limits::depth(2)), [(4, Fault::AllowedWin)]);
    }

    #[test]
    fn a_loss_that_the_search_overlooks_is_carried_back() {
        let game = position("tictactoe", "a1 b1 a2 b2 a3");
        let blind = |position: &Position, among: Vec<Move>| {
            let first = among.first().copied().unwrap_or(game.history()[position.history().len()]);
            Some(Line { score: Score { value: Value::Estimate(0), exact: false }, moves: vec![first] })
        };
        let mut findings = Vec::new();
        review(game.clone(), blind, |_, finding| findings.push(finding));
        assert_eq!(findings[1].score.value, Value::Win(1));
        assert_eq!(findings[2].fault.map(|(fault, _)| fault), Some(Fault::AllowedWin));
    }
}
