//! A position reduced to what can still matter: for each line that a side could complete, its empty cells.

use crate::board::{Word, mix};

/// A bit a cell.
pub(super) type Cells = u128;
pub(super) const MAX_CELLS: usize = Cells::BITS as usize;

/// The gaps of one side's open lines.
#[derive(Clone, Debug, Default)]
pub(super) struct OpenLines(pub Vec<Cells>);

impl OpenLines {
    /// After their owner has played `cell`, and has `moves` more.
    pub fn filled(&self, cell: Cells, moves: u32) -> Self {
        self.changed(|gaps| Some(gaps & !cell).filter(|gaps| gaps.count() <= moves))
    }

    /// After the other side has played `cell`.
    pub fn blocked(&self, cell: Cells, moves: u32) -> Self {
        self.changed(|gaps| (gaps & cell == 0 && gaps.count() <= moves).then_some(gaps))
    }

    fn changed(&self, change: impl Fn(Cells) -> Option<Cells>) -> Self {
        let mut lines = Vec::with_capacity(self.0.len());
        lines.extend(self.0.iter().copied().filter_map(change));
        Self(lines)
    }

    pub fn cells(&self) -> Cells {
        self.0.iter().fold(0, |cells, gaps| cells | gaps)
    }

    /// The cells that complete a line.
    pub fn threats(&self) -> Cells {
        self.0.iter().filter(|gaps| gaps.is_power_of_two()).fold(0, |cells, gaps| cells | gaps)
    }

    /// The lines that lack two stones: either makes a threat on the other.
    pub fn pairs(&self) -> impl Iterator<Item = Cells> {
        self.0.iter().copied().filter(|gaps| gaps.without_first().is_power_of_two())
    }

    /// Each move that makes two threats or more, with those threats.
    pub fn forks(&self) -> impl Iterator<Item = (Cells, Cells)> {
        let (_, in_two) = self.pairs().fold((0, 0), |(once, twice), gaps| (once | gaps, twice | once & gaps));
        let threats_after =
            |cell: Cells| self.pairs().filter(|gaps| gaps & cell != 0).fold(0, |all, gaps| all | gaps) ^ cell;
        let moves = in_two.indices().map(Cells::bit).map(move |cell| (cell, threats_after(cell)));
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
            let survey = Survey::new([self]);
            let paired = survey
                .cells
                .indices()
                .filter(|&cell| survey.twins(cell).any())
                .fold(0, |all, cell| all | 1 << cell);
            if paired == 0 {
                return;
            }
            self.0.retain(|gaps| gaps & paired == 0);
        }
    }

    /// A hash that ignores their order, and all stones that no longer matter.
    pub fn key(&self, salt: u64) -> u64 {
        let hash = |gaps: &Cells| mix(*gaps as u64 ^ salt ^ mix((gaps >> 64) as u64 ^ salt));
        self.0.iter().map(hash).fold(salt, u64::wrapping_add)
    }
}

pub(super) const WHOLE: u64 = 1 << 32;

fn weight(gaps: Cells) -> u64 {
    WHOLE >> gaps.count()
}

/// What some lines say about each cell.
pub(super) struct Survey {
    pub cells: Cells,
    /// The cells that lie in every line through each cell.
    companions: [Cells; MAX_CELLS],
    pub potentials: [u64; MAX_CELLS],
}

impl Survey {
    pub fn new<const N: usize>(sides: [&OpenLines; N]) -> Self {
        let mut survey = Self { cells: 0, companions: [Cells::MAX; MAX_CELLS], potentials: [0; MAX_CELLS] };
        for &gaps in sides.into_iter().flat_map(|lines| &lines.0) {
            let weight = weight(gaps);
            survey.cells |= gaps;
            for cell in gaps.indices().map(|cell| cell as usize % MAX_CELLS) {
                survey.companions[cell] &= gaps;
                survey.potentials[cell] += weight;
            }
        }
        survey
    }

    /// The other cells that lie in exactly the lines of `cell`.
    fn twins(&self, cell: u32) -> Cells {
        let others = (self.companions[cell as usize] ^ 1 << cell).indices();
        others
            .filter(|&other| self.companions[other as usize] >> cell & 1 == 1)
            .fold(0, |twins, other| twins | 1 << other)
    }

    /// Whether another cell is at least as good for either side, as it lies in every line that this one does.
    /// Of twins, the first stands for all.
    pub fn is_dominated(&self, cell: u32) -> bool {
        let later_twins = self.twins(cell) >> cell << cell;
        self.companions[cell as usize] & !later_twins != 1 << cell
    }
}
