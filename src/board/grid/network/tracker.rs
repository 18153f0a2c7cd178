//! The network's view of one board. It catches up with the moves only when it is asked something, as many
//! positions are settled by their threats alone.

use super::arithmetic::{Arithmetic, Features, Job, Sums};
use super::head::Hidden;
use super::rows::{LENGTH, NUMBERS, REACH, Stretch, code, row_of};
use super::{CHANNELS, Network, run};
use crate::board::grid::lines::Lines;
use crate::board::grid::spots::{coordinates, spot_of};
use crate::board::{Choice, Spot};
use crate::game::Game;
use crate::simd::Simd;

/// A move, with its four lines as they were before it.
#[derive(Clone, Copy)]
struct Step {
    spot: Spot,
    side: usize,
    lines: [Stretch; 4],
}

/// A position that the network has seen.
#[derive(Clone)]
struct Frame {
    /// The active features of all cells, less those of the empty board, so that its size does not matter.
    sums: Sums,
    hidden: Option<Hidden>,
    /// The cells that the last move changed, as they were before.
    replaced: [[Features; LENGTH]; 4],
}

#[derive(Clone)]
pub(in crate::board::grid) struct Tracker {
    network: &'static Network,
    simd: Simd,
    /// Row by row, with a border of [`REACH`] cells that stay zero.
    cells: Vec<Features>,
    stride: usize,
    steps: Vec<Step>,
    /// How many of `steps` are in `cells`; also the index of their frame.
    seen: usize,
    frames: Vec<Frame>,
}

impl Tracker {
    pub fn new(network: &'static Network, simd: Simd, game: Game, lines: &Lines) -> Self {
        let stride = game.width() + REACH;
        let frame = Frame { sums: [0; CHANNELS], hidden: None, replaced: [[Features::ZERO; LENGTH]; 4] };
        let cells = vec![Features::ZERO; stride * (game.height() + 2 * REACH) + REACH];
        let mut tracker =
            Self { network, simd, cells, stride, steps: Vec::new(), seen: 0, frames: vec![frame] };
        for spot in game.cells().map(spot_of) {
            let now = lines.stretches(spot);
            let [now, empty] = [now, now.map(|[x, o]| [x & o; 2])].map(|lines| {
                let rows = lines.map(|line| &network.rows[usize::from(row_of(line))]);
                Features(std::array::from_fn(|i| rows.iter().fold(0_u8, |sum, row| sum.wrapping_add(row[i]))))
            });
            for (channel, sum) in tracker.frames[0].sums.iter_mut().enumerate() {
                *sum = sum.saturating_add((now.active(channel) - empty.active(channel)).into());
            }
            let index = tracker.index(spot);
            tracker.cells[index] = now;
        }
        tracker
    }

    /// `lines` do not have the stone yet.
    #[inline(always)]
    pub fn play(&mut self, side: usize, spot: Spot, lines: &Lines) {
        self.steps.push(Step { spot, side, lines: lines.stretches(spot) });
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        let step = self.steps.pop().expect("a move was played");
        if self.seen > self.steps.len() {
            run(self.simd, Retreat(self, step.spot));
        }
    }

    pub fn estimate(&mut self, side: usize) -> i32 {
        run(self.simd, Estimate(self, side))
    }

    /// Sets each promise.
    pub fn rate(&mut self, side: usize, choices: &mut [Choice]) {
        run(self.simd, Rate(self, side, choices));
    }

    #[inline(always)]
    fn index(&self, spot: Spot) -> usize {
        let (column, row) = coordinates(spot);
        (row + REACH) * self.stride + column + REACH
    }

    /// For each line through `spot`: the index of the first cell within reach, and the step to the next.
    #[inline(always)]
    fn walks(&self, spot: Spot) -> [(usize, isize); 4] {
        let (index, stride) = (self.index(spot), self.stride as isize);
        let walk = |step: isize| (index.wrapping_add_signed(-step * REACH as isize), step);
        [walk(1), walk(stride), walk(stride + 1), walk(1 - stride)]
    }

    #[inline(always)]
    fn hidden(&mut self, arithmetic: impl Arithmetic, side: usize) -> Hidden {
        while self.seen < self.steps.len() {
            self.advance(arithmetic);
        }
        let frame = &mut self.frames[self.seen];
        match frame.hidden {
            Some(hidden) => hidden,
            None => *frame.hidden.insert(self.network.heads[side].hidden(arithmetic, &frame.sums)),
        }
    }

    #[inline(always)]
    fn advance(&mut self, arithmetic: impl Arithmetic) {
        let (step, numbers, rows) = (self.steps[self.seen], &**NUMBERS, self.network.rows);
        // All the numbers first, so that their cache misses overlap.
        let mut picks = [[[0; 2]; LENGTH]; 4];
        let stone = 1 << (2 * REACH + LENGTH * step.side);
        for (picks, [x, o]) in picks.iter_mut().zip(step.lines) {
            for (place, pick) in picks.iter_mut().enumerate() {
                let old = code([x >> place, o >> place]);
                *pick = [numbers[old], numbers[(old | stone >> place) % numbers.len()]];
            }
        }
        if self.frames.len() == self.seen + 1 {
            self.frames.push(self.frames[0].clone());
        }
        let (walks, cells) = (self.walks(step.spot), &mut self.cells[..]);
        let [before, frame, ..] = &mut self.frames[self.seen..] else {
            unreachable!("there is a next frame")
        };
        let mut changes = [0; CHANNELS];
        for (line, (mut index, next)) in walks.into_iter().enumerate() {
            for (replaced, &[old, new]) in frame.replaced[line].iter_mut().zip(&picks[line]) {
                *replaced = cells[index];
                arithmetic.exchange(
                    &mut cells[index],
                    &rows[usize::from(old)],
                    &rows[usize::from(new)],
                    &mut changes,
                );
                index = index.wrapping_add_signed(next);
            }
        }
        for (channel, sum) in frame.sums.iter_mut().enumerate() {
            *sum = before.sums[channel].saturating_add(changes[channel]);
        }
        frame.hidden = None;
        self.seen += 1;
    }
}

/// For this side to move.
struct Estimate<'a>(&'a mut Tracker, usize);

impl Job for Estimate<'_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> i32 {
        let Self(tracker, side) = self;
        tracker.network.heads[side].estimate(arithmetic, &tracker.hidden(arithmetic, side))
    }
}

/// The choices of this side.
struct Rate<'a>(&'a mut Tracker, usize, &'a mut [Choice]);

impl Job for Rate<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) {
        const FRACTION_BITS: u32 = 4;
        let Self(tracker, side, choices) = self;
        let weights = tracker.network.heads[side].move_weights(arithmetic, &tracker.hidden(arithmetic, side));
        for choice in choices {
            let rating = arithmetic.dot(&tracker.cells[tracker.index(choice.spot)], &weights);
            choice.promise = (rating >> FRACTION_BITS).clamp(-Choice::LIMIT, Choice::LIMIT) as i16;
        }
    }
}

/// From the move on this spot.
struct Retreat<'a>(&'a mut Tracker, Spot);

impl Job for Retreat<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Arithmetic) {
        let Self(tracker, spot) = self;
        let (walks, cells) = (tracker.walks(spot), &mut tracker.cells[..]);
        // Backwards, as each of the lines changed the middle cell in turn.
        for ((mut index, next), replaced) in
            walks.into_iter().zip(&tracker.frames[tracker.seen].replaced).rev()
        {
            for &replaced in replaced {
                cells[index] = replaced;
                index = index.wrapping_add_signed(next);
            }
        }
        tracker.seen -= 1;
    }
}
