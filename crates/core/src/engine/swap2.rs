//! The engine's turns of the swap2 opening.
//!
//! The first player places three stones. The second takes Black, or takes White and moves, or adds two stones and
//! leaves the choice of colour to the first.

use std::time::Duration;

use super::balance::OpeningTurn;
use super::placements::Placement;
use super::session::Session;
use crate::framework::{Event, Limits, Report, Value};

/// Within this score, the choice of colour is worth less than getting out of an opening that the opponent has prepared.
const LEVEL: i32 = 25;

impl Session {
    /// A turn of swap2. With no stone the engine takes Black, and with one White. With more,
    /// the opponent chooses.
    pub fn swap2(&mut self, turn: OpeningTurn, on_event: &mut dyn FnMut(Event)) -> Placement {
        match turn.position.stone_count() {
            0 => self.balance(turn, 3, 0, on_event),
            3 => self.answer_offer(turn, on_event),
            _ => better_colour(self.search_turn(turn, on_event)),
        }
    }

    /// A third of the work shows whether the offer is level. The rest goes to two more stones, or to the colour.
    fn answer_offer(&mut self, turn: OpeningTurn, on_event: &mut dyn FnMut(Event)) -> Placement {
        let (limits, overhead) = (turn.limits, self.settings().move_overhead);
        let movetime = Some(turn.time(overhead)).filter(|&time| time < Duration::MAX).map(|time| time / 3);
        let third = Limits { movetime, nodes: limits.nodes.map(|nodes| nodes / 3), ..limits.clone() };
        let first = self.search_turn(OpeningTurn { limits: &third, ..turn }, on_event);

        let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(first.effort.nodes));
        let turn = OpeningTurn { limits: &Limits { nodes, ..limits.clone() }, ..turn };
        if is_level(&first) {
            let added = self.balance(turn, 2, 0, on_event);
            if is_level(&added.report) {
                return added;
            }
        } else {
            let second = self.search_turn(turn, &mut |event| {
                if !matches!(&event, Event::Report(report) if report.depth < first.depth) {
                    on_event(event);
                }
            });
            if second.depth >= first.depth {
                return better_colour(second);
            }
        }
        // The last report is the one behind the answer.
        on_event(Event::Report(first.clone()));
        better_colour(first)
    }

    fn search_turn(&mut self, turn: OpeningTurn, on_event: &mut dyn FnMut(Event)) -> Report {
        self.search_since(turn.position, turn.limits, turn.signals, turn.started, on_event)
    }
}

fn is_level(report: &Report) -> bool {
    report.lines.first().is_some_and(|line| match line.score.value {
        Value::Estimate(cp) => cp.abs() <= LEVEL,
        value => value == Value::Draw,
    })
}

/// From a search for White.
fn better_colour(report: Report) -> Placement {
    let best = &report.lines[0];
    let takes_black = matches!(best.score.value, Value::Loss(_) | Value::Estimate(..0));
    Placement { stones: if takes_black { Vec::new() } else { vec![best.moves[0]] }, report }
}
