//! What each level searches, and how it chooses among the results.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::intuition;
use crate::board::is_large;
use crate::framework::{Limits, Line, Value, dice};
use crate::game::{Move, Position};

/// Which moves a level weighs.
#[derive(Clone, Copy)]
enum Candidates {
    /// One legal move, drawn uniformly.
    Random,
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
    horizon: RangeInclusive<u32>,
    /// The chance of passing over the first choice, and then over the second, and so on.
    slip: f64,
}

const KEEN: RangeInclusive<u32> = u32::MAX..=u32::MAX;
/// Keeps a level quick on any board.
const MOST_NODES: u64 = 200_000;

/// Levels 0 to 9. `scripts/ladder.py` measures the steps between them.
const SKILLS: [Skill; 10] = {
    use Candidates::{Best, Obvious, Random};
    [
        Skill { candidates: Random, depth: 1, horizon: KEEN, slip: 0.0 },
        Skill { candidates: Obvious(5), depth: 1, horizon: 1..=2, slip: 0.6 },
        Skill { candidates: Obvious(5), depth: 1, horizon: 1..=4, slip: 0.45 },
        Skill { candidates: Obvious(5), depth: 1, horizon: 2..=4, slip: 0.4 },
        Skill { candidates: Obvious(6), depth: 2, horizon: 3..=6, slip: 0.28 },
        Skill { candidates: Obvious(7), depth: 3, horizon: 5..=8, slip: 0.2 },
        Skill { candidates: Best(3), depth: 4, horizon: KEEN, slip: 0.2 },
        Skill { candidates: Best(3), depth: 5, horizon: KEEN, slip: 0.1 },
        Skill { candidates: Best(2), depth: 7, horizon: KEEN, slip: 0.06 },
        Skill { candidates: Best(2), depth: 9, horizon: KEEN, slip: 0.02 },
    ]
};

/// One move at a level below full strength: a shallow search of a few moves, and then a fallible choice.
pub(crate) struct Handicap {
    /// The search to run, on one thread.
    pub limits: Limits,
    pub multi_pv: usize,
    skill: &'static Skill,
    /// The legal moves, the most striking first.
    obvious: Vec<Move>,
    random: ChaCha8Rng,
}

impl Handicap {
    /// For an unfinished position, which is to be searched within `limits`.
    pub fn new(position: &Position, limits: &Limits, level: u8, seed: u64) -> Self {
        let skill = &SKILLS[usize::from(level).min(SKILLS.len() - 1)];
        let mut random = dice(position, seed);
        let mut obvious = intuition::by_appeal(position, &mut random);
        if obvious.iter().any(|played| limits.search_moves.contains(played)) {
            obvious.retain(|played| limits.search_moves.contains(played));
        }
        let game = position.game();
        let opens = position.stone_count() == 0 && !game.has_gravity() && is_large(game);
        let (search_moves, multi_pv) = match skill.candidates {
            Candidates::Random => (obvious.choose(&mut random).copied().into_iter().collect(), 1),
            // Anybody opens in the centre, and so does a search for one line.
            _ if opens => (limits.search_moves.clone(), 1),
            Candidates::Obvious(count) => (obvious.iter().copied().take(count).collect(), count),
            Candidates::Best(count) => (limits.search_moves.clone(), count),
        };
        let limits = Limits {
            depth: Some(limits.depth.map_or(skill.depth, |depth| depth.min(skill.depth))),
            nodes: Some(limits.nodes.map_or(MOST_NODES, |nodes| nodes.min(MOST_NODES))),
            search_moves,
            ..limits.clone()
        };
        Self { limits, multi_pv, skill, obvious, random }
    }

    /// Brings the line to play to the front of the search's `lines`.
    pub fn choose(mut self, lines: &mut [Line]) {
        let horizon = self.random.random_range(self.skill.horizon.clone());
        let choices = as_perceived(lines, &self.obvious, horizon);
        let slips = (1..choices.len()).take_while(|_| self.random.random_bool(self.skill.slip)).count();
        lines[..=choices[slips]].rotate_right(1);
    }
}

/// The places in `lines` of those that might be played, in the order that the player likes them. Never empty.
///
/// A win in sight is taken and a loss in sight avoided. A move whose end is out of sight is judged by its looks.
fn as_perceived(lines: &[Line], obvious: &[Move], horizon: u32) -> Vec<usize> {
    let looks = |&index: &usize| obvious.iter().position(|&played| played == lines[index].moves[0]);
    let (mut liked, mut misjudged) = (Vec::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        match line.score.value {
            Value::Win(plies) if plies <= horizon => return vec![index],
            Value::Loss(plies) if plies <= horizon => {}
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
