//! Victory by continuous fours: a depth-first search in which the defender only blocks.
//!
//! A table of refuted positions keeps the orders of the same fours from multiplying, so no limit of depth is needed.

use crate::bitboard::{Square, mix, stone_key};
use crate::board::FourBoard;
use crate::framework::{NodeCounter, Stopped};

/// The attacker's moves of a VCF. After the last the defender cannot stop a five.
pub(crate) type Fours = Vec<Square>;

/// The plies of a VCF up to its five.
pub(super) fn plies_of(fours: &[Square]) -> u32 {
    2 * fours.len() as u32 + 1
}

/// What a search came to. Of the failures, a later one establishes less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum VcfResult {
    Refuted,
    /// There is none with so few fours.
    TooLong,
    GaveUp,
    Won,
}

pub(super) struct VcfSearch {
    refuted: RefutedTable,
    /// The fours still to try at every depth: the priority in the high half, and the square in the low.
    untried: Vec<u32>,
    /// The winning fours, last first.
    line: Fours,
    nodes_left: u64,
}

impl VcfSearch {
    pub fn new(most_bytes: usize) -> Self {
        Self { refuted: RefutedTable::new(most_bytes), untried: Vec::new(), line: Vec::new(), nodes_left: 0 }
    }

    /// A VCF of at most `plies` for `side`, who is to move. It gives up after `nodes`.
    pub fn find(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        plies: u32,
        nodes: u64,
        counter: &mut NodeCounter,
    ) -> Result<Option<Fours>, Stopped> {
        if plies > 0 && !board.five_points(side).is_empty() {
            return Ok(Some(Vec::new()));
        }
        if plies < 3 {
            return Ok(None);
        }
        self.nodes_left = nodes;
        self.untried.clear();
        let result = board.trying(|board| self.attack(board, side, (plies - 1) / 2, counter))?;
        Ok((result == VcfResult::Won).then(|| self.line.drain(..).rev().collect()))
    }

    /// As `find`, and then shorter ones for as long as each takes at most `patience` nodes.
    pub fn find_short(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        plies: u32,
        [nodes, patience]: [u64; 2],
        counter: &mut NodeCounter,
    ) -> Result<Option<Fours>, Stopped> {
        let Some(mut best) = self.find(board, side, plies, nodes, counter)? else { return Ok(None) };
        while best.len() > 1
            && let Some(shorter) = self.find(board, side, plies_of(&best) - 2, patience, counter)?
        {
            best = shorter;
        }
        Ok(Some(best))
    }

    /// `side` has no five point, and may make `fours_left` more fours.
    fn attack(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        fours_left: u32,
        counter: &mut NodeCounter,
    ) -> Result<VcfResult, Stopped> {
        if let Some(known) = self.refuted.get(board.key(), side, fours_left) {
            return Ok(known);
        }
        let first = self.untried.len();
        self.list_fours(board, side);
        if self.untried.len() == first {
            return Ok(VcfResult::Refuted);
        }
        let mut result = VcfResult::Refuted;
        while self.untried.len() > first && result < VcfResult::GaveUp {
            let rated = self.untried.pop().expect("one is left");
            let four = rated as Square;
            // A single four wins at once only if its block is forbidden.
            if fours_left == 1 && rated >> 16 < FourBoard::DOUBLE_FOUR && !board.can_foul(side ^ 1) {
                result = VcfResult::TooLong;
            } else if self.nodes_left == 0 {
                result = VcfResult::GaveUp;
            } else if !board.is_forbidden(side, four) {
                self.nodes_left -= 1;
                counter.tick()?;
                board.play(side, four);
                result = result.max(self.defend(board, side, fours_left - 1, counter)?);
                board.undo();
                if result == VcfResult::Won {
                    self.line.push(four);
                }
            }
        }
        self.untried.truncate(first);
        self.refuted.put(board.key(), side, fours_left, result);
        Ok(result)
    }

    /// `side` has just made a four, and the defender has no five point.
    fn defend(
        &mut self,
        board: &mut FourBoard,
        side: usize,
        fours_left: u32,
        counter: &mut NodeCounter,
    ) -> Result<VcfResult, Stopped> {
        match board.five_points(side)[..] {
            [block] if !board.is_forbidden(side ^ 1, block) => {
                if fours_left == 0 {
                    return Ok(VcfResult::TooLong);
                }
                let key = board.key() ^ stone_key(side ^ 1, block);
                if let Some(known) = self.refuted.get(key, side, fours_left) {
                    return Ok(known);
                }
                board.play(side ^ 1, block);
                let result = self.attack(board, side, fours_left, counter)?;
                board.undo();
                Ok(result)
            }
            _ => Ok(VcfResult::Won),
        }
    }

    /// Adds the fours to `untried`, the most promising last. Against a four of the defender's, only its block will do.
    fn list_fours(&mut self, board: &FourBoard, side: usize) {
        let (first, untried) = (self.untried.len(), &mut self.untried);
        let mut add = |square: Square| {
            let rated = board.promise(side, square) << 16 | u32::from(square);
            if rated >> 16 < FourBoard::DOUBLE_FOUR || !untried[first..].contains(&rated) {
                untried.push(rated);
            }
        };
        match board.five_points(side ^ 1)[..] {
            [] => board.for_each_four_point(side, add),
            [block] if board.makes_four(side, block) => add(block),
            _ => {}
        }
        self.untried[first..].sort_unstable();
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

    fn get(&self, key: u64, side: usize, fours: u32) -> Option<VcfResult> {
        let tag = Self::tag(key, side);
        self.slots[self.index(tag)..][..2].iter().find_map(|&entry| match entry ^ tag {
            Self::ANY_LENGTH => Some(VcfResult::Refuted),
            known => (u64::from(fours)..Self::ANY_LENGTH).contains(&known).then_some(VcfResult::TooLong),
        })
    }

    fn put(&mut self, key: u64, side: usize, fours: u32, result: VcfResult) {
        let fours = match result {
            VcfResult::Refuted => Self::ANY_LENGTH,
            VcfResult::TooLong => u64::from(fours).min(Self::ANY_LENGTH - 1),
            VcfResult::GaveUp | VcfResult::Won => return,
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
