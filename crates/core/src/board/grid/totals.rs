//! What a grid keeps up as its cells change.

use super::pattern::{BothShapes, PatternTable, ThreatClass};
use crate::bitboard::{Square, SquareSet};

/// Sums over the empty cells, updated incrementally. With a network only the sets, the suspects and the counts of open
/// fours and fives are kept up, and nothing else is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Totals {
    pub key: u64,
    pub change_count: usize,
    pub empty_count: u32,
    pub suspect_count: u32,
    /// By side, and then as a pattern's `worth`.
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
            let (old, new) = (patterns.get(old.of(side)), patterns.get(new.of(side)));
            for role in 0..2 {
                self.worth[side][role] += i32::from(new.worth[role]) - i32::from(old.worth[role]);
            }
            self.replace_threat(side, square, (old.class, old.suspect), (new.class, new.suspect));
        }
    }

    /// As `replace`, but leaves `worth` as it is.
    #[inline(always)]
    pub fn replace_threats(
        &mut self,
        patterns: [&PatternTable; 2],
        square: Square,
        old: BothShapes,
        new: BothShapes,
    ) {
        for (side, patterns) in patterns.into_iter().enumerate() {
            self.replace_threat(side, square, patterns.threat(old.of(side)), patterns.threat(new.of(side)));
        }
    }

    #[inline(always)]
    fn replace_threat(
        &mut self,
        side: usize,
        square: Square,
        (old, was_suspect): (ThreatClass, bool),
        (new, is_suspect): (ThreatClass, bool),
    ) {
        let classes = &mut self.classes[side];
        classes[old as usize] = classes[old as usize].wrapping_sub(1);
        classes[new as usize] = classes[new as usize].wrapping_add(1);
        self.fours[side].toggle_if(square, (old >= ThreatClass::Four) != (new >= ThreatClass::Four));
        if was_suspect != is_suspect {
            self.suspect_count = self.suspect_count + u32::from(is_suspect) - u32::from(was_suspect);
            self.suspects.toggle(square);
        }
    }
}
