//! What a grid keeps up as its cells change.

use super::pattern::{BothShapes, Pattern, PatternTable, ThreatClass};
use crate::bitboard::{Square, SquareSet};

/// Sums over the empty cells, updated incrementally. With a network, `worth` and the classes below a four are not
/// updated, and not read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Totals {
    pub key: u64,
    pub change_count: usize,
    pub empty_count: u32,
    pub suspect_count: u32,
    /// By side, and then as [`Pattern::worth`].
    pub worth: [[i32; 2]; 2],
    pub classes: [[u16; ThreatClass::COUNT]; 2],
    /// The cells that make a four or better.
    pub fours: [SquareSet; 2],
    pub suspects: SquareSet,
    /// Near a stone, and perhaps not empty.
    pub candidates: SquareSet,
}

impl Totals {
    /// Counts the cell on `square` with its `new` shapes in place of the `old`.
    #[inline(always)]
    pub fn replace(
        &mut self,
        patterns: [&PatternTable; 2],
        square: Square,
        old: BothShapes,
        new: BothShapes,
    ) {
        for (side, patterns) in patterns.into_iter().enumerate() {
            self.replace_side(side, square, patterns.get(old.of(side)), patterns.get(new.of(side)));
        }
    }

    #[inline(always)]
    fn replace_side(&mut self, side: usize, square: Square, old: Pattern, new: Pattern) {
        for role in 0..2 {
            self.worth[side][role] += i32::from(new.worth[role]) - i32::from(old.worth[role]);
        }
        if old.class != new.class {
            let classes = &mut self.classes[side];
            classes[old.class as usize] = classes[old.class as usize].wrapping_sub(1);
            classes[new.class as usize] = classes[new.class as usize].wrapping_add(1);
            if (old.class >= ThreatClass::Four) != (new.class >= ThreatClass::Four) {
                self.fours[side].toggle(square);
            }
        }
        if old.suspect != new.suspect {
            self.suspect_count = self.suspect_count + u32::from(new.suspect) - u32::from(old.suspect);
            self.suspects.toggle(square);
        }
    }
}
