//! The features of a position with gravity and of its moves, and their weighted sums.

use std::cell::OnceCell;

use super::weights::{EVAL, POLICY};
use crate::bitboard::{Bitboard, GravityState, Layout, Square};
use crate::eval::units::EVAL_LIMIT;

const SIDE_FEATURES: usize = 18;
pub(super) const POSITION_FEATURES: usize = 2 * SIDE_FEATURES + 2;
pub(super) const MOVE_FEATURES: usize = 14;
/// The weights are in finer units than their sums.
const WEIGHT_UNITS: i32 = 16;

/// One side's lines that the other has not blocked. Columns are left out: a stack is stopped by one stone on
/// top, so it is worth next to nothing.
#[derive(Clone)]
pub(crate) struct Prospects<W> {
    /// The lines that lack two stones, and those that lack three: in rows, and in diagonals.
    counts: [[i32; 2]; 2],
    /// The cells that make a threat, and those that make two.
    builders: W,
    forks: W,
}

/// A position as the evaluation sees it.
pub(crate) struct GravityEval<'a, W> {
    pub layout: &'a Layout<W>,
    /// The number of lines through each square.
    pub line_counts: &'a [i16],
    pub now: &'a GravityState<W>,
    /// The mover's and the opponent's, worked out when first needed.
    pub prospects: &'a OnceCell<[Prospects<W>; 2]>,
}

