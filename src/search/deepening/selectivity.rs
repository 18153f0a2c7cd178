//! Which moves a wide board skips or searches less deeply. Depths are in fractions of a ply.

use std::sync::LazyLock;

use crate::search::points::Points;

pub(super) type Depth = i32;
pub(super) const PLY: Depth = 4;

/// How far above beta an estimate must be for a search of `depth` to be thought pointless.
pub(super) fn futility_margin(depth: Depth) -> Points {
    30 * depth / PLY
}

/// The number of moves worth trying at `depth`.
pub(super) fn move_limit(depth: Depth, improving: bool) -> usize {
    static LIMITS: LazyLock<[usize; 64]> = LazyLock::new(|| {
        std::array::from_fn(|depth| (3.0 + libm::pow(depth as f64 / f64::from(PLY), 1.5)) as usize)
    });
    let limit = LIMITS.get(depth as usize).copied().unwrap_or(usize::MAX);
    if improving { limit } else { limit / 2 + 1 }
}

/// How much less deeply to search a move after `tried` others.
pub(super) fn reduction(depth: Depth, tried: usize) -> Depth {
    // `libm`, so that node counts are the same on every platform.
    static LOGS: LazyLock<[i32; 128]> =
        LazyLock::new(|| std::array::from_fn(|n| (32.0 * libm::log(n.max(1) as f64)) as i32));
    let log = |n: usize| LOGS[n.min(LOGS.len() - 1)];
    log((depth / PLY) as usize) * log(tried + 1) * PLY / 1600
}
