//! The weights of the winning chances, from `python -m training chances`.

pub(super) const GRAVITY: [i32; 6] = [100, 4482, 0, -688, 9805, -15783];
pub(super) const FREESTYLE: [i32; 6] = [500, 3449, 0, 1503, -9963, -6513];
pub(super) const EXACT: [i32; 6] = [514, 1861, 0, 1622, -5769, -15239];
pub(super) const RENJU: [i32; 6] = [503, 1817, 0, 2322, -6913, -10790];
pub(super) const CARO: [i32; 6] = [286, 3855, 0, 46, -4692, -12599];
