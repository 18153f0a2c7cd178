//! A position reduced to what can still matter: for each line that a side could complete, its empty cells.

use std::ops::{BitAndAssign, BitOrAssign};

use crate::bitboard::{NativeBitboard, mix_wide};
use crate::game::{DIRECTIONS, Player, Position};

pub(super) const MAX_AREA: usize = u128::BITS as usize;

/// A bit a cell.
pub(super) trait Cells: NativeBitboard + BitAndAssign + BitOrAssign {
    fn is_single(self) -> bool {
        self.any() && !self.without_first().any()
    }
}

impl Cells for u64 {}
impl Cells for u128 {}

/// The gaps of one side's open lines.
#[derive(Clone, Debug)]
pub(super) struct OpenLines<W>(pub Vec<W>);

impl<W: Cells> OpenLines<W> {
    pub fn of(position: &Position, side: Player) -> Self {
        let game = position.game();
        let gaps = |(first, direction)| {
            (0..game.k() as i32).try_fold(W::EMPTY, |gaps, step| {
                let cell = game.step(first, direction, step)?;
                let with_cell = gaps | W::bit(game.index(cell) as u32);
                position.stone(cell).map_or(Some(with_cell), |owner| (owner == side).then_some(gaps))
            })
        };
        // Each row, column and diagonal in turn, from end to end.
        let starts = DIRECTIONS.into_iter().flat_map(|direction| {
            let edge = game.cells().filter(move |&cell| game.step(cell, direction, -1).is_none());
            edge.flat_map(move |first| {
                (0..).map_while(move |far| Some((game.step(first, direction, far)?, direction)))
            })
        });
        Self(starts.filter_map(gaps).collect())
    }

    /// After their owner has played `cell`, and has `moves` more.
    pub fn filled(&self, cell: W, moves: u32) -> Self {
        Self(self.0.iter().map(|&gaps| gaps & !cell).collect()).within(moves)
    }

    /// After the other side has played `cell`.
    pub fn blocked(&self, cell: W) -> Self {
        let mut lines = self.clone();
        lines.keep(|gaps| !(gaps & cell).any());
        lines
    }

    /// Those that `moves` can complete.
    pub fn within(mut self, moves: u32) -> Self {
        self.keep(|gaps| gaps.count() <= moves);
        self
    }

    /// As `retain`, without its unpredictable branches.
    fn keep(&mut self, is_kept: impl Fn(W) -> bool) {
        let mut kept = 0;
        for index in 0..self.0.len() {
            let gaps = self.0[index];
            self.0[kept] = gaps;
            kept += usize::from(is_kept(gaps));
        }
        self.0.truncate(kept);
    }

    pub fn cells(&self) -> W {
        union(self.0.iter().copied())
    }

    /// The cells that lie in two lines or more.
    pub fn shared_cells(&self) -> W {
        overlap(self.0.iter().copied())
    }

    /// The cells that complete a line.
    pub fn threats(&self) -> W {
        union(self.0.iter().copied().filter(|gaps| !gaps.without_first().any()))
    }

    /// The lines that lack two stones: either makes a threat on the other.
    pub fn pairs(&self) -> impl Iterator<Item = W> {
        self.0.iter().copied().filter(|gaps| gaps.without_first().is_single())
    }

    /// Each move that makes two threats or more, with those threats.
    pub fn forks(&self) -> impl Iterator<Item = (W, W)> {
        let threats_after = |cell: W| union(self.pairs().filter(|&gaps| (gaps & cell).any())) ^ cell;
        let moves = overlap(self.pairs()).indices().map(W::bit).map(move |cell| (cell, threats_after(cell)));
        moves.filter(|(_, threats)| threats.without_first().any())
    }

    /// The sum of 2^-gaps, in units of 1 / [`WHOLE`]. Erdős and Selfridge showed that a blocker to move stops
    /// every line if it is under 1; so does one who has just moved, if it is under a half.
    pub fn potential(&self) -> u64 {
        self.0.iter().map(|&gaps| weight(gaps)).sum()
    }

