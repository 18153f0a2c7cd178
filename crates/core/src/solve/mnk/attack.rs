//! The state of an attack: what is settled without search, and which moves are worth trying.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};

use super::open_lines::{Cells, OpenLines, Survey, WHOLE, union};
use super::pairing::has_pairing;
use super::symmetry::Symmetries;
use crate::bitboard::Bitboard;
use crate::game::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Attacker,
    Defender,
}

/// Each side's lines that can be completed before the attacker's `moves` run out.
#[derive(Clone)]
pub(super) struct AttackState<W> {
    pub attacker: OpenLines<W>,
    pub defender: OpenLines<W>,
    pub moves: u32,
    pub symmetries: Symmetries,
}

#[derive(Clone, Copy)]
pub(super) struct Win<W> {
    pub moves: u32,
    /// The relevance zone, sound in the Maker-Breaker game: no defending stone outside these cells stops the win.
    pub zone: W,
}

/// The winning move and its win, if there is one.
pub(super) type Attack<W> = Option<(u32, Win<W>)>;

pub(super) enum Defence<W> {
    /// By this move, or by any.
    Holds(Option<u32>),
    Fails(Win<W>),
}

impl<W: Cells> AttackState<W> {
    /// The attacker has to win within `plies`.
    pub fn new(position: &Position, mover: Role, plies: u32) -> Self {
        let side = if mover == Role::Attacker { position.to_move() } else { !position.to_move() };
        let moves = plies.div_ceil(2);
        Self {
            attacker: OpenLines::of(position, side).within(moves),
            defender: OpenLines::of(position, !side).within(plies - moves),
            moves,
            symmetries: Symmetries::of(position),
        }
    }

    pub fn after_attack(&self, by: u32) -> Self {
        let (cell, moves) = (W::bit(by), self.moves - 1);
        let (attacker, defender) = (self.attacker.filled(cell, moves), self.defender.blocked(cell));
        Self { attacker, defender: defender.within(moves), moves, symmetries: self.symmetries.after(by) }
    }

    pub fn after_defence(&self, by: u32) -> Self {
        let (cell, moves) = (W::bit(by), self.moves);
        let (attacker, defender) = (self.attacker.blocked(cell), self.defender.filled(cell, moves - 1));
        Self { attacker, defender, moves, symmetries: self.symmetries.after(by) }
    }

    /// The Maker-Breaker relaxation: the same attack on a defender who can only block.
    pub fn maker_breaker(&self) -> Self {
        Self { attacker: self.attacker.clone(), defender: OpenLines(Vec::new()), ..*self }
    }

    /// Whether to search the Maker-Breaker game first. Not against a deadline: there the defender holds by making
    /// threats that use up the attacker's moves, which the relaxation cannot see.
    pub fn favours_blocking(&self, mover: Role) -> bool {
        !self.only_blocks() && !self.has_deadline(mover) && !self.defender.threats().any()
    }

    pub fn only_blocks(&self) -> bool {
        self.defender.0.is_empty()
    }

    /// The attacker's moves until all the lines are full. More would add nothing.
    pub fn moves_to_fill(&self, mover: Role) -> u32 {
        ((self.attacker.cells() | self.defender.cells()).count() + u32::from(mover == Role::Attacker)) / 2
    }

    pub fn has_deadline(&self, mover: Role) -> bool {
        self.moves < self.moves_to_fill(mover)
    }

    pub fn key(&self, mover: Role) -> u64 {
        self.attacker.key(1) ^ self.defender.key(2 + mover as u64)
    }

    /// With the attacker to move: the result, if it needs no search. Lines that cannot matter may drop out.
    pub fn plain_attack(&mut self) -> Option<Attack<W>> {
        let (threats, enemy_threats) = (self.attacker.threats(), self.defender.threats());
        if threats.any() {
            return Some(Some((threats.first(), Win { moves: 1, zone: W::bit(threats.first()) })));
        }
        if enemy_threats.without_first().any() {
            return Some(None);
        }
        if let Some((cell, threats)) =
            self.attacker.forks().find(|&(cell, _)| !enemy_threats.any() || enemy_threats == cell)
        {
            return Some(Some((cell.first(), Win { moves: 2, zone: cell | threats })));
        }
        if self.only_blocks() && self.moves > 2 {
            self.attacker.drop_paired();
        }
        (self.moves <= 2 || is_blocked(&self.attacker)).then_some(None)
    }

    /// The attacker's moves, most promising first.
    pub fn attacks(&self) -> Vec<u32> {
        let enemy_threats = self.defender.threats();
        let only_move = if enemy_threats.any() { Some(enemy_threats.first()) } else { self.free_threat() };
        only_move.map_or_else(|| self.candidates(!W::EMPTY, 1), |by| vec![by])
    }

    /// With the defender to move: the result, or else the replies that may hold and the win against all others.
    /// Only with `names_move` is a defence that holds sure to be named.
    pub fn defences(&self, names_move: bool) -> ControlFlow<Defence<W>, (Vec<u32>, Win<W>)> {
        let (wins, threats) = (self.defender.threats(), self.attacker.threats());
        let mut win = Win { moves: 1, zone: threats };
        if wins.any() {
            return Break(Defence::Holds(Some(wins.first())));
        }
        if threats.without_first().any() {
            return Break(Defence::Fails(win));
        }
        if self.attacker.0.is_empty() || !names_move && self.attacker.potential() < WHOLE {
            return Break(Defence::Holds(None));
        }
        if threats.any() {
            return Continue((vec![threats.first()], win));
        }
        // Against forks only a cell of each can help, or a threat of our own.
        let mut options = !W::EMPTY;
        for (cell, threats) in self.attacker.forks() {
            options &= cell | threats;
            win = Win { moves: 2, zone: win.zone | cell | threats };
        }
        options |= union(self.defender.pairs());
        // Against a deadline the defender's own lines count double, as his threats use up the attacker's moves.
        Continue((self.candidates(options, 1 + u64::from(self.has_deadline(Role::Defender))), win))
    }

    /// A threat whose forced block lies in no other line. In the Maker-Breaker game with no deadline it gains a stone
    /// for nothing, so no other move need be tried.
    pub fn free_threat(&self) -> Option<u32> {
        if !self.only_blocks() || self.has_deadline(Role::Attacker) {
            return None;
        }
        let shared = self.attacker.shared_cells();
        self.attacker.pairs().map(|gaps| gaps & shared).find(|cell| cell.is_single()).map(Bitboard::first)
    }

    /// The cells of `among`, highest potential first, less those that another dominates or mirrors. A cell in no
    /// line is dominated by any.
    pub fn candidates(&self, among: W, defender_weight: u64) -> Vec<u32> {
        let survey = Survey::new([&self.attacker, &self.defender], [1, defender_weight]);
        let (mut cells, mut listed) = (Vec::with_capacity(survey.cells.count() as usize), W::EMPTY);
        for cell in (survey.cells & among).indices() {
            if !(listed & W::bit(cell)).any() && !survey.is_dominated(cell) {
                cells.push(cell);
                listed |= W::from_u128(self.symmetries.orbit(cell));
            }
        }
        cells.sort_by_key(|&cell| Reverse(survey.potential(cell)));
        cells
    }
}

/// Whether a blocker who has just moved is sure to stop all `lines`.
pub(super) fn is_blocked<W: Cells>(lines: &OpenLines<W>) -> bool {
    lines.potential() < WHOLE / 2 || has_pairing(lines)
}
