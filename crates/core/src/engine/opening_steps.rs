//! The engine's steps under any opening rule. It looks only at the choices and at what follows them.
//!
//! Whoever has the last swap takes the better colour. Whoever places stones before a swap seeks a level game. An offer
//! of n moves is worth Black's n-th best distinct move.

use std::time::Duration;

use super::balance::{Aim, OpeningTurn};
use super::placements::{Placement, placements, zoned_placements};
use super::session::Session;
use crate::framework::{Event, Limits, Report, Signals, Value, dice};
use crate::game::{Action, Choice, Move, NotationError, Opening, Position, ensure};
use crate::platform::Instant;

/// Within this score, the choice of colour is worth less than getting out of an opening that the opponent has prepared.
const LEVEL: i32 = 25;
/// Each further offer takes a longer search to judge, and so many make any of the 26 openings level.
const MOST_DECLARED: usize = 10;

/// A step of an opening, and the search behind it. A step that needs no search has a report without lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// What the engine does.
    pub action: Action,
    /// Its scores are for the side to move before the step, which is Black where White chooses among offers.
    pub report: Report,
}

type Listener<'a> = &'a mut dyn FnMut(Event);

impl Session {
    /// Takes the turn of an opening within the depth, nodes, time and clock of `limits`. It fails once that is over.
    ///
    /// Each call places other stones. A seed other than 0 makes the series repeatable.
    ///
    /// ```
    /// use inarow::{Game, Limits, Opening, Session, Signals};
    ///
    /// let (mut opening, mut session) = (Opening::read(Game::RENJU, "soosyrv-8")?, Session::default());
    /// while !opening.is_over() {
    ///     let step = session.take_step(&opening, &Limits::nodes(2000), &Signals::default(), drop)?;
    ///     opening.act(&step.action)?;
    /// }
    /// assert_eq!(opening.position().stone_count(), 6);
    /// # Ok::<(), inarow::NotationError>(())
    /// ```
    pub fn take_step(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        signals: &Signals,
        mut on_event: impl FnMut(Event),
    ) -> Result<Step, NotationError> {
        ensure!(!opening.is_over(), "the opening is over; expected a search for an ordinary move");
        let Limits { depth, nodes, movetime, clock, .. } = *limits;
        let limits = &Limits { depth, nodes, movetime, clock, ..Limits::default() };
        let (seed, started) = (self.next_opening_seed(), Instant::now());
        let turn = OpeningTurn { position: opening.position(), limits, seed, signals, started };
        Ok(self.step(opening, turn, &mut on_event))
    }

    /// The best `count` of the moves that are [distinct as offers](Position::distinct_offers), as the lines of a
    /// report. With four stones on the board, an offer of n moves is worth the score of line n to Black.
    pub fn rank_offers(
        &mut self,
        position: &Position,
        count: usize,
        limits: &Limits,
        signals: &Signals,
        mut on_event: impl FnMut(Event),
    ) -> Report {
        let turn = OpeningTurn { position, limits, seed: 0, signals, started: Instant::now() };
        self.rank(turn, position.distinct_offers(), count, &mut on_event)
    }

    /// The step of an opening that is not over.
    pub(crate) fn step(&mut self, opening: &Opening, turn: OpeningTurn, on_event: Listener) -> Step {
        let choices = opening.choices();
        let (may_swap, last) = (choices[0] == Choice::Swap, choices[choices.len() - 1]);
        let (action, report) = match last {
            Choice::Choose => {
                let report = self.rank(turn, opening.offers().to_vec(), opening.offers().len(), on_event);
                (Action::Choose(report.lines[report.lines.len() - 1].moves[0]), report)
            }
            Choice::Offer(count) => {
                let report = self.rank(turn, turn.position.distinct_offers(), count, on_event);
                let offers = report.lines.iter().map(|line| line.moves[0]).collect();
                let swaps = may_swap && is_worse(report.lines[count - 1].score.value);
                (if swaps { Action::Swap } else { Action::Offer(offers) }, report)
            }
            Choice::Place(2) => return self.answer_swap2(opening, turn, on_event),
            Choice::Place(count) | Choice::Declare { stones: count, .. } if opening.later_swaps() > 0 => {
                return self.before_swap(opening, last, count, turn, on_event);
            }
            _ => return self.best_stone(opening, turn, on_event),
        };
        Step { action, report }
    }