impl<W: Bitboard> GravityEval<'_, W> {
    fn playable(&self) -> W {
        self.layout.playable(self.now.occupied)
    }

    pub fn evaluate(&self) -> i32 {
        weighed(&self.position_features(), &EVAL[self.kind()]).clamp(-EVAL_LIMIT, EVAL_LIMIT)
    }

    pub fn policy(&self, square: Square) -> i16 {
        weighed(&self.move_features(square), &POLICY[self.kind()]) as i16
    }

    /// Which of the eight sets of weights applies: by the length of a line, and by the two parities that decide
    /// who is in zugzwang.
    pub fn kind(&self) -> usize {
        let game = self.layout.game;
        4 * usize::from(game.k() > 4) + 2 * (game.height() % 2) + self.now.empty_count as usize % 2
    }

    /// The rows that the mover gets if the columns fill up one move each. Who plays the last stone gets the top.
    fn mover_rows(&self) -> W {
        if self.now.empty_count % 2 == 1 { self.layout.upper_rows } else { !self.layout.upper_rows }
    }

    /// The mover's, and the opponent's.
    pub fn prospects(&self) -> &[Prospects<W>; 2] {
        self.prospects.get_or_init(|| self.survey())
    }

    fn survey(&self) -> [Prospects<W>; 2] {
        let (mover, opponent) = (self.now.mover, self.now.occupied ^ self.now.mover);
        // The common lengths get loops that the compiler can unroll.
        match self.layout.game.k() as u32 {
            4 => [self.prospects_of(mover, 4), self.prospects_of(opponent, 4)],
            5 => [self.prospects_of(mover, 5), self.prospects_of(opponent, 5)],
            k => [self.prospects_of(mover, k), self.prospects_of(opponent, k)],
        }
    }

    #[inline(always)]
    fn prospects_of(&self, stones: W, k: u32) -> Prospects<W> {
        let empty = self.layout.cells & !self.now.occupied;
        let mut found = Prospects { counts: [[0; 2]; 2], builders: W::EMPTY, forks: W::EMPTY };
        for (direction, step) in self.layout.directions().into_iter().skip(1).enumerate() {
            // By a line's first cell: whether it is open, and whether it has at least 1, 2, 3 or 4 gaps.
            let (mut open, mut gaps) = (empty | stones, [empty, W::EMPTY, W::EMPTY, W::EMPTY]);
            let (mut gap, mut usable) = (empty, open);
            for _ in 1..k {
                (gap, usable) = (gap.step_down(step), usable.step_down(step));
                open = open & usable;
                gaps = [
                    gaps[0] | gap,
                    gaps[1] | gaps[0] & gap,
                    gaps[2] | gaps[1] & gap,
                    gaps[3] | gaps[2] & gap,
                ];
            }
            let (lacks_two, lacks_three) = (open & gaps[1] & !gaps[2], open & gaps[2] & !gaps[3]);
            found.counts[0][direction.min(1)] += lacks_two.count() as i32;
            found.counts[1][direction.min(1)] += lacks_three.count() as i32;
            let mut line_cells = lacks_two;
            for _ in 0..k {
                let cells = line_cells & empty;
                line_cells = line_cells.step_up(step);
                (found.builders, found.forks) =
                    (found.builders | cells, found.forks | found.builders & cells);
            }
        }
        found
    }

    #[inline(always)]
    pub fn position_features(&self) -> [i32; POSITION_FEATURES] {
        let (now, playable, rows) = (&self.now, self.playable(), self.mover_rows());
        let lowest = self.layout.lowest(now.threats | now.enemy_threats);
        let side =
            |prospects: &Prospects<W>, threats: W, enemy_threats: W, rows: W| -> [i32; SIDE_FEATURES] {
                // The game ends before a cell right above an enemy threat is reached.
                let reachable = !enemy_threats.up(1);
                let (live, first) = (threats & reachable, threats & lowest);
                let (builders, forks) = (prospects.builders & reachable, prospects.forks & reachable);
                let (count, any) = (|cells: W| cells.count() as i32, |cells: W| i32::from(cells.any()));
                let several = |cells: W| i32::from(cells.without_first().any());
                [
                    count(live & rows),
                    count(live & !rows),
                    any(first & rows),
                    any(first & !rows),
                    several(first & rows),
                    several(first & !rows),
                    // Blocking the lower of two threats opens the upper.
                    any(live & threats.down(1)),
                    any(live & playable.up(1)),
                    prospects.counts[0][0],
                    prospects.counts[0][1],
                    prospects.counts[1][0],
                    prospects.counts[1][1],
                    count(builders & rows),
                    count(builders & !rows),
                    count(forks),
                    any(builders & playable),
                    any(forks & playable),
                    any(builders & (live.up(1) | live.down(1))),
                ]
            };
        let [ours, theirs] = self.prospects();
        let mut features = [1; POSITION_FEATURES];
        features[..SIDE_FEATURES].copy_from_slice(&side(ours, now.threats, now.enemy_threats, rows));
        features[SIDE_FEATURES..][..SIDE_FEATURES].copy_from_slice(&side(
            theirs,
            now.enemy_threats,
            now.threats,
            !rows,
        ));
        features[2 * SIDE_FEATURES] = now.centrality;
        features
    }

    #[inline(always)]
    pub fn move_features(&self, square: Square) -> [i32; MOVE_FEATURES] {
        let [ours, theirs] = self.prospects();
        let (now, stone, rows) = (&self.now, W::bit(square.into()), self.mover_rows());
        let builds = (stone & (ours.builders | now.mover.up(1))).any();
        let threats = if builds { self.layout.completions(now.mover | stone) } else { now.threats };
        let threats = threats & !now.occupied & !now.enemy_threats.up(1);
        let (made, above) = (threats & !now.threats, stone.up(1));
        let any = |cells: W| i32::from(cells.any());
        [
            any(made & rows),
            any(made & !rows),
            any(made.without_first()),
            any(made & (self.playable() | above)),
            any(made & (threats.up(1) | threats.down(1))),
            any(stone & rows),
            any(stone & theirs.builders),
            any(stone & theirs.forks),
            any(above & now.threats),
            any(above & ours.builders),
            any(above & theirs.builders),
            any(above & (ours.forks | theirs.forks)),
            any(stone.down(1) & now.mover),
            self.line_counts[usize::from(square)].into(),
        ]
    }
}

#[inline(always)]
fn weighed<const N: usize>(features: &[i32; N], weights: &[i16; N]) -> i32 {
    features.iter().zip(weights).map(|(feature, &weight)| feature * i32::from(weight)).sum::<i32>()
        / WEIGHT_UNITS
}
