//! The prover for freestyle games of up to 128 cells, where an extra stone never hurts its owner.
//!
//! It asks whether the attacker can force a line within so many of his moves, and sees a position only as the
//! lines that can still be completed in time. Before it searches the real game it tries an easier one, in which
//! the defender can only block. There pairings and relevance zones hold, and if blocking is enough, so be it.

mod open_lines;
mod pairing;
mod symmetry;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use open_lines::{Cells, MAX_CELLS, OpenLines, Survey, WHOLE};
use pairing::has_pairing;
use symmetry::{Symmetries, cell_at};

use super::bounds::{plies_of, win_in};
use super::{Answer, Bounds, Prover};
use crate::board::Word;
use crate::game::{DIRECTIONS, Game, Move, Player, Position, Rule};
use crate::search::meter::{Meter, Stopped};
use crate::search::table::{Bound, Entry, Table};

pub(in crate::search) struct WindowProver<'a> {
    pub table: &'a Table,
}

impl WindowProver<'_> {
    pub fn serves(game: Game) -> bool {
        !game.has_gravity() && game.rule() == Rule::Freestyle && game.area() <= MAX_CELLS
    }
}

impl Prover for WindowProver<'_> {
    fn next_target(&self, bounds: Bounds, empty: u32, _weak: bool) -> i32 {
        bounds.quickest_target(empty)
    }

    fn ask(&self, position: &Position, target: i32, meter: &mut Meter) -> Result<Answer, Stopped> {
        let (game, empty) = (position.game(), position.empty_count() as u32);
        let [ours, theirs] = [position.to_move(), !position.to_move()].map(|side| open_lines(position, side));
        let (mut hunt, symmetries) = (Hunt { table: self.table, meter }, Symmetries::of(position));
        let (bound, by) = if target > 0 {
            let moves = plies_of(target, empty).div_ceil(2);
            let (attacker, defender) = (ours.filled(0, moves), theirs.filled(0, moves.saturating_sub(1)));
            let win = hunt.attack(Fight { attacker, defender, moves, symmetries })?;
            win.map_or((target - 1, None), |win| (win_in(2 * win.moves - 1, empty), Some(win.by)))
        } else {
            let moves = plies_of(target - 1, empty) / 2;
            let (attacker, defender) = (theirs.filled(0, moves), ours.filled(0, moves));
            match hunt.defend(&Fight { attacker, defender, moves, symmetries }, true)? {
                Defence::Fails { moves, .. } => (-win_in(2 * moves, empty), None),
                Defence::Holds(by) => (target, by),
            }
        };
        let by = by.map_or_else(|| position.legal_moves()[0], |index| Move::new(game, cell_at(game, index)));
        Ok(Answer { bound, by: (bound >= target).then_some(by) })
    }
}

fn open_lines(position: &Position, side: Player) -> OpenLines {
    let game = position.game();
    let gaps = |(first, direction)| {
        (0..game.k() as i32).try_fold(0, |gaps: Cells, step| {
            let cell = game.step(first, direction, step)?;
            position
                .stone(cell)
                .map_or(Some(gaps | 1 << game.index(cell)), |owner| (owner == side).then_some(gaps))
        })
    };
    // Each row, column and diagonal in turn, from end to end.
    let starts = DIRECTIONS.into_iter().flat_map(|direction| {
        let edge = game.cells().filter(move |&cell| game.step(cell, direction, -1).is_none());
        edge.flat_map(move |first| {
            (0..).map_while(move |far| Some((game.step(first, direction, far)?, direction)))
        })
    });
    OpenLines(starts.filter_map(gaps).collect())
}

/// Whether a blocker who has just moved stops all `lines`. If he has none of his own, some `may_drop` out.
fn is_blocked(lines: &mut OpenLines, may_drop: bool) -> bool {
    if may_drop {
        lines.drop_paired();
    }
    lines.potential() < WHOLE / 2 || has_pairing(lines)
}

/// Each side's lines that can be completed before the attacker's `moves` run out.
struct Fight {
    attacker: OpenLines,
    defender: OpenLines,
    moves: u32,
    symmetries: Symmetries,
}

#[derive(Clone, Copy)]
struct Win {
    moves: u32,
    by: u32,
    /// If the defender has no lines: the win needs only these cells, so no stone of his elsewhere stops it.
    zone: Cells,
}

enum Defence {
    /// By this move, or by any.
    Holds(Option<u32>),
    Fails {
        moves: u32,
        zone: Cells,
    },
}

struct Hunt<'a, 'm> {
    table: &'a Table,
    meter: &'a mut Meter<'m>,
}

