//! Time management: how long to think.

use std::time::Duration;

use crate::framework::{Clock, Limits, TimeLimits};

/// The soft and hard limits of a search with these `limits`. `overhead` is kept back for the caller.
pub(crate) fn time_limits(limits: &Limits, overhead: Duration, empty_cells: usize) -> TimeLimits {
    const BARE_GO: Duration = Duration::from_secs(1);
    if limits.infinite {
        return TimeLimits::UNLIMITED;
    }
    let is_bare = limits.depth.is_none()
        && limits.nodes.is_none()
        && limits.mate.is_none()
        && limits.threats.is_none()
        && !limits.solve;
    let movetime = limits.movetime.or((is_bare && limits.clock.is_none()).then_some(BARE_GO));
    // The overhead never takes more than three quarters of a short movetime.
    let fixed = movetime.map_or(Duration::MAX, |time| time.saturating_sub(overhead).max(time / 4));
    let shared = limits.clock.map_or(TimeLimits::UNLIMITED, |clock| share_of(clock, overhead, empty_cells));
    TimeLimits { soft: shared.soft.min(fixed), hard: shared.hard.min(fixed), is_share: shared.soft < fixed }
}

fn share_of(clock: Clock, overhead: Duration, empty_cells: usize) -> TimeLimits {
    const LONGEST_PLAN: u32 = 24;
    /// A long game lives on its increment. This stays on the clock, so that a stall of the machine does not lose it.
    const CUSHION: Duration = Duration::from_millis(100);
    // Games are decided, or solved, long before the board is full.
    let moves_left = (empty_cells as u32 / 4).clamp(2, LONGEST_PLAN);
    let moves = clock.moves_to_go.map_or(moves_left, |moves| moves.clamp(1, moves_left));
    // The increment comes only after the move, and each later move pays the overhead too.
    let usable = clock.remaining.saturating_sub(overhead);
    let reserve = overhead.saturating_sub(clock.increment).saturating_mul(moves - 1).min(usable / 2);
    let share = ((usable - reserve) / moves).saturating_add(clock.increment / 4 * 3);
    let spare = usable - CUSHION.min(usable / 4 * 3);
    let hard = share.saturating_mul(6).min(spare / if moves == 1 { 2 } else { 3 });
    TimeLimits { soft: (share / 3 * 2).min(hard), hard, is_share: true }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_keeps_a_tenth_of_a_second_on_the_clock() {
        let [mut remaining, increment] = [1000, 10].map(Duration::from_millis);
        for _ in 0..200 {
            remaining -= share_of(Clock { remaining, increment, moves_to_go: None }, increment, 100).hard;
            assert!(remaining > Duration::from_millis(100));
            remaining += increment;
        }
    }

    #[test]
    fn no_clock_is_overdrawn() {
        let times = [0, 1, 9, 10, 11, 100, 60_000, u64::MAX].map(Duration::from_millis);
        let overhead = Duration::from_millis(10);
        for (remaining, increment) in times.into_iter().flat_map(|time| times.map(|other| (time, other))) {
            for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                let limits =
                    Limits { clock: Some(Clock { remaining, increment, moves_to_go }), ..Limits::default() };
                let TimeLimits { soft, hard, .. } = time_limits(&limits, overhead, 42);
                assert!(soft <= hard && hard <= remaining.saturating_sub(overhead) / 2, "{limits:?}");
                assert_eq!(soft.is_zero(), remaining <= overhead, "{limits:?}");
            }
        }
    }
}
