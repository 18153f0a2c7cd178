//! Going through a game backwards, as what is proven late helps to prove what came before.

use super::mark::Mark;
use crate::framework::{Chances, Score, Value};
use crate::game::{Move, Outcome, Player, Position};
use crate::reasons::Explanation;

/// The judgement of one move. Its scores are for the side that played it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MoveReview {
    /// The move's number in the game, from 1.
    pub ply: usize,
    /// The side that played it.
    pub player: Player,
    /// The move.
    pub played: Move,
    /// The best move found, which is `played` if that is known to be as good.
    pub best: Move,
    /// The score of the position before the move.
    pub before: Score,
    /// The score of the position after it.
    pub after: Score,
    /// The winning chances that go with `before`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub chances_before: Chances,
    /// Those that go with `after`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub chances_after: Chances,
    /// What it cost, if anything.
    pub mark: Option<Mark>,
    /// What the move does.
    #[cfg_attr(feature = "serde", serde(default))]
    pub reason: Explanation,
    /// What the best move does.
    #[cfg_attr(feature = "serde", serde(default))]
    pub best_reason: Explanation,
}

/// Reports each move of `position`'s history, from the last to the first. The first `opening_plies` were given.
///
/// `search` gives the score and the best of some moves (none means all), or `None` to give up the review.
pub fn walk_back(
    mut position: Position,
    opening_plies: usize,
    mut search: impl FnMut(&Position, Vec<Move>) -> Option<(Score, Move)>,
    mut report: impl FnMut(MoveReview),
) -> Option<()> {
    let mut reply = Score::at_the_end(&position).or_else(|| Some(search(&position, Vec::new())?.0))?;
    while let Some(played) = position.undo() {
        let after = Score { value: -reply.value, ..reply };
        let achieved = after.value.later(1);
        // With only forbidden points left, a pass was the one move.
        let (mut before, mut best) = match position.outcome() {
            Some(_) => (Score { value: achieved, ..after }, played),
            None => search(&position, Vec::new())?,
        };
        if best == played && matches!((before.value, achieved), (Value::Estimate(_), Value::Loss(_))) {
            // The search likes a move that is known to lose, so the truth lies with the others.
            let others: Vec<Move> =
                position.legal_moves().into_iter().filter(|&other| other != played).collect();
            (before, best) = if others.is_empty() {
                (Score { value: achieved, ..after }, played)
            } else {
                search(&position, others)?
            };
            if let (Value::Loss(other), Value::Loss(plies)) = (before.value, achieved) {
                before = Score { value: Value::Loss(other.max(plies)), exact: false };
            }
        }
        if matches!((before.value, achieved), (Value::Estimate(_), Value::Win(_))) {
            (before, best) = (Score { value: achieved, exact: false }, played);
        } else if after.exact && achieved == before.value && position.foul(played.cell()).is_none() {
            best = played;
        }
        let ply = position.history().len() + 1;
        let mark = match () {
            () if ply <= opening_plies => Some(Mark::Opening),
            () if position.foul(played.cell()).is_some() => Some(Mark::Forbidden),
            () => Mark::in_position(&position, before, achieved).filter(|_| best != played),
        };
        let [reason, best_reason] = [played, best].map(|each| Explanation::of(&position, each));
        report(MoveReview {
            ply,
            player: position.to_move(),
            played,
            best,
            before,
            after,
            chances_before: Chances::of(before.value, &position),
            chances_after: Chances::of(achieved, &position),
            mark,
            reason,
            best_reason,
        });
        reply = before;
    }
    Some(())
}

/// The move at which a game with this `outcome` turned: the loser's costliest fault, counting from the last that it
/// made while the game was still open. In a draw it is the last win let go.
pub fn deciding_move(moves: &[MoveReview], outcome: Option<Outcome>) -> Option<&MoveReview> {
    /// With less of a point to expect, a side is already worse off.
    const STILL_OPEN: f64 = 0.45;
    let decides = |review: &&MoveReview| match (outcome, review.mark) {
        (_, None | Some(Mark::Opening | Mark::HastensLoss)) => false,
        // White can force Black onto a forbidden point, and then the error came earlier.
        (_, Some(Mark::Forbidden)) if matches!(review.before.value, Value::Loss(_)) => false,
        (Some(Outcome::Win(winner)), _) => review.player != winner,
        (Some(Outcome::Draw), Some(mark)) => matches!(mark, Mark::ThrewWin | Mark::MissedWin),
        (None, _) => true,
    };
    let faults = || moves.iter().filter(decides);
    let cost = |review: &MoveReview| review.chances_before.expected() - review.chances_after.expected();
    let last_open = faults().rfind(|review| review.chances_before.expected() >= STILL_OPEN);
    let since = faults().filter(|review| last_open.is_none_or(|open| review.ply >= open.ply));
    since.max_by(|one, other| cost(one).total_cmp(&cost(other)))
}
