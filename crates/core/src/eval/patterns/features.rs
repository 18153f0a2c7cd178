//! Which weights a cell sums. Shapes and threat classes are given by their numbers, weakest first.

use super::weights::{ATTACK, DEFENCE, MOVER, PRESENT, WAITER};

pub(crate) const SHAPE_COUNT: usize = 14;
pub(crate) const CLASS_COUNT: usize = 8;
const SHAPE_PAIRS: usize = SHAPE_COUNT * (SHAPE_COUNT + 1) / 2;
pub(crate) const PATTERN_FEATURES: usize = SHAPE_PAIRS + CLASS_COUNT;

/// What one side's pattern at an empty cell is worth.
#[derive(Default)]
pub(crate) struct PatternWeights {
    /// What it adds to the evaluation: if its side is the mover, and if not.
    pub worth: [i16; 2],
    /// What it adds to the policy of its own side's move there, and of the other side's.
    pub attack: i16,
    pub defence: i16,
}

impl PatternWeights {
    /// `shapes` are sorted strongest first.
    pub fn of(shapes: [usize; 4], class: usize) -> Self {
        let weigh = |weights: &[i16; PATTERN_FEATURES]| {
            pattern_features(shapes, class).map(|index| weights[index]).sum()
        };
        Self { worth: [weigh(&MOVER), weigh(&WAITER)], attack: weigh(&ATTACK), defence: weigh(&DEFENCE) }
    }
}

/// One feature for each pair of a cell's lines, since lines that cross are worth more than apart, and one for its
/// threat class.
pub(crate) fn pattern_features(shapes: [usize; 4], class: usize) -> impl Iterator<Item = usize> {
    let pair = move |(strong, weak): (usize, usize)| shapes[strong] * (shapes[strong] + 1) / 2 + shapes[weak];
    [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().map(pair).chain([SHAPE_PAIRS + class])
}

/// The static evaluation, from the `worth` of all empty cells and the threat classes that each side has.
pub(crate) fn evaluate_patterns(worth: i32, classes_present: [bool; 2 * CLASS_COUNT]) -> i32 {
    // Cells are weighed in finer units than the evaluation, as there are hundreds.
    const CELL_UNITS: i32 = 16;
    let present =
        classes_present.into_iter().zip(PRESENT).map(|(is_there, weight)| i32::from(is_there) * weight);
    worth / CELL_UNITS + present.sum::<i32>()
}
