use super::ordering::FEATURES;
pub(super) static WEIGHTS: [[i32; FEATURES]; 12] =
    [[-8, 6, 14, 16, -2, 7, -7, 12, -3, -3, 3, 1, -8, 3, 0, -4, 0, 0, 0, 0, 0, 1, 0, 0]; 12];