impl Hunt<'_, '_> {
    /// The attacker is to move.
    fn attack(&mut self, mut fight: Fight) -> Result<Option<Win>, Stopped> {
        self.meter.tick()?;
        // 1. Lines one or two stones short.
        let (threats, checks) = (fight.attacker.threats(), fight.defender.threats());
        if threats.any() {
            return Ok(Some(Win { moves: 1, by: threats.first(), zone: threats ^ threats.without_first() }));
        }
        if checks.without_first().any() {
            return Ok(None);
        }
        if let Some((cell, threats)) = fight.attacker.forks().find(|&(cell, _)| checks == 0 || checks == cell)
        {
            return Ok(Some(Win { moves: 2, by: cell.first(), zone: cell | threats }));
        }

        // 2. What blocking alone achieves without search.
        let only_blocks = fight.defender.0.is_empty();
        if fight.moves <= 2 || is_blocked(&mut fight.attacker, only_blocks) {
            return Ok(None);
        }

        // 3. The table. Moves beyond those that fill the lines add nothing.
        let (key, cells) = (fight.attacker.key(1) ^ fight.defender.key(2), fight.attacker.cells());
        let useful_moves = fight.moves.min((cells | fight.defender.cells()).count().div_ceil(2));
        match self.table.get(key).map(|entry| (entry.bound, entry.points as u32, entry.best)) {
            Some((Bound::Lower, moves, Some(by))) if moves <= fight.moves => {
                return Ok(Some(Win { moves, by: by.into(), zone: cells }));
            }
            Some((Bound::Upper, moves, _)) if moves >= useful_moves => return Ok(None),
            _ => {}
        }

        // 4. The easier game, and then the moves.
        let nodes_before = self.meter.nodes();
        let easier = || Fight { attacker: fight.attacker.clone(), defender: OpenLines::default(), ..fight };
        let win = if only_blocks || self.attack(easier())?.is_some() {
            self.try_attacks(&fight, checks)?
        } else {
            None
        };
        let (bound, moves) = win.map_or((Bound::Upper, useful_moves), |win| (Bound::Lower, win.moves));
        let depth = 4 * (self.meter.nodes() - nodes_before + 1).ilog2() as u16;
        self.table.put(key, Entry { points: moves as i16, best: win.map(|win| win.by as u16), depth, bound });
        Ok(win)
    }

    fn try_attacks(&mut self, fight: &Fight, checks: Cells) -> Result<Option<Win>, Stopped> {
        let (moves, mut tried) = (fight.moves - 1, 0);
        let only_move = if checks.any() { Some(checks.first()) } else { fight.free_threat() };
        for by in only_move.map_or_else(|| fight.candidates(Cells::MAX), |by| vec![by]) {
            let cell = Cells::bit(by);
            if tried & cell == 0 {
                tried |= fight.symmetries.orbit(by);
                let (attacker, defender) =
                    (fight.attacker.filled(cell, moves), fight.defender.blocked(cell, moves));
                let next = Fight { attacker, defender, moves, symmetries: fight.symmetries.after(by) };
                if let Defence::Fails { moves, zone } = self.defend(&next, false)? {
                    return Ok(Some(Win { moves: moves + 1, by, zone: zone | cell }));
                }
            }
        }
        Ok(None)
    }

    /// The defender is to move. Only with `names_move` is a defence that holds sure to be named.
    fn defend(&mut self, fight: &Fight, names_move: bool) -> Result<Defence, Stopped> {
        self.meter.tick()?;
        let (wins, threats) = (fight.defender.threats(), fight.attacker.threats());
        if wins.any() {
            return Ok(Defence::Holds(Some(wins.first())));
        }
        if threats.without_first().any() {
            return Ok(Defence::Fails { moves: 1, zone: threats });
        }
        if fight.attacker.0.is_empty() || !names_move && fight.attacker.potential() < WHOLE {
            return Ok(Defence::Holds(None));
        }

        // Against a threat only the block can help. Against forks, only a cell of each, or a threat of our own.
        let (mut options, mut longest, mut zone) =
            (if threats.any() { threats } else { Cells::MAX }, 1, threats);
        if !threats.any() {
            for (cell, threats) in fight.attacker.forks() {
                (options, longest, zone) = (options & (cell | threats), 2, zone | cell | threats);
            }
            options |= fight.defender.pairs().fold(0, |cells, gaps| cells | gaps);
        }
        let replies = if threats.any() { vec![threats.first()] } else { fight.candidates(options) };
        const GLANCES: usize = 20;
        // A reply that needs no search is worth finding before one that may need a long one.
        let settles =
            |by: &&u32| is_blocked(&mut fight.attacker.blocked(Cells::bit(**by), fight.moves), true);
        if let Some(&by) = replies.iter().take(GLANCES).find(settles) {
            return Ok(Defence::Holds(Some(by)));
        }
        for by in replies {
            let cell = Cells::bit(by);
            if options & cell == 0 {
                continue;
            }
            let (attacker, defender) =
                (fight.attacker.blocked(cell, fight.moves), fight.defender.filled(cell, fight.moves - 1));
            let next =
                Fight { attacker, defender, moves: fight.moves, symmetries: fight.symmetries.after(by) };
            let Some(win) = self.attack(next)? else { return Ok(Defence::Holds(Some(by))) };
            let orbit = fight.symmetries.orbit(by);
            options &= !orbit & if fight.defender.0.is_empty() { win.zone } else { Cells::MAX };
            // The wins against the move's images lie elsewhere.
            zone |= if orbit == cell { win.zone } else { fight.attacker.cells() };
            longest = longest.max(win.moves);
        }
        Ok(Defence::Fails { moves: longest, zone })
    }
}

impl Fight {
    /// A threat whose block is a stone in no other line. With no hurry and nothing to fear, it cannot be wrong.
    fn free_threat(&self) -> Option<u32> {
        let (cells, shared) =
            self.attacker.0.iter().fold((0, 0), |(once, twice), gaps| (once | gaps, twice | once & gaps));
        let is_at_leisure = self.defender.0.is_empty() && 2 * self.moves >= cells.count();
        let threat = self.attacker.pairs().map(|gaps| gaps & shared).find(|cell| cell.is_power_of_two());
        threat.filter(|_| is_at_leisure).map(Word::first)
    }

    /// The cells of `among` that no other outdoes, most valuable first. Cells in no line are outdone by any.
    fn candidates(&self, among: Cells) -> Vec<u32> {
        let survey = Survey::new([&self.attacker, &self.defender]);
        let mut cells: Vec<u32> =
            (survey.cells & among).indices().filter(|&cell| !survey.is_dominated(cell)).collect();
        cells.sort_by_key(|&cell| Reverse(survey.potentials[cell as usize]));
        cells
    }
}
