//! Playing below full strength, with a person's faults: few moves considered, short sight, second choices.
//!
//! Only the order of the search's estimates counts, never their size, so the levels outlive any evaluation.

mod intuition;

use std::ops::RangeInclusive;

use rand::RngExt;

use super::task::dice;
use super::{Event, Limits, Line, Report, Settings, Value};
use crate::board::is_large;
use crate::game::{Move, Position};

/// A search of the same position under the same signals and clock, whatever the level in its settings.
pub(super) type FullStrength<'a> = dyn FnMut(&Limits, &Settings, &mut dyn FnMut(Event)) -> Report + 'a;

/// Which moves a level weighs.
#[derive(Clone, Copy)]
enum Candidates {
    /// So many of those that catch the eye.
    Obvious(usize),
    /// So many of the best, out of all.
    Best(usize),
}

struct Skill {
    candidates: Candidates,
    depth: u32,
    /// A forced end is noticed only within so many plies, drawn anew for each move. The search follows forced
    /// lines far past its depth, so depth alone would not make a level short-sighted.
    sight: RangeInclusive<u32>,
    /// The chance of passing over the first choice, and then over the second, and so on.
    slip: f64,
}

const KEEN: RangeInclusive<u32> = u32::MAX..=u32::MAX;
/// Keeps a level quick on any board.
const MOST_NODES: u64 = 200_000;

/// Levels 1 to 9. `scripts/ladder.py` measures the steps between them.
const SKILLS: [Skill; 9] = {
    use Candidates::{Best, Obvious};
    [
        Skill { candidates: Obvious(5), depth: 1, sight: 1..=2, slip: 0.6 },
        Skill { candidates: Obvious(5), depth: 1, sight: 1..=4, slip: 0.45 },
        Skill { candidates: Obvious(5), depth: 1, sight: 2..=4, slip: 0.4 },
        Skill { candidates: Obvious(6), depth: 2, sight: 3..=6, slip: 0.28 },
        Skill { candidates: Obvious(7), depth: 3, sight: 5..=8, slip: 0.2 },
        Skill { candidates: Best(3), depth: 4, sight: KEEN, slip: 0.2 },
        Skill { candidates: Best(3), depth: 5, sight: KEEN, slip: 0.1 },
        Skill { candidates: Best(2), depth: 7, sight: KEEN, slip: 0.06 },
        Skill { candidates: Best(2), depth: 9, sight: KEEN, slip: 0.02 },
    ]
};

/// Searches an unfinished position at `settings.level`. The one report sent, and returned, has the chosen line
/// first, with the score that the search gave it.
pub(super) fn search(
    position: &Position,
    limits: &Limits,
    settings: &Settings,
    on_event: &mut dyn FnMut(Event),
    at_full_strength: &mut FullStrength,
) -> Report {
    let skill = &SKILLS[usize::from(settings.level).clamp(1, SKILLS.len()) - 1];
    let mut random = dice(position, settings.seed);
    let mut obvious = intuition::by_appeal(position, &mut random);
    if obvious.iter().any(|played| limits.search_moves.contains(played)) {
        obvious.retain(|played| limits.search_moves.contains(played));
    }
    let game = position.game();
    let opens = position.stone_count() == 0 && !game.has_gravity() && is_large(game);
    let (search_moves, multi_pv) = match skill.candidates {
        // Anybody opens in the centre, and so does a search for one line.
        _ if opens => (limits.search_moves.clone(), 1),
        Candidates::Obvious(count) => (obvious.iter().copied().take(count).collect(), count),
        Candidates::Best(count) => (limits.search_moves.clone(), count),
    };
    let shallow = Limits {
        depth: Some(limits.depth.map_or(skill.depth, |depth| depth.min(skill.depth))),
        nodes: Some(limits.nodes.map_or(MOST_NODES, |nodes| nodes.min(MOST_NODES))),
        search_moves,
        ..limits.clone()
    };
    // Its reports are held back, as they would announce a move that is not played.
    let mut report =
        at_full_strength(&shallow, &Settings { multi_pv, threads: 1, ..settings.clone() }, &mut drop);

    let sight = random.random_range(skill.sight.clone());
    let choices = as_perceived(&report.lines, &obvious, sight);
    let slips = (1..choices.len()).take_while(|_| random.random_bool(skill.slip)).count();
    report.lines[..=choices[slips]].rotate_right(1);
    report.lines.truncate(settings.multi_pv.max(1));
    on_event(Event::Report(report.clone()));
    report
}

/// The places in `lines` of those that might be played, in the order that the player likes them. Never empty.
///
/// A win in sight is taken and a loss in sight avoided. A move whose end is out of sight is judged by its looks.
fn as_perceived(lines: &[Line], obvious: &[Move], sight: u32) -> Vec<usize> {
    let looks = |&index: &usize| obvious.iter().position(|&played| played == lines[index].moves[0]);
    let (mut liked, mut misjudged) = (Vec::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        match line.score.value {
            Value::Win(plies) if plies <= sight => return vec![index],
            Value::Loss(plies) if plies <= sight => {}
            Value::Win(_) | Value::Loss(_) => misjudged.push(index),
            Value::Estimate(_) | Value::Draw => liked.push(index),
        }
    }
    misjudged.sort_by_key(looks);
    for index in misjudged {
        liked.insert(liked.iter().filter(|other| looks(other) < looks(&index)).count(), index);
    }
    // With every move lost, the first line holds out longest.
    if liked.is_empty() { vec![0] } else { liked }
}
