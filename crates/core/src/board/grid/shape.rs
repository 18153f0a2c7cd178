//! What a stone would make along one line. The names are Gomoku's, whatever k is: a *five* wins, a *four*
//! lacks one stone, a *three* two, and so on.

use crate::game::WinCondition;

/// From worthless to winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// No winning line fits.
    Dead,
    /// Black's overline, or two fours on the one line, in Renju.
    Foul,
    /// Four or more stones short, with one line to hope for.
    One,
    OpenOne,
    Two,
    /// One or two moves make an open three.
    OpenTwo,
    /// Three moves do.
    WideTwo,
    /// Four or more do.
    FreeTwo,
    Three,
    /// One move makes an open four.
    OpenThree,
    /// Two or more do.
    FreeThree,
    Four,
    /// Two cells would make five, and no one stone stops both.
    OpenFour,
    Five,
}

impl Shape {
    pub const ALL: [Self; 14] = {
        use Shape::*;
        [
            Dead, Foul, One, OpenOne, Two, OpenTwo, WideTwo, FreeTwo, Three, OpenThree, FreeThree, Four,
            OpenFour, Five,
        ]
    };

    /// The shape whose number is in the low four bits.
    pub fn from_bits(bits: u16) -> Self {
        Self::ALL[usize::from(bits & 15).min(Self::ALL.len() - 1)]
    }

    /// The shape as far as it can force a reply, or make a point forbidden to a side that `can_foul`. Any other is dead.
    pub fn forcing(self, can_foul: bool) -> Self {
        match self {
            Self::OpenThree | Self::FreeThree if can_foul => Self::OpenThree,
            Self::Foul | Self::Four | Self::OpenFour | Self::Five => self,
            _ => Self::Dead,
        }
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::FreeThree)
    }

    pub fn is_four(self) -> bool {
        matches!(self, Self::Four | Self::OpenFour)
    }
}

/// A line as one side sees it, a bit a cell, with the cell to be judged at [`CENTRE`].
#[derive(Clone, Copy, Debug)]
pub(super) struct LineView {
    pub own: u64,
    pub enemy: u64,
    pub wall: u64,
}

pub(super) const CENTRE: u32 = 32;

impl WinCondition {
    /// The shape that a stone on the centre makes.
    pub(super) fn shape(self, view: LineView) -> Shape {
        let view = view.with(1 << CENTRE);
        if self.can_foul && view.run_length() > self.k {
            return Shape::Foul;
        }
        let Some((missing, gaps)) = self.nearest_lines(view) else { return Shape::Dead };
        let moves_making =
            |wanted: fn(Shape) -> bool| bits(gaps).filter(|&gap| wanted(self.shape(view.with(gap)))).count();
        match missing {
            0 => Shape::Five,
            1 if gaps.is_power_of_two() || self.double_blocks(view, gaps) != 0 => Shape::Four,
            1 if self.can_foul && view.run_length() < self.k - 1 => Shape::Foul,
            1 => Shape::OpenFour,
            2 => match moves_making(|shape| shape == Shape::OpenFour) {
                0 => Shape::Three,
                1 => Shape::OpenThree,
                _ => Shape::FreeThree,
            },
            3 => match moves_making(Shape::is_open_three) {
                0 => Shape::Two,
                1 | 2 => Shape::OpenTwo,
                3 => Shape::WideTwo,
                _ => Shape::FreeTwo,
            },
            _ if gaps.count_ones() > missing => Shape::OpenOne,
            _ => Shape::One,
        }
    }

    /// Once the centre is played: the empty cells of the winning lines through it that lack the fewest stones. Of a
    /// plain four's, only those that stop it.
    pub(super) fn gaps(self, view: LineView) -> u64 {
        let view = view.with(1 << CENTRE);
        let Some((missing, gaps)) = self.nearest_lines(view) else { return 0 };
        let blocks = if missing == 1 { self.double_blocks(view, gaps) } else { 0 };
        if blocks == 0 { gaps } else { blocks }
    }

    /// In caro, a stone on one of the `five_points` may shut in the line of another. These do so for all.
    fn double_blocks(self, view: LineView, five_points: u64) -> u64 {
        let stops_all = |&stone: &u64| {
            self.nearest_lines(LineView { enemy: view.enemy | stone, ..view })
                .is_none_or(|(missing, _)| missing > 1)
        };
        if self.can_be_shut_in { bits(five_points).filter(stops_all).sum() } else { 0 }
    }

    /// All the cells whose [`Shape::forcing`] a stone on the centre may change, and a few more. It is ours if `is_own`.
    pub(super) fn disturbed(self, view: LineView, is_own: bool) -> u64 {
        // An overline or a second shut end spoils a line from just outside it.
        let outside = u32::from(if is_own { !self.overline_wins } else { self.can_be_shut_in });
        let (own, most_missing) = (view.own | u64::from(is_own) << CENTRE, 2 + u32::from(self.can_foul));
        let lines =
            (CENTRE + 1 - self.k - outside..=CENTRE + outside).map(|start| ((1 << self.k) - 1) << start);
        let gaps = lines.filter(|line| line & (view.enemy | view.wall) == 0).map(|line: u64| line & !own);
        gaps.filter(|gaps| gaps.count_ones() <= most_missing).fold(0, |all, gaps| all | gaps) & !(1 << CENTRE)
    }

    /// The fewest stones that a winning line through the centre lacks, and the gaps of all such lines.
    fn nearest_lines(self, view: LineView) -> Option<(u32, u64)> {
        let mut nearest: Option<(u32, u64)> = None;
        for start in CENTRE + 1 - self.k..=CENTRE {
            let line = ((1 << self.k) - 1) << start;
            let ends = 1 << (start - 1) | 1 << (start + self.k);
            let spoilt = line & (view.enemy | view.wall) != 0
                || !self.overline_wins && view.own & ends != 0
                || self.can_be_shut_in && view.enemy & ends == ends;
            let gaps = line & !view.own;
            nearest = match nearest {
                _ if spoilt => nearest,
                Some((missing, known)) if missing == gaps.count_ones() => Some((missing, known | gaps)),
                Some((missing, _)) if missing < gaps.count_ones() => nearest,
                _ => Some((gaps.count_ones(), gaps)),
            };
        }
        nearest
    }
}

impl LineView {
    fn with(self, stone: u64) -> Self {
        Self { own: self.own | stone, ..self }
    }

    /// The steps from the centre to the first cell on either side that is not ours.
    pub fn run_ends(self) -> [i32; 2] {
        [
            -1 - (self.own << (64 - CENTRE)).leading_ones() as i32,
            1 + (self.own >> (CENTRE + 1)).trailing_ones() as i32,
        ]
    }

    fn run_length(self) -> u32 {
        let [before, after] = self.run_ends();
        (after - before - 1) as u32
    }
}

/// Each bit of `set` alone.
pub(super) fn bits(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
