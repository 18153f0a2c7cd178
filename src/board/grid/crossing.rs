//! What a stone would make on its four lines together, and what that is worth.

use std::sync::LazyLock;

use super::shape::Shape;

/// The strongest thing that a move makes, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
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

impl Rank {
    pub const COUNT: usize = 8;
}

/// The four shapes of one side at one cell, a direction in each four bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shapes(u16);

impl Shapes {
    pub fn along(self, direction: usize) -> Shape {
        Shape::from_bits(self.0 >> (4 * direction))
    }

    /// With the shape along `direction` replaced by the one numbered `shape`.
    pub fn with(self, direction: usize, shape: u8) -> Self {
        Self(self.0 & !(15 << (4 * direction)) | u16::from(shape) << (4 * direction))
    }
}

/// All that the grid needs to know of a set of four shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub(super) struct Crossing {
    /// What the empty cell adds to its side's evaluation.
    pub worth: i16,
    /// How much its side wants to play there, and how much the other side does.
    pub attack: i16,
    pub defence: i16,
    pub rank: Rank,
    /// Whether Renju might forbid it to Black. No stone of White's makes a cell a suspect.
    pub suspect: bool,
}

/// Every [`Crossing`] of one side, by its shapes.
pub(super) struct Crossings(Box<[Crossing; 1 << 16]>);

impl Crossings {
    pub fn of_side(can_foul: bool) -> &'static Self {
        static FREE: LazyLock<Crossings> = LazyLock::new(|| Crossings::new(false));
        static RESTRICTED: LazyLock<Crossings> = LazyLock::new(|| Crossings::new(true));
        if can_foul { &RESTRICTED } else { &FREE }
    }

    fn new(can_foul: bool) -> Self {
        let crossing = |bits| {
            let mut shapes = [0, 1, 2, 3].map(|direction| Shapes(bits).along(direction));
            shapes.sort_unstable_by(|a, b| b.cmp(a));
            Crossing::new(shapes, can_foul)
        };
        Self((0..=u16::MAX).map(crossing).collect::<Box<[_]>>().try_into().expect("one for each u16"))
    }

    pub fn get(&self, shapes: Shapes) -> Crossing {
        self.0[usize::from(shapes.0)]
    }
}

impl Crossing {
    /// From shapes sorted strongest first.
    fn new(shapes: [Shape; 4], can_foul: bool) -> Self {
        let [best, second, ..] = shapes;
        let threes = shapes.into_iter().filter(|shape| shape.is_open_three()).count();
        let suspect = can_foul
            && best != Shape::Five
            && (second.is_four() || threes >= 2 || shapes.contains(&Shape::Foul));
        let rank = match best {
            Shape::Five => Rank::Five,
            // A suspect may be legal, so its four counts as a four, but never as a sure win.
            Shape::Four | Shape::OpenFour if suspect => Rank::FourPlus,
            _ if suspect => Rank::Quiet,
            Shape::OpenFour => Rank::OpenFour,
            Shape::Four if second == Shape::Four => Rank::OpenFour,
            Shape::Four if threes > 0 => Rank::FourThree,
            Shape::Four if second >= Shape::Two => Rank::FourPlus,
            Shape::Four => Rank::Four,
            _ if threes >= 2 => Rank::DoubleThree,
            _ if threes == 1 => Rank::OpenThree,
            _ => Rank::Quiet,
        };
        // Lines that cross are worth more than their sum, as one stone cannot stop them both.
        let [a, b, c, d] = shapes.map(strength);
        let force = if suspect { 0 } else { a + b + c + d + (a.min(40) * (b + c)) / 16 };
        Self { worth: force / 2, attack: 3 * force, defence: 2 * force, rank, suspect }
    }
}

fn strength(shape: Shape) -> i16 {
    match shape {
        Shape::Dead | Shape::Foul => 0,
        Shape::One | Shape::OpenOne => 1,
        Shape::Two => 3,
        Shape::OpenTwo => 7,
        Shape::WideTwo => 8,
        Shape::FreeTwo => 9,
        Shape::Three => 9,
        Shape::OpenThree => 22,
        Shape::FreeThree => 28,
        Shape::Four => 24,
        Shape::OpenFour => 70,
        Shape::Five => 100,
    }
}
