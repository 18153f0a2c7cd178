//! The weights of the winning chances, from `python -m training chances`.

pub(super) const GRAVITY: [i32; 6] = [100, 4481, 0, -681, 10028, -16076];
pub(super) const FREESTYLE: [i32; 6] = [451, 3574, 0, 938, -5905, -21766];
pub(super) const EXACT: [i32; 6] = [475, 436, 0, 1399, -861, -22725];
pub(super) const RENJU: [i32; 6] = [400, 1155, 247, 1487, -3567, -16525];
pub(super) const CARO: [i32; 6] = [598, 1696, 203, -305, -3320, -15559];
