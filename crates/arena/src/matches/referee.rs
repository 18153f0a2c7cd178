//! One game between two engines, under our rules and our clocks.

use std::time::Duration;

use clap::value_parser;
use inarow_core::framework::{Clock, Limits, Signals};
use inarow_core::game::{Action, Move, Opening, OpeningRule, Outcome, Player, Position};
use inarow_core::notation::{MatchGame, Reason};

use super::adjudicator::Adjudicator;
use super::record::{ChoiceRecord, GameRecord, StepRecord};
use crate::driver::{Answer, EngineProcess, Failure, Request};
use crate::limit::with_slack;

/// What an engine may overrun its movetime by, on one move or on several together. A busy machine delays a move now
/// and then, but an engine that always thinks too long must not keep the gain.
const GRACE: Duration = Duration::from_millis(500);

/// The empty cells of a board that is nearly full.
const NEARLY_FULL: usize = 30;

/// What a match adds to the rules of the game.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct HouseRules {
    /// Let the engines settle the opening and the colours: swap, swap2, pro, long-pro, or for Renju rif, yamaguchi,
    /// soosyrv-N or taraguchi-N, which also allow a pass
    #[arg(long, value_name = "RULE")]
    pub opening_rule: Option<OpeningRule>,
    /// Draw a game that is not over after this many plies, the opening included
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_plies: Option<u32>,
    /// End a game once our own solver has proved its result
    #[arg(long)]
    pub adjudicate: bool,
    /// The solver's nodes for each position; more end games sooner
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    #[arg(requires = "adjudicate")]
    pub adjudicate_nodes: u64,
    /// How late each move may be [default: 0 with --tc; with --movetime, 500 for a game's overruns together]
    #[arg(long, value_name = "MS", help_heading = "Limits")]
    pub margin: Option<u32>,
}

/// An engine at the board.
struct Seat<'a> {
    engine: &'a mut EngineProcess,
    clock: Option<Clock>,
    /// What is left of [`GRACE`]. Quick moves earn it back.
    grace: Duration,
}

/// How a game ended, with the details in words.
type Decision = (Outcome, Reason, Option<String>);

/// A failure, and the side of the engine that had it.
type Blame = (Player, Failure);

struct Referee<'a> {
    /// X's and O's.
    seats: [Seat<'a>; 2],
    rules: HouseRules,
    position: Position,
    record: GameRecord,
}

/// Plays a game out and fills in its record. `engines` are X's and O's; under an opening rule, the opener's and the other's.
/// A failure that is an engine's fault is a result, not an error.
pub(super) fn play(
    engines: [&mut EngineProcess; 2],
    position: Position,
    record: GameRecord,
    rules: HouseRules,
    signals: &Signals,
) -> Result<GameRecord, Failure> {
    let seats = engines.map(|engine| Seat { clock: engine.spec.limits.clock, engine, grace: GRACE });
    let mut referee = Referee { seats, rules, position, record };
    let (outcome, reason, detail) = match referee.conduct(signals) {
        Err((loser, Failure::Fault(reason, detail))) => (Outcome::Win(!loser), reason, Some(detail)),
        other => other.map_err(|(_, failure)| failure)?,
    };
    let Referee { position, record, .. } = referee;
    let (start, moves) = (position.start().fen(), words(position.history()));
    let opening_plies = moves.len() - record.scores.len();
    let played =
        MatchGame { result: outcome.to_string(), reason, start, moves, opening_plies, ..record.played };
    Ok(GameRecord { played, detail, ..record })
}

