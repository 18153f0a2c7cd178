//! How long to think.

use std::time::Duration;

use super::{Clock, Limits};

/// Times from the start of a search. `Duration::MAX` stands for no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Allowance {
    /// Past this, start nothing new.
    pub target: Duration,
    /// Past this, drop everything and move.
    pub limit: Duration,
    /// Whether time that is not used now is kept for later moves.
    pub is_share: bool,
}

impl Allowance {
    pub const UNLIMITED: Self = Self::fixed(Duration::MAX);

    pub const fn fixed(time: Duration) -> Self {
        Self { target: time, limit: time, is_share: false }
    }

    pub fn new(limits: &Limits, overhead: Duration, empty_cells: usize) -> Self {
        const BARE_GO: Duration = Duration::from_secs(1);
        if limits.infinite {
            return Self::UNLIMITED;
        }
        let is_bare =
            limits.depth.is_none() && limits.nodes.is_none() && limits.mate.is_none() && !limits.solve;
        let movetime = limits.movetime.or((is_bare && limits.clock.is_none()).then_some(BARE_GO));
        // A very short movetime is still meant to be spent on something.
        let fixed = movetime.map_or(Duration::MAX, |time| time.saturating_sub(overhead).max(time / 4));
        let shared =
            limits.clock.map_or(Self::UNLIMITED, |clock| Self::share_of(clock, overhead, empty_cells));
        Self {
            target: shared.target.min(fixed),
            limit: shared.limit.min(fixed),
            is_share: shared.target < fixed,
        }
    }

    fn share_of(clock: Clock, overhead: Duration, empty_cells: usize) -> Self {
        const LONGEST_PLAN: u32 = 16;
        // Games are decided, or solved, long before the board is full.
        let moves_left = (empty_cells as u32 / 4).clamp(2, LONGEST_PLAN);
        let moves = clock.moves_to_go.map_or(moves_left, |moves| moves.clamp(1, moves_left));
        // The increment comes only after the move, and each later move pays the overhead too.
        let usable = clock.remaining.saturating_sub(overhead);
        let reserve = overhead.saturating_sub(clock.increment).saturating_mul(moves - 1).min(usable / 2);
        let share = ((usable - reserve) / moves).saturating_add(clock.increment / 4 * 3);
        let limit = share.saturating_mul(4).min(usable / if moves == 1 { 2 } else { 3 });
        Self { target: (share / 3 * 2).min(limit), limit, is_share: true }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_overdrawn() {
        let times = [0, 1, 9, 10, 11, 100, 60_000, u64::MAX].map(Duration::from_millis);
        let overhead = Duration::from_millis(10);
        for (remaining, increment) in times.into_iter().flat_map(|time| times.map(|other| (time, other))) {
            for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                let limits =
                    Limits { clock: Some(Clock { remaining, increment, moves_to_go }), ..Limits::default() };
                let Allowance { target, limit, .. } = Allowance::new(&limits, overhead, 42);
                assert!(target <= limit && limit <= remaining.saturating_sub(overhead) / 2, "{limits:?}");
                assert_eq!(target.is_zero(), remaining <= overhead, "{limits:?}");
            }
        }
    }
}
