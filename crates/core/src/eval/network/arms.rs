//! What an empty cell sees along its lines, and how a new stone changes that.

use inarow_network::rows::{ARM_NUMBERS, ARMS, Arm, REACH, row_of, trimmed};

use crate::bitboard::{Square, along};

/// No point has more.
pub(super) const WITNESSES: usize = 8 * REACH;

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
    /// By a [`Witness`]: its square less the point's, wrapping.
    offsets: [Square; WITNESSES],
}

static TABLES: ArmTables = {
    let mut tables =
        ArmTables { with_stone: [[[0; 256]; REACH]; 2], empty: [0; 256], offsets: [0; WITNESSES] };
    let mut index = 0;
    while index < 256 * 2 * REACH {
        let (arm, bit) = (trimmed((index / (2 * REACH)) as Arm), index % (2 * REACH));
        let number = ARM_NUMBERS[arm as usize] as usize;
        assert!(number < ARMS);
        tables.with_stone[bit / REACH][bit % REACH][number] = ARM_NUMBERS[(arm | 1 << bit) as usize];
        tables.empty[number] = !(arm | arm >> REACH) & 0xf;
        index += 1;
    }
    let mut witness = 0;
    while witness < WITNESSES {
        let (far, sign) =
            ((witness % REACH) as i32 + 1, if (witness / REACH).is_multiple_of(2) { -1 } else { 1 });
        tables.offsets[witness] = along(0, witness / (2 * REACH), sign * far);
        witness += 1;
    }
    tables
};

pub(super) fn arms_of([x, o]: Stretch) -> Arms {
    let arm = |shift: usize| (x >> shift & 0xf | (o >> shift & 0xf) << REACH) as Arm;
    [arm(0).reverse_bits().rotate_left(4), arm(REACH + 1)].map(|arm| ARM_NUMBERS[usize::from(arm)])
}

/// An empty cell that can see a point. Its number counts the cells on the point's eight arms, each from the point outwards.
#[derive(Clone, Copy)]
pub(super) struct Witness(usize);

impl Witness {
    #[inline(always)]
    pub fn direction(self) -> usize {
        self.0 / (2 * REACH) % 4
    }

    #[inline(always)]
    pub fn square(self, point: Square) -> Square {
        point.wrapping_add(TABLES.offsets[self.0 % WITNESSES])
    }

    /// Updates `now`, a copy of its `arms`, for a stone of `side` on the point. Returns its new row along the line.
    #[inline(always)]
    pub fn notice(self, side: usize, arms: &[Arms; 4], now: &mut [Arms; 4]) -> u16 {
        // Nothing is read from the copy, as that would wait for the copying.
        let (arms, away) = (arms.as_flattened(), self.0 / REACH % 8);
        let facing = TABLES.with_stone[side % 2][self.0 % REACH][usize::from(arms[away ^ 1])];
        now.as_flattened_mut()[away ^ 1] = facing;
        row_of(facing, arms[away])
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
        Some(Witness(bit))
    })
}
