//! Patterns: what a stone would make on its four lines together, and the threat class of that.

use std::sync::LazyLock;

use super::shape::Shape;
use crate::eval::{CLASS_COUNT, PatternWeights, SHAPE_COUNT};

/// The strongest thing that a move makes, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ThreatClass {
    #[default]
    Quiet,
    OpenThree,
    DoubleThree,
    /// A four that builds nothing else.
    Four,
    /// A four that builds another line too.
    FourPlus,
    FourThree,
    /// An open four, or two fours.
    OpenFour,
    Five,
}

impl ThreatClass {
    pub const COUNT: usize = 8;
}

/// The four shapes of one side at one cell, a direction in each four bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shapes(u16);

impl Shapes {
    pub fn along(self, direction: usize) -> Shape {
        Shape::from_bits(self.0 >> (4 * direction))
    }

    /// Strongest first.
    pub fn sorted(self) -> [Shape; 4] {
        let mut shapes = [0, 1, 2, 3].map(|direction| self.along(direction));
        for (left, right) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (shapes[left], shapes[right]) =
                (shapes[left].max(shapes[right]), shapes[left].min(shapes[right]));
        }
        shapes
    }
}

/// The shapes of X in the low half, and of O in the high half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BothShapes(u32);

impl BothShapes {
    pub const NONE: Self = Self(0);

    pub fn of(self, side: usize) -> Shapes {
        Shapes((self.0 >> (16 * side)) as u16)
    }

    /// With the shapes along `direction` replaced: X's is in the low four bits of `both`, and O's in the high.
    pub fn with(self, direction: usize, both: u8) -> Self {
        const FIRST: u32 = 15 << 16 | 15;
        let spread = (u32::from(both) << 12 | u32::from(both)) & FIRST;
        Self(self.0 & !(FIRST << (4 * direction)) | spread << (4 * direction))
    }
}

/// All that the grid needs to know of a set of four shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern {
    /// What the empty cell adds to the static evaluation: if its side is the mover, and if not.
    pub worth: [i16; 2],
    /// What it adds to the policy of its own side's move there, and of the other side's.
    pub attack: i16,
    pub defence: i16,
    pub class: ThreatClass,
    /// Whether Renju might forbid it to Black. No stone of White's makes a cell a suspect.
    pub suspect: bool,
}

/// Every [`Pattern`] of one side, by its shapes.
pub(super) struct PatternTable {
    patterns: Box<[Pattern; 1 << 16]>,
    /// By two shapes: their number among the pairs that threats tell apart.
    pairs: [u8; 256],
    /// By two such numbers: the class, and whether it is a suspect. A network needs no more, and these stay in cache.
    threats: [[(ThreatClass, bool); PAIRS]; PAIRS],
}

/// Room for every pair of the seven kinds of shape.
const PAIRS: usize = 32;

/// The weakest shape that makes the same threats as `shape`.
fn kind_of(shape: Shape) -> Shape {
    match shape {
        Shape::One | Shape::OpenOne => Shape::Dead,
        Shape::OpenTwo | Shape::WideTwo | Shape::FreeTwo | Shape::Three => Shape::Two,
        Shape::FreeThree => Shape::OpenThree,
        _ => shape,
    }
}

impl PatternTable {
    pub fn of_side(can_foul: bool) -> &'static Self {
        static FREE: LazyLock<PatternTable> = LazyLock::new(|| PatternTable::new(false));
        static RESTRICTED: LazyLock<PatternTable> = LazyLock::new(|| PatternTable::new(true));
        if can_foul { &RESTRICTED } else { &FREE }
    }

    fn new(can_foul: bool) -> Self {
        // The order of the four lines does not matter. The sorted order has the lowest number, so it is computed
        // first and the others copy it.
        let mut all: Vec<Pattern> = Vec::with_capacity(1 << 16);
        for bits in 0..=u16::MAX {
            let shapes = Shapes(bits).sorted();
            let first = (0..4).fold(0, |first, line| first | (shapes[line] as u16) << (4 * line));
            all.push(if first < bits { all[usize::from(first)] } else { Pattern::new(shapes, can_foul) });
        }
        let mut known: Vec<usize> = Vec::new();
        let pairs = std::array::from_fn(|byte| {
            let [one, other] = [0, 1].map(|line| kind_of(Shapes(byte as u16).along(line)) as usize);
            let pair = one.max(other) | one.min(other) << 4;
            if !known.contains(&pair) {
                known.push(pair);
            }
            known.iter().position(|&earlier| earlier == pair).expect("it is listed") as u8
        });
        known.resize(PAIRS, 0);
        let threat = |pattern: Pattern| (pattern.class, pattern.suspect);
        let threats =
            std::array::from_fn(|low| std::array::from_fn(|high| threat(all[known[low] | known[high] << 8])));
        Self { patterns: all.try_into().expect("one for each u16"), pairs, threats }
    }

    pub fn get(&self, shapes: Shapes) -> Pattern {
        self.patterns[usize::from(shapes.0)]
    }

    pub fn threat(&self, shapes: Shapes) -> (ThreatClass, bool) {
        let [low, high] = shapes.0.to_le_bytes().map(|byte| usize::from(self.pairs[usize::from(byte)]));
        self.threats[low % PAIRS][high % PAIRS]
    }
}

impl Pattern {
    /// From shapes sorted strongest first.
    fn new(shapes: [Shape; 4], can_foul: bool) -> Self {
        let [best, second, ..] = shapes;
        let threes = shapes.into_iter().filter(|shape| shape.is_open_three()).count();
        let suspect = can_foul
            && best != Shape::Five
            && (second.is_four() || threes >= 2 || shapes.contains(&Shape::Foul));
        let class = match best {
            Shape::Five => ThreatClass::Five,
            // A suspect may be legal, so its four counts as a four, but never as a sure win.
            Shape::Four | Shape::OpenFour if suspect => ThreatClass::FourPlus,
            _ if suspect => ThreatClass::Quiet,
            Shape::OpenFour => ThreatClass::OpenFour,
            Shape::Four if second == Shape::Four => ThreatClass::OpenFour,
            Shape::Four if threes > 0 => ThreatClass::FourThree,
            Shape::Four if second >= Shape::Two => ThreatClass::FourPlus,
            Shape::Four => ThreatClass::Four,
            _ if threes >= 2 => ThreatClass::DoubleThree,
            _ if threes == 1 => ThreatClass::OpenThree,
            _ => ThreatClass::Quiet,
        };
        // A suspect is seldom played, so it counts as a dead cell.
        let weights = if suspect {
            PatternWeights::default()
        } else {
            PatternWeights::of(shapes.map(|shape| shape as usize), class as usize)
        };
        let PatternWeights { worth, attack, defence } = weights;
        Self { worth, attack, defence, class, suspect }
    }
}

const _: () = assert!(Shape::ALL.len() == SHAPE_COUNT && ThreatClass::COUNT == CLASS_COUNT);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_table_of_threats_agrees_with_every_pattern() {
        for can_foul in [false, true] {
            for shapes in (0..=u16::MAX).map(Shapes) {
                let Pattern { class, suspect, .. } = Pattern::new(shapes.sorted(), can_foul);
                assert_eq!(PatternTable::of_side(can_foul).threat(shapes), (class, suspect), "{shapes:?}");
            }
        }
    }
}