impl Referee<'_> {
    fn conduct(&mut self, signals: &Signals) -> Result<Decision, Blame> {
        let game = self.position.game();
        for side in [Player::X, Player::O] {
            self.seats[side as usize].engine.new_game(game).map_err(|failure| (side, failure))?;
        }
        if let Some(rule) = self.rules.opening_rule {
            self.settle(Opening::new(rule, &self.position).expect("the openings were checked"))?;
        }
        let mut adjudicator = self.record.adjudicate.map(|nodes| Adjudicator::new(game, nodes));
        loop {
            if let Some(outcome) = self.position.outcome().filter(|_| !self.may_pass()) {
                return Ok(on_the_board(&self.position, outcome));
            }
            // The solvers know no passes, which change results once the board is nearly full.
            let is_provable = !self.may_pass()
                || self.position.empty_count() > NEARLY_FULL
                    && self.position.outcome().is_none()
                    && self.position.history().last() != Some(&Move::PASS);
            if let Some(outcome) =
                adjudicator.as_mut().filter(|_| is_provable).and_then(|it| it.result(&self.position, signals))
            {
                let result = match outcome {
                    Outcome::Win(side) => format!("a win for {side}"),
                    Outcome::Draw => "a draw".into(),
                };
                return Ok((outcome, Reason::Adjudicated, Some(format!("the solver proved {result}"))));
            }
            if self.record.max_plies.is_some_and(|most| self.position.history().len() >= most as usize) {
                return Ok((Outcome::Draw, Reason::MaxPlies, None));
            }
            let answer = self.ask(None)?;
            self.note_move(&answer);
        }
    }

    /// Plays the turns of the opening. The engines change seats whenever the opener changes colour.
    fn settle(&mut self, mut opening: Opening) -> Result<(), Blame> {
        let mut opener = Player::X;
        loop {
            if std::mem::replace(&mut opener, opening.opener()) != opener {
                self.seats.reverse();
                std::mem::swap(&mut self.record.played.x, &mut self.record.played.o);
            }
            self.record.played.opening = Some(opening.to_string());
            if opening.is_over() {
                return Ok(());
            }
            let (actor, is_first) = (opening.actor(), self.position.stone_count() == 0);
            let answer = self.ask(Some(opening.clone()))?;
            opening.act(&answer.action).expect("a driver checks the action");
            if opening.given_plies() < opening.position().stone_count() {
                self.note_move(&answer);
            }
            let by = [&self.record.played.x, &self.record.played.o][actor as usize].clone();
            let time_ms = answer.time.as_millis() as u64;
            if let Some(swap2) = &mut self.record.swap2 {
                let action = match opening.is_over() {
                    false => String::from(if is_first { "offer" } else { "add" }),
                    true => format!(
                        "take_{}",
                        if answer.action == Action::Swap { !actor } else { actor }.letter()
                    ),
                };
                swap2.choices.push(ChoiceRecord {
                    by,
                    action,
                    moves: words(answer.action.stones()),
                    time_ms,
                });
            } else {
                self.record.opening_steps.get_or_insert_default().push(StepRecord {
                    by,
                    step: answer.action.to_string(),
                    time_ms,
                });
            }
        }
    }

    fn may_pass(&self) -> bool {
        self.rules.opening_rule.is_some_and(OpeningRule::is_renju) && self.position.can_pass()
    }

    /// Asks the engine whose turn it is, on its clock, and puts its stones on the board.
    fn ask(&mut self, opening: Option<Opening>) -> Result<Answer, Blame> {
        let mover = opening.as_ref().map_or(self.position.to_move(), Opening::actor);
        let may_pass = opening.is_none() && self.may_pass();
        // An opponent without a clock is shown as having the mover's time.
        let own_clock = self.seats[mover as usize].clock;
        let clocks = self.seats.each_ref().map(|seat| seat.clock.or(own_clock).unwrap_or_default());
        let seat = &mut self.seats[mover as usize];
        let limits = Limits { may_pass, ..seat.engine.spec.limits.clone() };
        let most = limits.movetime.map(|time| with_slack(time) + seat.grace);
        let usual = most.unwrap_or_default() - limits.movetime.unwrap_or_default();
        let margin = self.rules.margin.map_or(usual, |margin| Duration::from_millis(margin.into()));
        let request = Request { limits, clocks, margin, opening };
        let answer = seat.engine.ask(&self.position, request).map_err(|failure| (mover, failure))?;
        seat.grace = most.unwrap_or_default().saturating_sub(answer.time).min(GRACE);
        if let Some(clock) = &mut seat.clock {
            clock.remaining = clock.remaining.saturating_sub(answer.time) + clock.increment;
        }
        for &stone in answer.action.stones() {
            self.position.push(stone).expect("a driver checks the stones");
        }
        Ok(answer)
    }

    fn note_move(&mut self, answer: &Answer) {
        self.record.times_ms.push(answer.time.as_millis() as u64);
        self.record.scores.push(answer.score.map(|score| score.to_string()));
    }
}

fn words(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn on_the_board(position: &Position, outcome: Outcome) -> Decision {
    let (reason, detail) = match outcome {
        // Only a forbidden move makes a winner of the side that did not play it.
        Outcome::Win(winner) if winner == position.to_move() => (Reason::Forbidden, describe_foul(position)),
        Outcome::Win(_) if position.winning_cells().is_empty() => {
            (Reason::OnlyForbidden, Some("X cannot block a four".into()))
        }
        Outcome::Win(_) => (Reason::Line, None),
        Outcome::Draw if position.history().ends_with(&[Move::PASS; 2]) => (Reason::Passes, None),
        Outcome::Draw => (
            Reason::NoMoves,
            (position.empty_count() > 0).then(|| "only forbidden points are left to X".into()),
        ),
    };
    (outcome, reason, detail)
}

/// Says when the last move blocked a four, as the game was then lost anyway.
fn describe_foul(position: &Position) -> Option<String> {
    let (played, mut before) = (*position.history().last()?, position.clone());
    before.undo();
    let blocks = before.wins_on(Player::O, played.cell());
    Some(if blocks { format!("{played}, the only block of a four") } else { played.to_string() })
}
