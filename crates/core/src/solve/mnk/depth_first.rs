//! Depth-first search of an [`AttackState`], and what the table knows of one.

use std::ops::ControlFlow::{Break, Continue};

use super::attack::{Attack, AttackState, Defence, Role, Win, is_blocked};
use super::open_lines::{Cells, OpenLines};
use crate::framework::{Bound, NodeCounter, Stopped, TableEntry, TranspositionTable};

/// How many replies to test statically, by pairing and potential, before any is searched.
const MANY_GLANCES: usize = 20;
pub(super) const FEW_GLANCES: usize = 3;

pub(super) struct DepthFirstSearch<'a, 'm> {
    pub table: &'a TranspositionTable,
    counter: &'a mut NodeCounter<'m>,
    /// The node count at which the present turn ends.
    pause: u64,
}

/// The result of an attack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settled {
    /// The moves in which the attacker wins, if he does.
    pub win: Option<u32>,
    /// The move by which the mover gets his way, unless any will do.
    pub by: Option<u32>,
}

impl Settled {
    pub fn of_attack<W>(attack: Attack<W>) -> Self {
        Self { win: attack.as_ref().map(|(_, win)| win.moves), by: attack.map(|(by, _)| by) }
    }

    pub fn of_defence<W>(defence: Defence<W>) -> Self {
        match defence {
            Defence::Holds(by) => Self { win: None, by },
            Defence::Fails(win) => Self { win: Some(win.moves), by: None },
        }
    }

    /// What `entry` proves about `state`.
    pub fn of_entry<W: Cells>(entry: TableEntry, state: &AttackState<W>, mover: Role) -> Option<Self> {
        let (moves, by) = (entry.score as u32, entry.best.map(u32::from));
        match entry.bound {
            Bound::Lower if moves <= state.moves => Some(Self { win: Some(moves), by }),
            Bound::Upper if moves >= state.moves || moves >= state.moves_to_fill(mover) => {
                Some(Self { win: None, by })
            }
            _ => None,
        }
    }

    pub fn to_entry<W>(self, state: &AttackState<W>, depth: u16) -> TableEntry {
        let (bound, moves) = self.win.map_or((Bound::Upper, state.moves), |moves| (Bound::Lower, moves));
        TableEntry { score: moves as i16, best: self.by.map(|by| by as u16), depth, bound }
    }
}

impl<'a, 'm> DepthFirstSearch<'a, 'm> {
    pub fn new(table: &'a TranspositionTable, counter: &'a mut NodeCounter<'m>) -> Self {
        Self { table, counter, pause: u64::MAX }
    }

    /// The result of `search`, if it takes at most `nodes`.
    pub fn within<T>(
        &mut self,
        nodes: u64,
        search: impl FnOnce(&mut Self) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Stopped> {
        self.pause = self.nodes().saturating_add(nodes);
        let result = search(self);
        let is_paused = self.nodes() >= std::mem::replace(&mut self.pause, u64::MAX);
        if is_paused { Ok(result.ok()) } else { result.map(Some) }
    }

    pub fn tick(&mut self) -> Result<(), Stopped> {
        if self.nodes() < self.pause { self.counter.tick() } else { Err(Stopped) }
    }

    pub fn nodes(&self) -> u64 {
        self.counter.nodes()
    }

    pub fn depth_first<W: Cells>(&mut self, state: &AttackState<W>, mover: Role) -> Result<Settled, Stopped> {
        Ok(match mover {
            Role::Attacker => Settled::of_attack(self.attack(state.clone())?),
            Role::Defender => Settled::of_defence(self.defend(state, true)?),
        })
    }

    /// The attacker is to move.
    pub fn attack<W: Cells>(&mut self, mut state: AttackState<W>) -> Result<Attack<W>, Stopped> {
        self.tick()?;
        if let Some(attack) = state.plain_attack() {
            return Ok(attack);
        }
        let key = state.key(Role::Attacker);
        if let Some(Settled { win, by }) = self.known(key, &state) {
            return Ok(by.zip(win.map(|moves| Win { moves, zone: state.attacker.cells() })));
        }

        let (nodes_before, mut attack) = (self.nodes(), None);
        if !state.favours_blocking(Role::Attacker) || self.attack(state.maker_breaker())?.is_some() {
            for by in state.attacks() {
                if let Defence::Fails(win) = self.defend(&state.after_attack(by), false)? {
                    attack = Some((by, Win { moves: win.moves + 1, zone: win.zone | W::bit(by) }));
                    break;
                }
            }
        }
        let depth = TableEntry::depth_of_work(self.nodes() - nodes_before);
        self.table.put(key, Settled::of_attack(attack).to_entry(&state, depth));
        Ok(attack)
    }

    /// The defender is to move. Only with `names_move` is a defence that holds sure to be named.
    fn defend<W: Cells>(&mut self, state: &AttackState<W>, names_move: bool) -> Result<Defence<W>, Stopped> {
        self.tick()?;
        let (replies, mut worst) = match state.defences(names_move) {
            Break(defence) => return Ok(defence),
            Continue(choice) => choice,
        };
        // A reply that needs no search is worth finding before one that may need a long one.
        if replies.len() > 1 {
            let glances = if state.only_blocks() { MANY_GLANCES } else { FEW_GLANCES };
            if state.favours_blocking(Role::Defender) {
                if let holds @ Defence::Holds(_) = self.defend(&state.maker_breaker(), names_move)? {
                    return Ok(holds);
                }
            } else if let Some(by) = self.sure_block(state, &replies, glances) {
                return Ok(Defence::Holds(Some(by)));
            }
        }

        let mut relevant = !W::EMPTY;
        for by in replies {
            if (relevant & W::bit(by)).any() {
                let Some((_, win)) = self.attack(state.after_defence(by))? else {
                    return Ok(Defence::Holds(Some(by)));
                };
                if state.only_blocks() {
                    relevant &= win.zone;
                }
                worst = Win { moves: worst.moves.max(win.moves), zone: worst.zone | win.zone };
            }
        }
        if state.symmetries.any() {
            // Mirrored replies were skipped. The wins against them use mirrored cells, so the zone is the whole board.
            worst.zone = state.attacker.cells();
        }
        Ok(Defence::Fails(worst))
    }

    /// One of the first `glances` of `replies` by which the defender is known to hold, even if he only blocks.
    pub fn sure_block<W: Cells>(
        &self,
        state: &AttackState<W>,
        replies: &[u32],
        glances: usize,
    ) -> Option<u32> {
        replies.iter().copied().take(glances).find(|&by| {
            let mut attacker = state.attacker.blocked(W::bit(by));
            attacker.drop_paired();
            let rest = AttackState { attacker, defender: OpenLines(Vec::new()), ..*state };
            is_blocked(&rest.attacker)
                || self.known(rest.key(Role::Attacker), &rest).is_some_and(|finding| finding.win.is_none())
        })
    }

    /// With the attacker to move.
    fn known<W: Cells>(&self, key: u64, state: &AttackState<W>) -> Option<Settled> {
        Settled::of_entry(self.table.get(key)?, state, Role::Attacker)
    }
}
