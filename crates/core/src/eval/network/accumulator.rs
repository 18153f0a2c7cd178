//! The accumulator: the network's cells and lines for one board, updated incrementally.
//!
//! Updates are lazy. Moves wait until an evaluation or a policy is asked for, as threats alone settle many positions.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::arms::{Stretch, WITNESSES, arms_of, witnesses};
use super::cells::{CellState, CellSums, MOST_LINES};
use super::head::Hidden;
use super::weights::Network;
use crate::bitboard::{SQUARES, Square, square_of};
use crate::eval::units::{Appraisal, ScoredMove};
use crate::game::{DIRECTIONS, Game};
use crate::platform::{Arithmetic, Block, NetworkJob, Simd, Sums, prefetch, run_network};
use inarow_network::rows::REACH;

/// A position that the network has seen.
#[derive(Clone)]
struct Frame {
    /// The active numbers of all cells, less those of the empty board, so that its size does not matter.
    cells: [Sums; 2],
    /// The bias and the messages of each line. The first stands for all that are too short for a five, and is ignored.
    lines: Box<[Sums; MOST_LINES]>,
    hidden: Option<Hidden>,
    /// The number of states so far.
    states: usize,
}

#[derive(Clone)]
pub(crate) struct Accumulator {
    network: Network,
    simd: Simd,
    /// A move pushes the states that it makes, so taking it back copies none.
    states: Vec<CellState>,
    /// By square: its latest state.
    latest: Box<[u16; SQUARES]>,
    /// Minus the active numbers of the empty board's lines.
    line_offset: Sums,
    /// Room for the lines' numbers as the policy reads them.
    narrow_lines: Box<[Block; MOST_LINES]>,
    line_count: usize,
    /// Each move and its side.
    steps: Vec<(Square, usize)>,
    /// How many of `steps` are on the board. The others were taken back.
    ply: usize,
    /// How many of `steps` are in `states`; also the index of their frame.
    seen: usize,
    frames: Vec<Frame>,
}

impl Accumulator {
    pub fn new(network: Network, simd: Simd, game: Game, stretches: impl Fn(Square) -> [Stretch; 4]) -> Self {
        let (mut states, mut latest) = (vec![CellState::zeroed(); game.area()], Box::new([0; SQUARES]));
        for ((number, state), square) in (0..).zip(&mut states).zip(game.cells().map(square_of)) {
            (latest[usize::from(square)], state.view.square) = (number, square);
        }
        let mut line_count = 1;
        for (direction, step) in DIRECTIONS.into_iter().enumerate() {
            let starts = game.cells().filter(|&cell| game.step(cell, step, -1).is_none());
            for first in starts.filter(|&first| game.step(first, step, REACH as i32).is_some()) {
                for square in (0..).map_while(|far| game.step(first, step, far)).map(square_of) {
                    states[usize::from(latest[usize::from(square)])].view.lines[direction] = line_count as u8;
                }
                line_count += 1;
            }
        }
        let lines = Box::new([network.line_bias; MOST_LINES]);
        let frames = vec![Frame { cells: Zeroable::zeroed(), lines, hidden: None, states: states.len() }];
        let (line_offset, narrow_lines, steps) = (Sums::zeroed(), bytemuck::zeroed_box(), Vec::new());
        let mut accumulator = Self {
            network,
            simd,
            states,
            latest,
            line_offset,
            narrow_lines,
            line_count,
            steps,
            ply: 0,
            seen: 0,
            frames,
        };
        run_network(simd, Fill(&mut accumulator, &stretches));
        accumulator
    }

    #[inline(always)]
    pub fn play(&mut self, side: usize, square: Square) {
        // A move that was only just taken back still has its frame.
        if self.steps.get(self.ply) != Some(&(square, side)) {
            self.retreat();
            self.steps.truncate(self.ply);
            self.steps.push((square, side));
        }
        self.ply += 1;
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.ply -= 1;
    }

    /// Forgets the states of the moves that were taken back.
    #[inline(always)]
    fn retreat(&mut self) {
        if self.seen > self.ply {
            for state in self.states[self.frames[self.ply].states..self.frames[self.seen].states].iter().rev()
            {
                self.latest[usize::from(state.view.square) % SQUARES] = state.view.previous;
            }
            self.seen = self.ply;
        }
    }

    pub fn appraise(&mut self, side: usize) -> Appraisal {
        run_network(self.simd, Estimate(self, side))
    }

    /// Sets each policy.
    pub fn rate(&mut self, side: usize, moves: &mut [ScoredMove]) {
        run_network(self.simd, Rate(self, side, moves));
    }

    #[inline(always)]
    fn hidden(&mut self, arithmetic: impl Arithmetic, side: usize) -> Hidden {
        self.retreat();
        while self.seen < self.ply {
            self.advance(arithmetic);
        }
        let frame = &mut self.frames[self.seen];
        if let Some(hidden) = frame.hidden {
            return hidden;
        }
        let [lines, peaks] = pooled(arithmetic, self.line_offset, &frame.lines[..self.line_count]);
        let sums = [frame.cells[0], frame.cells[1], lines, peaks];
        *frame.hidden.insert(self.network.heads[side].hidden(arithmetic, &sums))
    }