    /// Makes `choice`, which places `count` stones, knowing that a swap will follow.
    fn before_swap(
        &mut self,
        opening: &Opening,
        choice: Choice,
        count: usize,
        turn: OpeningTurn,
        on_event: Listener,
    ) -> Step {
        let (stones, offers) = (turn.position.stone_count(), opening.offer_counts());
        let unsearched = |action| Step { action, report: Report::default() };
        // To place stones can at best make the game level, and to choose a colour is at worst level.
        if opening.choices()[0] == Choice::Swap && stones >= 3 {
            return unsearched(Action::Swap);
        }
        // Whatever the first three stones are, a later one can make the game level before the last swap.
        if offers.is_some() && stones + count <= 3 && opening.later_swaps() > 1 {
            return unsearched(opening.random_way(choice, &mut dice(turn.position, turn.seed)));
        }
        // Under Taraguchi's rule, any level move among Black's best will do as a fifth stone.
        let offers = offers.map(|counts| match choice {
            Choice::Declare { .. } => 1..=MOST_DECLARED.min(*counts.end()),
            _ if opening.later_swaps() > 1 => 1..=*counts.end(),
            _ => counts,
        });
        let aim = Aim { offers, ..Aim::nearest(0) };
        let is_free = opening.placeable(turn.position) == turn.position.legal_moves() && count > 1;
        let Placement { stones, offers, report } = match is_free {
            true => self.balance_among(turn, placements(turn.position, count, turn.seed), aim, on_event),
            false => self.balance_among(turn, zoned_placements(opening, count, turn.seed), aim, on_event),
        };
        let declares = matches!(choice, Choice::Declare { .. });
        Step {
            action: if declares { Action::Declare(stones, offers) } else { Action::Place(stones) },
            report,
        }
    }

    /// No swap follows this turn. So it plays the best stone, or swaps if it may and even that leaves it worse off.
    fn best_stone(&mut self, opening: &Opening, turn: OpeningTurn, on_event: Listener) -> Step {
        let report = match opening.offer_counts() {
            None => self.rank(turn, opening.placeable(turn.position), 1, on_event),
            offers => {
                let aim = Aim { offers, target: None };
                self.balance_among(turn, zoned_placements(opening, 1, turn.seed), aim, on_event).report
            }
        };
        colour_by(opening, report)
    }

    /// A third of the work shows whether the three stones are level. The rest goes to two more, or to the colour.
    fn answer_swap2(&mut self, opening: &Opening, turn: OpeningTurn, on_event: Listener) -> Step {
        let (limits, overhead) = (turn.limits, self.settings().move_overhead);
        let movetime = Some(turn.time(overhead)).filter(|&time| time < Duration::MAX).map(|time| time / 3);
        let third = Limits { movetime, nodes: limits.nodes.map(|nodes| nodes / 3), ..limits.clone() };
        let first = self.rank(OpeningTurn { limits: &third, ..turn }, Vec::new(), 1, on_event);

        let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(first.effort.nodes));
        let turn = OpeningTurn { limits: &Limits { nodes, ..limits.clone() }, ..turn };
        if is_level(&first) {
            let Placement { stones, report, .. } = self.balance(turn, 2, 0, on_event);
            if is_level(&report) {
                return Step { action: Action::Place(stones), report };
            }
        } else {
            let second = self.rank(turn, Vec::new(), 1, &mut |event| {
                if !matches!(&event, Event::Report(report) if report.depth < first.depth) {
                    on_event(event);
                }
            });
            if second.depth >= first.depth {
                return colour_by(opening, second);
            }
        }
        // The last report is the one behind the answer.
        on_event(Event::Report(first.clone()));
        colour_by(opening, first)
    }

    /// A search for the best `count` of the moves `among`, where none means all.
    fn rank(&mut self, turn: OpeningTurn, among: Vec<Move>, count: usize, on_event: Listener) -> Report {
        let limits = Limits {
            search_moves: among,
            is_ceiling: turn.limits.is_ceiling && count == 1,
            ..turn.limits.clone()
        };
        let saved = self.settings().clone();
        self.settings_mut().multi_pv = count;
        // A lower level would report other moves than the best.
        if count > 1 {
            self.settings_mut().level = super::settings::Settings::FULL_STRENGTH;
        }
        let report = self.search_since(turn.position, &limits, turn.signals, turn.started, on_event);
        *self.settings_mut() = saved;
        report
    }
}

fn is_level(report: &Report) -> bool {
    report.lines.first().is_some_and(|line| match line.score.value {
        Value::Estimate(cp) => cp.abs() <= LEVEL,
        value => value == Value::Draw,
    })
}

fn is_worse(value: Value) -> bool {
    matches!(value, Value::Loss(_) | Value::Estimate(..0))
}

/// The best move of `report`, or a swap if that is allowed and better.
fn colour_by(opening: &Opening, report: Report) -> Step {
    let best = &report.lines[0];
    let swaps = opening.choices()[0] == Choice::Swap && is_worse(best.score.value);
    Step { action: if swaps { Action::Swap } else { Action::Place(vec![best.moves[0]]) }, report }
}
