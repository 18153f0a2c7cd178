//! Victory by continuous fours: a depth-first search in which the defender only blocks.
//!
//! A table of refuted positions keeps the orders of the same fours from multiplying, so no limit of depth is needed.

use crate::bitboard::{Square, mix, share_a_line, stone_key};
use crate::board::FourBoard;
use crate::framework::{NodeCounter, Stopped};

/// The attacker's moves of a VCF. After the last the defender cannot stop a five.
pub(crate) type Fours = Vec<Square>;

/// The plies of a VCF up to its five.
pub(super) fn plies_of(fours: &[Square]) -> u32 {
    2 * fours.len() as u32 + 1
}

/// How hard to look for a VCF, and within how many nodes.
#[derive(Clone, Copy)]
pub(super) enum VcfEffort {
    /// Only chains, in which each four builds another line and shares a line with the last. That finds 99 in 100, and
    /// spares all the sets of fours that have nothing to do with each other.
    Chains(u64),
    All(u64),
}

/// Why no VCF was found. A later reason establishes less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NoVcf {
    Refuted,
    /// There is none with so few fours.
    TooLong,
    /// Some fours were not tried, as they make no chain.
    Skipped,
    GaveUp,
}

/// On the way out of a search, the winning fours are last first.
pub(super) type VcfResult = Result<Fours, NoVcf>;

pub(super) struct VcfSearch {
    refuted: RefutedTable,
    /// The fours still to try at every depth: the priority in the high half, and the square in the low.
    untried: Vec<u32>,
    is_chains_only: bool,
    nodes_left: u64,
}

impl VcfSearch {
    pub fn new(most_bytes: usize) -> Self {
        Self {
            refuted: RefutedTable::new(most_bytes),
            untried: Vec::new(),
            is_chains_only: false,
            nodes_left: 0,
        }
    }

    /// A VCF of at most `plies` for `side`, who is to move.
    pub fn find(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        plies: u32,
        effort: VcfEffort,
        counter: &mut NodeCounter,
    ) -> Result<VcfResult, Stopped> {
        if plies > 0 && !board.five_points(side).is_empty() {
            return Ok(Ok(Vec::new()));
        }
        if plies < 3 {
            return Ok(Err(NoVcf::TooLong));
        }
        (self.is_chains_only, self.nodes_left) = match effort {
            VcfEffort::Chains(nodes) => (true, nodes),
            VcfEffort::All(nodes) => (false, nodes),
        };
        self.untried.clear();
        let mut result = board.trying(|board| self.attack(board, side, (plies - 1) / 2, None, counter))?;
        result.iter_mut().for_each(|fours| fours.reverse());
        Ok(result)
    }

    /// Ever shorter ones than `fours`, for as long as `effort` finds them.
    pub fn shorten(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        mut fours: Fours,
        effort: VcfEffort,
        counter: &mut NodeCounter,
    ) -> Result<Fours, Stopped> {
        while fours.len() > 1
            && let Ok(shorter) = self.find(board, side, plies_of(&fours) - 2, effort, counter)?
        {
            fours = shorter;
        }
        Ok(fours)
    }

    /// `side` has no five point, and may make `fours_left` more fours after his `last`.
    fn attack(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        fours_left: u32,
        last: Option<Square>,
        counter: &mut NodeCounter,
    ) -> Result<VcfResult, Stopped> {
        let first = self.untried.len();
        let mut reason = self.list_fours(board, side, last);
        if self.untried.len() == first {
            return Ok(Err(reason));
        }
        while self.untried.len() > first && reason < NoVcf::GaveUp {
            let rated = self.untried.pop().expect("one is left");
            let four = rated as Square;
            // A single four wins at once only if its block is forbidden.
            if fours_left == 1 && rated >> 16 < FourBoard::DOUBLE_FOUR && !board.can_foul(side ^ 1) {
                reason = reason.max(NoVcf::TooLong);
            } else if self.nodes_left == 0 {
                reason = NoVcf::GaveUp;
            } else if !board.is_forbidden(side, four) {
                self.nodes_left -= 1;
                counter.tick()?;
                board.play(side, four);
                match self.defend(board, side, fours_left - 1, four, counter)? {
                    Ok(mut fours) => {
                        fours.push(four);
                        return Ok(Ok(fours));
                    }
                    Err(after) => reason = reason.max(after),
                }
                board.undo();
            }
        }
        self.untried.truncate(first);
        if !self.is_chains_only {
            self.refuted.put(board.key(), side, fours_left, reason);
        }
        Ok(Err(reason))
    }

