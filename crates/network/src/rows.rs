//! Which row of the network a line picks.
//!
//! An empty cell looks along a line to both sides, and each side is an *arm*. An arm ends at the edge, or at the first
//! stone of a second colour, as no five through the cell can hold what lies behind that. So the rows are few enough to
//! stay in cache.

/// A cell sees this far along each line.
pub const REACH: usize = 4;
/// The arms that can be told apart.
pub const ARMS: usize = 79;
/// A line and its reverse share a row.
pub const COUNT: usize = ARMS * (ARMS + 1) / 2;

/// An arm's cells, the nearest lowest: X's stones in the low four bits and O's in the high. A cell off the board has both.
pub type Arm = u8;

/// `arm`, with all that it hides turned into cells off the board.
pub const fn trimmed(arm: Arm) -> Arm {
    let (mut far, mut colours) = (0, 0);
    while far < REACH && colours != 0x11 {
        colours |= arm >> far & 0x11;
        far += 1;
    }
    arm | (0x11 * (0xf << far & 0xf))
}

/// The number of each arm, among the trimmed ones.
pub const ARM_NUMBERS: [u8; 256] = {
    let (mut numbers, mut count, mut arm) = ([0; 256], 0, 256);
    // Downwards, as trimming only sets bits.
    while arm > 0 {
        arm -= 1;
        let same = trimmed(arm as Arm) as usize;
        numbers[arm] = if same == arm { count } else { numbers[same] };
        count += (same == arm) as u8;
    }
    assert!(count as usize == ARMS);
    numbers
};

/// The row of a line with the arms of these numbers.
#[inline(always)]
pub fn row_of(one: u8, other: u8) -> u16 {
    let (low, high) = (u16::from(one.min(other)), u16::from(one.max(other)));
    high * (high + 1) / 2 + low
}
