//! Depth-first proof-number search (Nagai's df-pn), for an attack with no deadline. It always works on the move that
//! looks cheapest to settle, and so finds a long win without refuting the attacks that only draw.
//!
//! The threat solver has a df-pn of its own: its numbers are floats that a network's policy weighs, where these are counts.

use std::ops::ControlFlow::{Break, Continue};

use super::attack::{AttackState, Role};
use super::depth_first::{DepthFirstSearch, FEW_GLANCES, Settled};
use super::open_lines::{Cells, WHOLE};
use crate::framework::{Bound, Stopped, TableEntry};

/// Proof and disproof numbers: the work that it may take to show that the mover gets his way, and that he does not.
#[derive(Clone, Copy)]
struct ProofNumbers {
    proof: u64,
    disproof: u64,
}

#[derive(Clone, Copy)]
enum Status {
    Proven(Settled),
    Open(ProofNumbers),
}

struct Child<W> {
    by: u32,
    state: AttackState<W>,
    /// For the side that moves next.
    numbers: ProofNumbers,
}

impl DepthFirstSearch<'_, '_> {
    pub fn by_proof_numbers<W: Cells>(
        &mut self,
        state: &AttackState<W>,
        mover: Role,
    ) -> Result<Settled, Stopped> {
        loop {
            if let Status::Proven(finding) = self.explore(state, mover, ProofNumbers::UNLIMITED)? {
                return Ok(finding);
            }
        }
    }

    /// Works on `state` until it is settled, or one of its numbers reaches that of `limits`.
    fn explore<W: Cells>(
        &mut self,
        state: &AttackState<W>,
        mover: Role,
        limits: ProofNumbers,
    ) -> Result<Status, Stopped> {
        let nodes_before = self.nodes();
        let status = self.explore_moves(state, mover, limits)?;
        let depth = TableEntry::depth_of_work(self.nodes() - nodes_before);
        let entry = match status {
            Status::Proven(finding) => finding.to_entry(state, depth),
            Status::Open(numbers) => numbers.to_entry(depth),
        };
        self.table.put(state.key(mover), entry);
        Ok(status)
    }

    fn explore_moves<W: Cells>(
        &mut self,
        state: &AttackState<W>,
        mover: Role,
        limits: ProofNumbers,
    ) -> Result<Status, Stopped> {
        /// With more cells, the Maker-Breaker game can cost more than the real one.
        const FEW_CELLS: u32 = 28;
        self.tick()?;
        if state.only_blocks() {
            return self.depth_first(state, mover).map(Status::Proven);
        }
        // `failed` is the result if no move succeeds.
        let (moves, mut failed, next) = match mover {
            Role::Attacker => {
                if let Some(attack) = state.clone().plain_attack() {
                    return Ok(Status::Proven(Settled::of_attack(attack)));
                }
                let is_small = state.attacker.cells().count() <= FEW_CELLS && state.favours_blocking(mover);
                let is_blocked = is_small && self.attack(state.maker_breaker())?.is_none();
                (if is_blocked { Vec::new() } else { state.attacks() }, None, Role::Defender)
            }
            Role::Defender => match state.defences(true) {
                Break(defence) => return Ok(Status::Proven(Settled::of_defence(defence))),
                Continue((replies, win)) => (replies, Some(win.moves), Role::Attacker),
            },
        };

        let (mut unseen, mut children) = (moves.into_iter(), Vec::<Child<W>>::new());
        loop {
            let (by, state, status) = if let Some(by) = unseen.next() {
                let mut state =
                    if next == Role::Defender { state.after_attack(by) } else { state.after_defence(by) };
                let status = self.first_look(&mut state, next)?;
                (by, state, status)
            } else {
                let Some(best) = (0..children.len()).min_by_key(|&index| children[index].numbers.disproof)
                else {
                    return Ok(Status::Proven(Settled { win: failed, by: None }));
                };
                let (child, others) = (children.remove(best), ProofNumbers::of_choice(&children));
                let numbers = ProofNumbers {
                    proof: child.numbers.disproof,
                    disproof: others.disproof.saturating_add(child.numbers.proof),
                };
                if numbers.proof >= limits.proof || numbers.disproof >= limits.disproof {
                    return Ok(Status::Open(numbers));
                }
                // The 1 + ε trick: stay in the child until it is a quarter behind the next best, to avoid thrashing.
                let behind = others.proof.saturating_add(others.proof / 4 + 1);
                let limits = ProofNumbers {
                    proof: limits.disproof - others.disproof,
                    disproof: limits.proof.min(behind),
                };
                let status = self.explore(&child.state, next, limits)?;
                (child.by, child.state, status)
            };
            match status {
                Status::Open(numbers) => children.push(Child { by, state, numbers }),
                Status::Proven(Settled { win, .. }) if win.is_some() == (mover == Role::Attacker) => {
                    return Ok(Status::Proven(Settled { win: win.map(|moves| moves + 1), by: Some(by) }));
                }
                Status::Proven(Settled { win, .. }) => failed = failed.max(win),
            }
        }
    }

