//! The weights of the winning chances, from `python -m training chances`.

pub(super) const GRAVITY: [i32; 6] = [0, 4587, 0, -667, 10171, -16307];
pub(super) const FREESTYLE: [i32; 6] = [451, 3575, 0, 937, -5900, -21777];
pub(super) const EXACT: [i32; 6] = [475, 436, 0, 1399, -858, -22731];
pub(super) const RENJU: [i32; 6] = [187, 1220, 410, 1585, -1904, -21295];
pub(super) const CARO: [i32; 6] = [598, 1696, 203, -305, -3323, -15553];
