//! What an empty cell sees along its lines, and how a new stone changes that.

use inarow_network::rows::{ARM_NUMBERS, ARMS, Arm, REACH, trimmed};

/// The cells of a line, from [`REACH`] before a point to as far after it: a bit each, for X and for O. A cell off the
/// board has both.
pub(crate) type Stretch = [u32; 2];

/// The numbers of the arms before and after a cell.
pub(super) type Arms = [u8; 2];

struct ArmTables {
    /// By a stone's side and distance, and then by an arm's number: its number once it has that stone.
    with_stone: [[[u8; 256]; REACH]; 2],
    /// By an arm's number: a bit for each of its empty cells, the nearest lowest.
    empty: [u8; 256],
}

static TABLES: ArmTables = {
    let mut tables = ArmTables { with_stone: [[[0; 256]; REACH]; 2], empty: [0; 256] };
    let mut index = 0;
    while index < 256 * 2 * REACH {
        let (arm, bit) = (trimmed((index / (2 * REACH)) as Arm), index % (2 * REACH));
        let number = ARM_NUMBERS[arm as usize] as usize;
        assert!(number < ARMS);
        tables.with_stone[bit / REACH][bit % REACH][number] = ARM_NUMBERS[(arm | 1 << bit) as usize];
        tables.empty[number] = !(arm | arm >> REACH) & 0xf;
        index += 1;
    }
    tables
};

pub(super) fn arms_of([x, o]: Stretch) -> Arms {
    let arm = |shift: usize| (x >> shift & 0xf | (o >> shift & 0xf) << REACH) as Arm;
    [arm(0).reverse_bits().rotate_left(4), arm(REACH + 1)].map(|arm| ARM_NUMBERS[usize::from(arm)])
}

/// An empty cell that can see a point.
pub(super) struct Witness {
    pub direction: usize,
    /// Which of the point's arms it is on.
    arm: usize,
    /// The cells between the two.
    gap: usize,
}

impl Witness {
    /// The steps to it from the point.
    #[inline(always)]
    pub fn distance(&self) -> i32 {
        (self.gap as i32 + 1) * (2 * self.arm as i32 - 1)
    }

    /// Its `arms` along the line, once `side` has a stone on the point.
    #[inline(always)]
    pub fn notice(&self, side: usize, arms: &mut Arms) {
        let facing = &mut arms[self.arm ^ 1];
        *facing = TABLES.with_stone[side % 2][self.gap][usize::from(*facing)];
    }
}

/// The cells that a stone would change, on a point with these arms. They are the empty cells that it can see.
#[inline(always)]
pub(super) fn witnesses(arms: &[Arms; 4]) -> impl Iterator<Item = Witness> + use<> {
    let mut left = 0_u32;
    for (index, &arm) in arms.as_flattened().iter().enumerate() {
        left |= u32::from(TABLES.empty[usize::from(arm)]) << (REACH * index);
    }
    std::iter::from_fn(move || {
        let bit = std::num::NonZero::new(left)?.trailing_zeros() as usize;
        left &= left - 1;
        Some(Witness { direction: bit / (2 * REACH), arm: bit / REACH % 2, gap: bit % REACH })
    })
}