    /// What is known of `state` without search, or else a guess.
    fn first_look<W: Cells>(&mut self, state: &mut AttackState<W>, mover: Role) -> Result<Status, Stopped> {
        self.tick()?;
        if let Some(entry) = self.table.get(state.key(mover)) {
            let finding = Settled::of_entry(entry, state, mover).map(Status::Proven);
            if let Some(status) = finding.or_else(|| ProofNumbers::of_entry(entry).map(Status::Open)) {
                return Ok(status);
            }
        }
        Ok(match mover {
            Role::Attacker => match state.plain_attack() {
                Some(attack) => Status::Proven(Settled::of_attack(attack)),
                None => Status::Open(ProofNumbers::of_attack(state)),
            },
            Role::Defender => match state.defences(false) {
                Break(defence) => Status::Proven(Settled::of_defence(defence)),
                Continue((replies, _)) => match self.sure_block(state, &replies, FEW_GLANCES) {
                    Some(by) => Status::Proven(Settled { win: None, by: Some(by) }),
                    None => Status::Open(ProofNumbers::of_defence(state, replies.len())),
                },
            },
        })
    }
}

impl ProofNumbers {
    const UNLIMITED: Self = Self { proof: u64::MAX, disproof: u64::MAX };
    /// The table holds their logarithms, in these steps to a doubling.
    const STEPS: f64 = 24.0;

    /// One move that succeeds is enough, but all must fail.
    fn of_choice<W>(children: &[Child<W>]) -> Self {
        children.iter().fold(Self { proof: u64::MAX, disproof: 0 }, |all, child| Self {
            proof: all.proof.min(child.numbers.disproof),
            disproof: all.disproof.saturating_add(child.numbers.proof),
        })
    }

    fn of_attack<W: Cells>(state: &AttackState<W>) -> Self {
        let (ease, moves) = (ease_of_attack(state), if state.defender.threats().any() { 1.0 } else { 8.0 });
        Self { proof: (512.0 / ease) as u64 + 1, disproof: (8.0 * ease * moves) as u64 + 1 }
    }

    fn of_defence<W: Cells>(state: &AttackState<W>, replies: usize) -> Self {
        let ease = 0.55 * ease_of_attack(state);
        Self { proof: (64.0 * ease) as u64 + 1, disproof: (512.0 / ease * replies as f64) as u64 + 1 }
    }

    fn to_entry(self, depth: u16) -> TableEntry {
        let pack = |cost: u64| (libm::log2(cost as f64) * Self::STEPS).ceil();
        TableEntry {
            score: pack(self.proof) as i16,
            best: Some(pack(self.disproof) as u16),
            depth,
            bound: Bound::Exact,
        }
    }

    fn of_entry(entry: TableEntry) -> Option<Self> {
        let unpack = |steps: f64| libm::exp2(steps / Self::STEPS) as u64;
        let disproof = entry.best.filter(|_| entry.bound == Bound::Exact)?;
        Some(Self { proof: unpack(entry.score.into()), disproof: unpack(disproof.into()) })
    }
}

/// Grows with the attacker's potential, and shrinks with the defender's.
fn ease_of_attack<W: Cells>(state: &AttackState<W>) -> f64 {
    let lead = state.attacker.potential() as f64 - 0.3 * state.defender.potential() as f64;
    libm::exp((lead / WHOLE as f64).clamp(-8.0, 8.0))
}
