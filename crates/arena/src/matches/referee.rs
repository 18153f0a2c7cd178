//! One game between two engines, under our rules and our clocks.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::adjudicator::Adjudicator;
use crate::driver::{EngineAnswer, EngineProcess, Failure, Halt, Request, SideClock, Swap2Answer};
use crate::limit::Limit;
use inarow_core::engine::check_swap2;
use inarow_core::game::{Game, Outcome, Player, Position};
use inarow_core::notation::Reason;

/// How the players settle the opening between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OpeningRule {
    /// One places three stones; the other picks a colour, or adds two stones and hands the choice back
    Swap2,
}

impl OpeningRule {
    /// Refuses a game that could end before the colours are chosen.
    pub fn check(self, game: Game) -> Result<()> {
        check_swap2(&Position::new(game))
            .map_err(|error| anyhow!("{error}, such as --game gomoku, not {game}"))?;
        ensure!(game.k() > 3, "swap2 needs k 4 or more, since in {game} its stones could make a line");
        Ok(())
    }
}

/// What a match adds to the rules of the game.
#[derive(Clone, Copy)]
pub struct HouseRules {
    pub margin: Option<Duration>,
    pub max_plies: Option<usize>,
    /// The solver's nodes for each position.
    pub adjudicate: Option<u64>,
    pub opening_rule: Option<OpeningRule>,
}

/// An engine at the board.
pub(super) struct Contestant {
    pub driver: EngineProcess,
    pub limit: Limit,
}

/// What has happened in a game.
pub(super) struct Course {
    pub position: Position,
    /// One for each move after the opening.
    pub answers: Vec<EngineAnswer>,
    /// The answers under swap2: the opener's and the other's in turn, from the first that was asked for.
    pub choices: Vec<Swap2Answer>,
    /// Whether the engine that began as X is O.
    pub is_swapped: bool,
}

/// How a game ended.
pub(super) struct Decision {
    pub outcome: Outcome,
    pub reason: Reason,
    pub detail: Option<String>,
}

/// Plays a game out. `seats` are X's and O's; under swap2, the opener's and the other's.
/// A failure that is an engine's fault is a result, not an error.
pub(super) fn play(
    seats: [&mut Contestant; 2],
    opening: &Position,
    rules: HouseRules,
    halt: &Halt,
) -> Result<(Course, Decision), Failure> {
    let clocks = seats.each_ref().map(|seat| match seat.limit {
        Limit::Clock { base, increment } => Some(SideClock { remaining: base, increment }),
        _ => None,
    });
    let course =
        Course { position: opening.clone(), answers: Vec::new(), choices: Vec::new(), is_swapped: false };
    let mut referee = Referee { seats, clocks, rules, course };
    let decision = match referee.conduct(halt) {
        Ok(decision) => decision,
        Err((loser, Failure::Fault(reason, detail))) => {
            Decision { outcome: Outcome::Win(!loser), reason, detail: Some(detail) }
        }
        Err((_, failure)) => return Err(failure),
    };
    Ok((referee.course, decision))
}

/// A failure, and the side of the engine that had it.
type Blame = (Player, Failure);

struct Referee<'a> {
    /// X's and O's, as are the clocks.
    seats: [&'a mut Contestant; 2],
    clocks: [Option<SideClock>; 2],
    rules: HouseRules,
    course: Course,
}

