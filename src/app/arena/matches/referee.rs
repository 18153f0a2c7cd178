//! One game between two engines, under our rules and our clocks.

use std::time::Duration;

use crate::app::arena::driver::{EngineAnswer, EngineProcess, Failure, Request, SideClock};
use crate::app::arena::limit::Limit;
use crate::game::{Outcome, Player, Position};
use crate::notation::Reason;

/// An engine at the board.
pub(super) struct Contestant {
    pub driver: EngineProcess,
    pub limit: Limit,
}

/// A game that has ended.
pub(super) struct Played {
    pub position: Position,
    /// One for each move after the opening.
    pub answers: Vec<EngineAnswer>,
    pub outcome: Outcome,
    pub reason: Reason,
    pub detail: Option<String>,
}

/// Plays a game out; `seats` are X's and O's. A failure that is an engine's fault is a result, not an error.
pub(super) fn play(
    seats: [&mut Contestant; 2],
    opening: &Position,
    margin: Option<Duration>,
) -> Result<Played, Failure> {
    let (mut position, mut answers) = (opening.clone(), Vec::new());
    let (outcome, reason, detail) = match conduct(seats, &mut position, &mut answers, margin) {
        Ok(Outcome::Draw) => (Outcome::Draw, Reason::NoMoves, None),
        // Only a forbidden move makes a winner of the side that did not play it.
        Ok(outcome) if outcome == Outcome::Win(position.to_move()) => {
            (outcome, Reason::Forbidden, position.history().last().map(ToString::to_string))
        }
        Ok(outcome) => (outcome, Reason::Line, None),
        Err((loser, Failure::Fault(reason, detail))) => (Outcome::Win(!loser), reason, Some(detail)),
        Err((_, failure)) => return Err(failure),
    };
    Ok(Played { position, answers, outcome, reason, detail })
}

fn conduct(
    seats: [&mut Contestant; 2],
    position: &mut Position,
    answers: &mut Vec<EngineAnswer>,
    margin: Option<Duration>,
) -> Result<Outcome, (Player, Failure)> {
    for side in [Player::X, Player::O] {
        seats[side as usize].driver.new_game(position.game()).map_err(|failure| (side, failure))?;
    }
    let mut clocks = seats.each_ref().map(|seat| match seat.limit {
        Limit::Clock { base, increment } => Some(SideClock { remaining: base, increment }),
        _ => None,
    });
    loop {
        if let Some(outcome) = position.outcome() {
            return Ok(outcome);
        }
        let mover = position.to_move();
        let seat = &mut *seats[mover as usize];
        // An opponent without a clock is shown as having the mover's time.
        let shown = clocks.map(|clock| clock.or(clocks[mover as usize]).unwrap_or_default());
        let request = Request { limit: seat.limit, clocks: shown, margin };
        let answer = seat.driver.search(position, request).map_err(|failure| (mover, failure))?;
        if let Some(clock) = &mut clocks[mover as usize] {
            clock.remaining = clock.remaining.saturating_sub(answer.time) + clock.increment;
        }
        position.push(answer.played).expect("a driver returns only moves that can be played");
        answers.push(answer);
    }
}