    /// `side` has just made `four`, and the defender has no five point.
    fn defend(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        fours_left: u32,
        four: Square,
        counter: &mut NodeCounter,
    ) -> Result<VcfResult, Stopped> {
        match board.five_points(side)[..] {
            [block] if !board.is_forbidden(side ^ 1, block) => {
                if fours_left == 0 {
                    return Ok(Err(NoVcf::TooLong));
                }
                // Chains seldom meet, so the table would cost them more than it saves.
                if !self.is_chains_only
                    && let Some(known) =
                        self.refuted.get(board.key() ^ stone_key(side ^ 1, block), side, fours_left)
                {
                    return Ok(Err(known));
                }
                board.play(side ^ 1, block);
                let result = self.attack(board, side, fours_left, Some(four), counter)?;
                board.undo();
                Ok(result)
            }
            _ => Ok(Ok(Vec::new())),
        }
    }

    /// Adds the fours to `untried`, the most promising last. Against a four of the defender's, only its block will do.
    /// Returns what is established if they all fail.
    fn list_fours(&mut self, board: &FourBoard, side: usize, last: Option<Square>) -> NoVcf {
        /// What a four's other lines must promise, to start a chain and to go on with one.
        const LEAST_GAINS: [u32; 2] = [6, 4];
        let (first, untried, counter_fives) =
            (self.untried.len(), &mut self.untried, board.five_points(side ^ 1));
        let is_choosy = self.is_chains_only && counter_fives.is_empty();
        // A four that builds nothing may still force Black into a foul.
        let may_be_idle = !is_choosy || board.can_foul(side ^ 1);
        let least = if may_be_idle { 0 } else { FourBoard::FOUR + LEAST_GAINS[usize::from(last.is_some())] };
        let (last, k, mut reason) = (last.filter(|_| is_choosy), board.game().k(), NoVcf::Refuted);
        let mut add = |square: Square| {
            if last.is_none_or(|last| share_a_line(last, square, k))
                && let promise = board.promise(side, square)
                && promise >= least
            {
                let rated = promise << 16 | u32::from(square);
                if promise < FourBoard::DOUBLE_FOUR || !untried[first..].contains(&rated) {
                    untried.push(rated);
                }
            } else {
                reason = NoVcf::Skipped;
            }
        };
        match counter_fives[..] {
            [] => board.for_each_four_point(side, add),
            [block] if board.makes_four(side, block) => add(block),
            _ => {}
        }
        self.untried[first..].sort_unstable();
        reason
    }
}

/// Positions without a VCF. It starts small enough to stay in cache, and grows as it fills.
struct RefutedTable {
    /// The high bits of a key, and in the low ones the number of fours that is not enough.
    slots: Vec<u64>,
    most_slots: usize,
    stores: usize,
}

impl RefutedTable {
    const FIRST_SLOTS: usize = 1 << 10;
    /// More fours than any board has room for.
    const ANY_LENGTH: u64 = 0x1ff;

    fn new(most_bytes: usize) -> Self {
        Self { slots: vec![0; Self::FIRST_SLOTS], most_slots: most_bytes / size_of::<u64>(), stores: 0 }
    }

    fn tag(key: u64, side: usize) -> u64 {
        (key ^ mix(side as u64 + 1)) & !Self::ANY_LENGTH
    }

    /// The first of the two slots for an entry or a tag.
    fn index(&self, entry: u64) -> usize {
        (entry >> 32) as usize & (self.slots.len() - 2)
    }

    fn get(&self, key: u64, side: usize, fours: u32) -> Option<NoVcf> {
        let tag = Self::tag(key, side);
        self.slots[self.index(tag)..][..2].iter().find_map(|&entry| match entry ^ tag {
            Self::ANY_LENGTH => Some(NoVcf::Refuted),
            known => (u64::from(fours)..Self::ANY_LENGTH).contains(&known).then_some(NoVcf::TooLong),
        })
    }

    fn put(&mut self, key: u64, side: usize, fours: u32, reason: NoVcf) {
        let fours = match reason {
            NoVcf::Refuted => Self::ANY_LENGTH,
            NoVcf::TooLong => u64::from(fours).min(Self::ANY_LENGTH - 1),
            NoVcf::Skipped | NoVcf::GaveUp => return,
        };
        self.insert(Self::tag(key, side) | fours);
        self.stores += 1;
        if 2 * self.stores > self.slots.len() && 4 * self.slots.len() <= self.most_slots {
            let larger = vec![0; 4 * self.slots.len()];
            let old = std::mem::replace(&mut self.slots, larger);
            old.into_iter().filter(|&entry| entry != 0).for_each(|entry| self.insert(entry));
        }
    }

    fn insert(&mut self, entry: u64) {
        let index = self.index(entry);
        if self.slots[index] ^ entry > Self::ANY_LENGTH {
            self.slots[index + 1] = self.slots[index];
        }
        self.slots[index] = entry;
    }
}
