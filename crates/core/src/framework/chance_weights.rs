//! The weights of the winning chances, from `python -m training chances`.

pub(super) const GRAVITY: [i32; 6] = [100, 4482, 0, -688, 9805, -15783];
pub(super) const FREESTYLE: [i32; 6] = [284, 3739, 62, 1247, -5065, -20614];
pub(super) const EXACT: [i32; 6] = [553, 564, 0, 1550, -7939, -4683];
pub(super) const RENJU: [i32; 6] = [404, 2149, 0, 2158, -9586, -3778];
pub(super) const CARO: [i32; 6] = [557, 2332, 0, -161, -2873, -20114];
