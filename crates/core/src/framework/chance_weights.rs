//! The weights of the winning chances, from `python -m training chances`.

pub(super) const GRAVITY: [i32; 6] = [100, 4482, 0, -688, 9805, -15783];
pub(super) const FREESTYLE: [i32; 6] = [417, 2366, 0, 1422, -5252, -17318];
pub(super) const EXACT: [i32; 6] = [606, 1687, 0, 1635, -9290, -8320];
pub(super) const RENJU: [i32; 6] = [499, 931, 26, 1926, -6641, -9610];
pub(super) const CARO: [i32; 6] = [515, 2948, 0, 127, -4853, -14313];