    /// Drops the lines that a blocker stops by pairing two cells that lie in the very same lines. That costs
    /// him no move, so the result is unchanged as long as he has no lines of his own.
    pub fn drop_paired(&mut self) {
        loop {
            // Most such cells lie in one line only, which is far cheaper to see.
            let (shared, count) = (self.shared_cells(), self.0.len());
            self.keep(|gaps| !(gaps & !shared).without_first().any());
            if self.0.len() == count {
                let companions = Companions::new([self]);
                let paired = union(shared.indices().map(|cell| companions.twins(cell)));
                if !paired.any() {
                    return;
                }
                self.keep(|gaps| !(gaps & paired).any());
            }
        }
    }

    /// A hash that ignores their order, and all stones that no longer matter.
    pub fn key(&self, salt: u64) -> u64 {
        let in_both_words = u128::from(salt) << 64 | u128::from(salt);
        self.0.iter().map(|gaps| mix_wide(gaps.to_u128() ^ in_both_words)).fold(salt, u64::wrapping_add)
    }
}

pub(super) const WHOLE: u64 = 1 << 32;

fn weight(gaps: impl Cells) -> u64 {
    WHOLE >> gaps.count()
}

pub(super) fn union<W: Cells>(sets: impl Iterator<Item = W>) -> W {
    sets.fold(W::EMPTY, |all, set| all | set)
}

/// The cells in two or more of `sets`.
fn overlap<W: Cells>(sets: impl Iterator<Item = W>) -> W {
    sets.fold((W::EMPTY, W::EMPTY), |(once, twice), set| (once | set, twice | once & set)).1
}

/// For each cell, those that lie in every line through it.
struct Companions<W>([W; MAX_AREA]);

impl<W: Cells> Companions<W> {
    fn new<const N: usize>(sides: [&OpenLines<W>; N]) -> Self {
        let mut companions = [!W::EMPTY; MAX_AREA];
        for &gaps in sides.into_iter().flat_map(|lines| &lines.0) {
            gaps.indices().for_each(|cell| companions[cell as usize % MAX_AREA] &= gaps);
        }
        Self(companions)
    }

    fn others(&self, cell: u32) -> W {
        self.0[cell as usize % MAX_AREA] & !W::bit(cell)
    }

    /// The other cells that lie in exactly the lines of `cell`.
    fn twins(&self, cell: u32) -> W {
        let is_mutual = |other: &u32| (self.others(*other) & W::bit(cell)).any();
        union(self.others(cell).indices().filter(is_mutual).map(W::bit))
    }
}

/// What some lines say about each cell.
pub(super) struct Survey<W> {
    pub cells: W,
    companions: Companions<W>,
    potentials: [u64; MAX_AREA],
}

impl<W: Cells> Survey<W> {
    /// Each side's lines count as often as `factors` says.
    pub fn new(sides: [&OpenLines<W>; 2], factors: [u64; 2]) -> Self {
        let mut potentials = [0; MAX_AREA];
        for (lines, factor) in sides.into_iter().zip(factors) {
            for &gaps in &lines.0 {
                let weight = factor * weight(gaps);
                gaps.indices().for_each(|cell| potentials[cell as usize % MAX_AREA] += weight);
            }
        }
        Self { cells: sides[0].cells() | sides[1].cells(), companions: Companions::new(sides), potentials }
    }

    pub fn potential(&self, cell: u32) -> u64 {
        self.potentials[cell as usize]
    }

    /// Whether another cell is at least as good for either side, as it lies in every line that this one does.
    /// Of twins, the first stands for all.
    pub fn is_dominated(&self, cell: u32) -> bool {
        let later_twins = self.companions.twins(cell).down(cell).up(cell);
        (self.companions.others(cell) & !later_twins).any()
    }
}