    #[inline(always)]
    fn advance(&mut self, arithmetic: impl Arithmetic) {
        if self.frames.len() == self.seen + 1 {
            self.frames.push(self.frames[0].clone());
        }
        let Self { network, states, latest, .. } = self;
        let ((square, side), table, latest) = (self.steps[self.seen], &*network.table, &mut **latest);
        let [before, frame, ..] = &mut self.frames[self.seen..] else {
            unreachable!("there is a next frame")
        };
        if states.len() < before.states + WITNESSES {
            states.resize(before.states + WITNESSES, CellState::zeroed());
        }
        let (old_states, new_states) = states.split_at_mut(before.states);
        let (played, mut count) =
            (&old_states[usize::from(latest[usize::from(square) % SQUARES])], before.states);

        // Find all that is to be read before reading any of it, so that the cache misses overlap.
        for (witness, new) in witnesses(&played.view.arms).zip(&mut *new_states) {
            let (view, direction) = (&mut new.view, witness.direction());
            let slot = &mut latest[usize::from(witness.square(square)) % SQUARES];
            let old = &old_states[usize::from(*slot)];
            *view = old.view;
            (view.previous, view.changed, *slot) = (*slot, direction as u8, count as u16);
            view.rows[direction] = witness.notice(side, &old.view.arms, &mut view.arms);
            prefetch(&old.cell);
            for row in [table.row(old.view.rows[direction]), table.row(view.rows[direction])] {
                prefetch(&row.cell);
                prefetch(&row.message);
            }
            count += 1;
        }

        frame.lines[..self.line_count].copy_from_slice(&before.lines[..self.line_count]);
        let mut sums = CellSums { cells: before.cells, lines: &mut frame.lines, table };
        sums.count(arithmetic, played, false);
        for new in &mut new_states[..count - before.states] {
            sums.replace(arithmetic, &old_states[usize::from(new.view.previous)], new);
        }
        (frame.cells, frame.hidden, frame.states) = (sums.cells, None, count);
        self.seen += 1;
    }
}

/// `sums` with the active numbers of the lines added, and the highest of those.
#[inline(always)]
fn pooled(arithmetic: impl Arithmetic, mut sums: Sums, lines: &[Sums]) -> [Sums; 2] {
    let mut peaks = Sums::zeroed();
    for &line in &lines[1..] {
        (sums, peaks) = (arithmetic.add_active(sums, line), arithmetic.higher(peaks, line));
    }
    [sums, peaks]
}

/// Works out the first frame from each square's lines.
struct Fill<'a>(&'a mut Accumulator, &'a dyn Fn(Square) -> [Stretch; 4]);

impl NetworkJob for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) {
        let Self(Accumulator { network, states, frames, line_offset, line_count, .. }, stretches) = self;
        let (table, mut empty_lines) = (&*network.table, frames[0].lines.clone());
        let mut empty = CellSums { cells: Zeroable::zeroed(), lines: &mut empty_lines, table };
        let mut now = CellSums { cells: Zeroable::zeroed(), lines: &mut frames[0].lines, table };
        for state in states {
            let lines = stretches(state.view.square);
            for (sums, lines) in [(&mut empty, lines.map(|[x, o]| [x & o; 2])), (&mut now, lines)] {
                if (lines[0][0] | lines[0][1]) >> REACH & 1 == 0 {
                    state.look(arithmetic, table, lines.map(arms_of));
                    sums.count(arithmetic, state, true);
                }
            }
        }
        let less = |Sums(one): Sums, Sums(other): Sums| Sums(from_fn(|i| one[i].wrapping_sub(other[i])));
        frames[0].cells = [less(now.cells[0], empty.cells[0]), less(now.cells[1], empty.cells[1])];
        *line_offset =
            less(Sums::zeroed(), pooled(arithmetic, Sums::zeroed(), &empty_lines[..*line_count])[0]);
    }
}

/// The static evaluation, for this side to move.
struct Estimate<'a>(&'a mut Accumulator, usize);

impl NetworkJob for Estimate<'_> {
    type Output = Appraisal;

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> Appraisal {
        let Self(accumulator, side) = self;
        let hidden = accumulator.hidden(arithmetic, side);
        accumulator.network.heads[side].appraise(arithmetic, &hidden)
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
        let Accumulator { network, states, latest, narrow_lines, frames, seen, line_count, .. } = accumulator;
        let (table, states, latest, lines) = (&*network.table, &states[..], &**latest, &mut **narrow_lines);
        let weights = network.heads[side].move_weights(arithmetic, &hidden);
        for (narrow, &line) in lines[1..].iter_mut().zip(&frames[*seen].lines[1..*line_count]) {
            *narrow = arithmetic.narrow(line);
        }
        for scored in moves {
            let state = &states[usize::from(latest[usize::from(scored.square) % SQUARES])];
            let gated = |direction: usize| {
                [
                    lines[usize::from(state.view.lines[direction])],
                    table.gate(side, state.view.rows[direction]),
                ]
            };
            let own = [[state.cell[0], weights[0]], [state.cell[1], weights[1]]];
            let rating = arithmetic.dot(own, [gated(0), gated(1), gated(2), gated(3)]);
            scored.policy = (rating >> FRACTION_BITS).clamp(-ScoredMove::LIMIT, ScoredMove::LIMIT) as i16;
        }
    }
}
