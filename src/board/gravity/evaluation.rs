//! The estimate of a gravity position: threats by the row they are on, and lines still open.

use super::{GravityBoard, Word};

/// A threat on a row that we get when the columns fill up one move each.
const THREAT_ON_OUR_ROW: i32 = 90;
const THREAT_ON_THEIR_ROW: i32 = 35;
/// Blocking the lower of two threats opens the upper.
const STACKED_THREATS: i32 = 250;
/// A line with two or more of our stones and none of theirs.
const OPEN_LINE: i32 = 6;
const TURN: i32 = 8;
const LIMIT: i32 = 10_000;

impl<W: Word> GravityBoard<W> {
    pub(super) fn estimate(&self) -> i32 {
        let (layout, now) = (&self.layout, &self.now);
        // Whoever plays the last stone gets the top row.
        let mover_rows = if now.empty_count % 2 == 1 { layout.upper_rows } else { !layout.upper_rows };
        let opponent = now.occupied ^ now.mover;
        let ours = threat_worth(now.threats, now.enemy_threats, mover_rows)
            + OPEN_LINE * self.open_lines(now.mover, opponent);
        let theirs = threat_worth(now.enemy_threats, now.threats, !mover_rows)
            + OPEN_LINE * self.open_lines(opponent, now.mover);
        (ours - theirs + now.centrality + TURN).clamp(-LIMIT, LIMIT)
    }

    /// Columns are left out: a stack is stopped by one stone on top, so it is worth next to nothing.
    fn open_lines(&self, stones: W, blockers: W) -> i32 {
        let free = self.layout.cells & !blockers;
        let along = |step: u32| {
            let (mut open, mut one, mut two) = (free, stones, W::EMPTY);
            for offset in (1..self.layout.game.k() as u32).map(|n| n * step) {
                open = open & free.down(offset);
                two = two | one & stones.down(offset);
                one = one | stones.down(offset);
            }
            (open & two).count() as i32
        };
        self.layout.directions().into_iter().skip(1).map(along).sum()
    }
}

fn threat_worth<W: Word>(threats: W, enemy_threats: W, our_rows: W) -> i32 {
    // The game ends before a cell right above an enemy threat is reached.
    let live = threats & !enemy_threats.up(1);
    if !live.any() {
        return 0;
    }
    THREAT_ON_OUR_ROW * (live & our_rows).count() as i32
        + THREAT_ON_THEIR_ROW * (live & !our_rows).count() as i32
        + STACKED_THREATS * i32::from((live & threats.down(1)).any())
}
