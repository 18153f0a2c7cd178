//! The accumulator: the network's first layer for one board, updated incrementally.
//!
//! Updates are lazy. Moves wait until an evaluation or a policy is asked for, as threats alone settle many positions.

use super::head::Hidden;
use super::rows::{LENGTH, NUMBERS, REACH, Stretch, code, row_of};
use super::weights::Network;
use crate::bitboard::{Square, coordinates, square_of};
use crate::eval::units::ScoredMove;
use crate::game::Game;
use crate::platform::{Arithmetic, CHANNELS, Features, NetworkJob, Simd, Sums, run_network};

/// A move, with its four lines as they were before it.
#[derive(Clone, Copy)]
struct PendingMove {
    square: Square,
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
pub(crate) struct Accumulator {
    network: Network,
    simd: Simd,
    /// Row by row, with a border of [`REACH`] cells that stay zero.
    cells: Vec<Features>,
    stride: usize,
    steps: Vec<PendingMove>,
    /// How many of `steps` are in `cells`; also the index of their frame.
    seen: usize,
    frames: Vec<Frame>,
}

impl Accumulator {
    pub fn new(network: Network, simd: Simd, game: Game, stretches: impl Fn(Square) -> [Stretch; 4]) -> Self {
        let stride = game.width() + REACH;
        let frame = Frame { sums: [0; CHANNELS], hidden: None, replaced: [[Features::ZERO; LENGTH]; 4] };
        let cells = vec![Features::ZERO; stride * (game.height() + 2 * REACH) + REACH];
        let mut accumulator =
            Self { network, simd, cells, stride, steps: Vec::new(), seen: 0, frames: vec![frame] };
        for square in game.cells().map(square_of) {
            let now = stretches(square);
            let [now, empty] = [now, now.map(|[x, o]| [x & o; 2])].map(|lines| {
                let rows = lines.map(|line| &accumulator.network.rows[usize::from(row_of(line))]);
                Features(std::array::from_fn(|i| rows.iter().fold(0_u8, |sum, row| sum.wrapping_add(row[i]))))
            });
            for (channel, sum) in accumulator.frames[0].sums.iter_mut().enumerate() {
                *sum = sum.saturating_add((now.active(channel) - empty.active(channel)).into());
            }
            let index = accumulator.index(square);
            accumulator.cells[index] = now;
        }
        accumulator
    }

    /// `lines` do not have the stone yet.
    #[inline(always)]
    pub fn play(&mut self, side: usize, square: Square, lines: [Stretch; 4]) {
        self.steps.push(PendingMove { square, side, lines });
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        let step = self.steps.pop().expect("a move was played");
        if self.seen > self.steps.len() {
            run_network(self.simd, Retreat(self, step.square));
        }
    }

    pub fn evaluate(&mut self, side: usize) -> i32 {
        run_network(self.simd, Estimate(self, side))
    }

    /// Sets each policy.
    pub fn rate(&mut self, side: usize, moves: &mut [ScoredMove]) {
        run_network(self.simd, Rate(self, side, moves));
    }

    #[inline(always)]
    fn index(&self, square: Square) -> usize {
        let (column, row) = coordinates(square);
        (row + REACH) * self.stride + column + REACH
    }

    /// For each line through `square`: the index of the first cell within reach, and the step to the next.
    #[inline(always)]
    fn walks(&self, square: Square) -> [(usize, isize); 4] {
        let (index, stride) = (self.index(square), self.stride as isize);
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
        let (step, numbers, rows) = (self.steps[self.seen], &**NUMBERS, &*self.network.rows);
        // Look up all the rows' numbers before using any, so that the cache misses overlap.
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
        let (walks, cells) = (self.walks(step.square), &mut self.cells[..]);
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

/// The static evaluation, for this side to move.
struct Estimate<'a>(&'a mut Accumulator, usize);

impl NetworkJob for Estimate<'_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> i32 {
        let Self(accumulator, side) = self;
        let hidden = accumulator.hidden(arithmetic, side);
        accumulator.network.heads[side].estimate(arithmetic, &hidden)
    }
}

/// The policy of this side's moves.
struct Rate<'a>(&'a mut Accumulator, usize, &'a mut [ScoredMove]);

impl NetworkJob for Rate<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) {
        const FRACTION_BITS: u32 = 4;
        let Self(accumulator, side, moves) = self;
        let hidden = accumulator.hidden(arithmetic, side);
        let weights = accumulator.network.heads[side].move_weights(arithmetic, &hidden);
        for scored in moves {
            let rating = arithmetic.dot(&accumulator.cells[accumulator.index(scored.square)], &weights);
            scored.policy = (rating >> FRACTION_BITS).clamp(-ScoredMove::LIMIT, ScoredMove::LIMIT) as i16;
        }
    }
}

/// Undoes the move on this square.
struct Retreat<'a>(&'a mut Accumulator, Square);

impl NetworkJob for Retreat<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Arithmetic) {
        let Self(accumulator, square) = self;
        let (walks, cells) = (accumulator.walks(square), &mut accumulator.cells[..]);
        // Backwards, as each of the lines changed the middle cell in turn.
        for ((mut index, next), replaced) in
            walks.into_iter().zip(&accumulator.frames[accumulator.seen].replaced).rev()
        {
            for &replaced in replaced {
                cells[index] = replaced;
                index = index.wrapping_add_signed(next);
            }
        }
        accumulator.seen -= 1;
    }
}
