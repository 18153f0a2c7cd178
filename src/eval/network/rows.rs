//! Which row of the network each nine cells of a line pick.

use std::sync::LazyLock;

/// A cell sees this far along each line.
pub(crate) const REACH: usize = 4;
pub(super) const LENGTH: usize = 2 * REACH + 1;
/// A line and its reverse share a row. Row 0 is all zeros, and is for the cells off the board.
pub(super) const COUNT: usize = 22_144;

const ALL: u32 = (1 << LENGTH) - 1;

/// Cells of a line, a bit each, for X and for O. A cell off the board has both.
pub(crate) type Stretch = [u32; 2];

/// By [`code`]. Rows are numbered in the order of their lower code.
pub(super) static NUMBERS: LazyLock<Box<[u16; 1 << (2 * LENGTH)]>> = LazyLock::new(|| {
    let (mut numbers, mut count) = (vec![0; 1 << (2 * LENGTH)], 1);
    let reversed = |cells: u32| cells.reverse_bits() >> (32 - LENGTH);
    for stretch @ [x, o] in (0..=ALL).flat_map(|o| (0..=ALL).map(move |x| [x, o])) {
        let inside = !(x & o) & ALL;
        let is_one_run = inside & (inside + (inside & inside.wrapping_neg())) == 0;
        if inside >> REACH & 1 == 1 && is_one_run && numbers[code(stretch)] == 0 {
            (numbers[code(stretch)], numbers[code(stretch.map(reversed))]) = (count, count);
            count += 1;
        }
    }
    assert_eq!(usize::from(count), COUNT);
    numbers.try_into().expect("one for each code")
});

/// The first nine cells as one number.
#[inline(always)]
pub(super) fn code([x, o]: Stretch) -> usize {
    (x & ALL | (o & ALL) << LENGTH) as usize
}

/// The row of the middle of a stretch that reaches twice [`REACH`] either way.
pub(crate) fn row_of(stretch: Stretch) -> u16 {
    NUMBERS[code(stretch.map(|cells| cells >> REACH))]
}