impl Referee<'_> {
    fn conduct(&mut self, halt: &Halt) -> Result<Decision, Blame> {
        let game = self.course.position.game();
        for side in [Player::X, Player::O] {
            self.seats[side as usize].driver.new_game(game).map_err(|failure| (side, failure))?;
        }
        if self.rules.opening_rule == Some(OpeningRule::Swap2) {
            self.open_by_swap2()?;
        }
        let mut adjudicator = self.rules.adjudicate.map(|nodes| Adjudicator::new(game, nodes));
        loop {
            let position = &self.course.position;
            if let Some(outcome) = position.outcome() {
                return Ok(on_the_board(position, outcome));
            }
            if let Some(outcome) =
                adjudicator.as_mut().and_then(|judge| judge.result(position, &halt.signals))
            {
                let result = match outcome {
                    Outcome::Win(winner) => format!("a win for {winner}"),
                    Outcome::Draw => "a draw".into(),
                };
                let detail = Some(format!("the solver proved {result}"));
                return Ok(Decision { outcome, reason: Reason::Adjudicated, detail });
            }
            if self.rules.max_plies.is_some_and(|most| position.history().len() >= most) {
                return Ok(Decision { outcome: Outcome::Draw, reason: Reason::MaxPlies, detail: None });
            }
            let answer = self.ask(EngineProcess::search, |answer| answer.time)?;
            self.make(answer);
        }
    }

    /// Whoever must choose sits at the side to move, so that to play on is to keep the seat.
    fn open_by_swap2(&mut self) -> Result<(), Blame> {
        loop {
            let answer = self.ask(EngineProcess::swap2, |answer| answer.time)?;
            self.course.choices.push(answer.clone());
            match answer.stones[..] {
                [] => {
                    self.swap_seats();
                    return Ok(());
                }
                [played] => {
                    self.make(EngineAnswer { played, score: answer.score, time: answer.time });
                    return Ok(());
                }
                ref stones => {
                    for &stone in stones {
                        self.course.position.push(stone).expect("a driver checks the stones");
                    }
                    if stones.len() == 2 {
                        self.swap_seats();
                    }
                }
            }
        }
    }

    /// Puts a question to the engine at the side to move, on its clock.
    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut EngineProcess, &Position, Request) -> Result<T, Failure>,
        time_of: impl FnOnce(&T) -> Duration,
    ) -> Result<T, Blame> {
        let mover = self.course.position.to_move();
        let seat = &mut *self.seats[mover as usize];
        // An opponent without a clock is shown as having the mover's time.
        let clocks = self.clocks.map(|clock| clock.or(self.clocks[mover as usize]).unwrap_or_default());
        let request = Request { limit: seat.limit, clocks, margin: self.rules.margin };
        let answer =
            question(&mut seat.driver, &self.course.position, request).map_err(|failure| (mover, failure))?;
        if let Some(clock) = &mut self.clocks[mover as usize] {
            clock.remaining = clock.remaining.saturating_sub(time_of(&answer)) + clock.increment;
        }
        Ok(answer)
    }

    fn make(&mut self, answer: EngineAnswer) {
        self.course.position.push(answer.played).expect("a driver returns only moves that can be played");
        self.course.answers.push(answer);
    }

    fn swap_seats(&mut self) {
        self.seats.reverse();
        self.clocks.reverse();
        self.course.is_swapped ^= true;
    }
}

fn on_the_board(position: &Position, outcome: Outcome) -> Decision {
    let (reason, detail) = match outcome {
        // Only a forbidden move makes a winner of the side that did not play it.
        Outcome::Win(winner) if winner == position.to_move() => {
            (Reason::Forbidden, describe_forbidden_move(position))
        }
        Outcome::Win(_) if position.winning_cells().is_empty() => {
            (Reason::OnlyForbidden, Some("X cannot block a four".into()))
        }
        Outcome::Win(_) => (Reason::Line, None),
        Outcome::Draw if position.empty_count() > 0 => {
            (Reason::NoMoves, Some("only forbidden points are left to X".into()))
        }
        Outcome::Draw => (Reason::NoMoves, None),
    };
    Decision { outcome, reason, detail }
}

/// Says when the last move blocked a four, as the game was then lost anyway.
fn describe_forbidden_move(position: &Position) -> Option<String> {
    let played = *position.history().last()?;
    let mut before = position.clone();
    before.undo();
    let blocks = before.wins_on(Player::O, played.cell());
    Some(if blocks { format!("{played}, the only block of a four") } else { played.to_string() })
}
