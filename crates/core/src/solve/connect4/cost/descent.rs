//! Training the network. In each round one thread plays games with the weights so far, while another learns from earlier
//! games. The result depends only on the seed and the rounds.

use std::array::from_fn;
use std::{io, thread};

use bytemuck::{Pod, Zeroable};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::inputs::{FIRST_CELL_ROW, ROWS};
use super::network::{
    CELL_SHARE, COLUMN_SHARE, CostNetwork, Head, LEAK, NARROW, Narrow, Trace, WEIGHT_UNIT, WIDE, add_times,
    apply,
};
use super::outlook::Outlook;
use super::practice::{Lesson, Practice};
use crate::bitboard::Bitboard;
use crate::game::Game;

/// The lessons of a round, of a batch, and of the pool that batches are drawn from.
const ROUND: usize = 8192;
const BATCH: usize = 512;
const POOL: usize = 200_000;
/// How often a lesson is learnt from, on average. It keeps the two threads about equally busy.
const USES: usize = 4;
const RATE: f32 = 0.005;
const DECAY: f32 = 0.02;
/// How much the costs count in the loss, beside the chance.
pub(super) const COST_WEIGHT: f32 = 0.15;
/// A cost that is never paid still counts this much, which keeps it in range.
pub(super) const LEAST_WEIGHT: f32 = 0.003;

/// Now and then, and at the end, hands `keep` the rounds so far and the network's file.
pub fn train_cost_network(
    seed: u64,
    rounds: usize,
    mut keep: impl FnMut(usize, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let (mut practice, mut learner) = (Practice::new(seed)?, Learner::new(seed));
    let mut pool = Vec::new();
    for round in 0..rounds {
        // The games are played with the weights as the engine will have them.
        let file: Vec<u8> =
            learner.network.all().iter().map(|weight| (weight * WEIGHT_UNIT).round() as i8 as u8).collect();
        let fresh = thread::scope(|scope| {
            let player = scope.spawn(|| {
                let (network, mut lessons) = (CostNetwork::new(&file), Vec::new());
                while lessons.len() < ROUND {
                    lessons.extend(practice.play(&network));
                }
                lessons
            });
            let left = 1.0 - round as f32 / rounds as f32;
            for _ in 0..(USES * ROUND / BATCH).min(pool.len()) {
                learner.step(&pool, RATE * (left / 0.7).min(1.0));
            }
            player.join().expect("games do not panic")
        });
        for lesson in fresh {
            match pool.len() {
                POOL => pool[learner.random.random_range(0..POOL)] = lesson,
                _ => pool.push(lesson),
            }
        }
        if (round + 1) % 50 == 0 || round + 1 == rounds {
            keep(round + 1, &file)?;
        }
    }
    Ok(())
}

/// A network as it is learnt, in the order of its file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Weights {
    rows: [Narrow; ROWS],
    heads: [Head; 4],
}

impl Weights {
    pub fn all(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn judge(&self, Lesson { geometry, node, question, .. }: &Lesson, trace: &mut Trace) {
        trace.inputs.read(geometry, node, *question);
        self.heads[question.role()].judge(&self.rows, *question, trace);
    }
}

/// A [`Head`]'s layers, [`transposed`].
struct Backward {
    column: [Narrow; NARROW],
    board: [[Narrow; WIDE]; 2],
    move_from_column: [Narrow; NARROW],
    move_from_board: [[f32; WIDE]; NARROW],
}

pub(super) struct Learner {
    pub network: Box<Weights>,
    pub slopes: Box<Weights>,
    /// Adam's running means of the slopes and of their squares.
    moments: [Box<Weights>; 2],
    steps: u32,
    trace: Box<Trace>,
    random: ChaCha8Rng,
}

impl Learner {
    pub fn new(seed: u64) -> Self {
        let (mut network, mut random) = (bytemuck::zeroed_box::<Weights>(), ChaCha8Rng::seed_from_u64(!seed));
        let mut scatter =
            |weights: &mut [f32], most: f32| weights.fill_with(|| random.random_range(-most..most));
        // The rows of lines start at zero, so that those which no board has stay so, and take no room in a download.
        scatter(network.rows[FIRST_CELL_ROW..].as_flattened_mut(), 0.2);
        let head = &mut network.heads[0];
        scatter(head.column.as_flattened_mut(), 0.35);
        scatter(head.board.as_flattened_mut().as_flattened_mut(), 0.25);
        scatter(head.move_from_column.as_flattened_mut(), 0.35);
        scatter(head.move_from_board.as_flattened_mut(), 0.25);
        scatter(head.outputs_from_move.as_flattened_mut(), 0.1);
        network.heads = [*head; 4];
        let (slopes, moments) = (bytemuck::zeroed_box(), from_fn(|_| bytemuck::zeroed_box()));
        Self { network, slopes, moments, steps: 0, trace: Trace::new(), random }
    }

    /// One batch, by AdamW.
    fn step(&mut self, pool: &[Lesson], rate: f32) {
        let batch: Vec<_> = (0..BATCH).filter_map(|_| pool.choose(&mut self.random).cloned()).collect();
        self.add_slopes(&batch);
        self.steps += 1;
        let (rate, limit) = (rate * (self.steps as f32 / 100.0).min(1.0), 127.0 / WEIGHT_UNIT);
        let unbiasing = 1.0 / (1.0 - libm::powf(0.997, self.steps as f32));
        let [means, squares] = self.moments.each_mut().map(|moment| moment.all());
        for (((weight, slope), mean), square) in
            self.network.all().iter_mut().zip(self.slopes.all()).zip(means).zip(squares)
        {
            // The tiny term keeps the moments of an unused weight clear of subnormal numbers, which are slow.
            let slope = std::mem::take(slope) + 1e-12;
            *mean += 0.1 * (slope - *mean);
            *square += 0.003 * (slope * slope - *square);
            *weight = (*weight - rate * (*mean / ((*square * unbiasing).sqrt() + 0.01) + DECAY * *weight))
                .clamp(-limit, limit);
        }
    }

    pub fn add_slopes(&mut self, lessons: &[Lesson]) {
        let backward = |head: &Head| Backward {
            column: transposed(&head.column),
            board: head.board.each_ref().map(transposed),
            move_from_column: transposed(&head.move_from_column),
            move_from_board: transposed(&head.move_from_board),
        };
        let backwards: Vec<_> = self.network.heads.iter().map(backward).collect();
        lessons.iter().for_each(|lesson| self.propagate(lesson, &backwards[lesson.question.role()]));
    }

    /// Backpropagation. The loss is the chance's cross-entropy, and each cost's squared error by the chance that it is paid.
    fn propagate(&mut self, lesson: &Lesson, backward: &Backward) {
        let (trace, Lesson { node, question, targets, .. }) = (&mut *self.trace, lesson);
        self.network.judge(lesson, trace);
        let (head, slopes) = (&self.network.heads[question.role()], &mut self.slopes.heads[question.role()]);
        let (count, mut targets) = (trace.inputs.columns.len(), targets.iter());

        let (mut moves, mut shared, mut board) =
            ([[0.0; NARROW]; Game::MAX_SIDE], [0.0; NARROW], [0.0; WIDE]);
        let mut starts = [0.0; 3];
        for (index, cells) in trace.inputs.columns.iter().enumerate() {
            if (u128::bit(cells.start as u32) & node.safe).any() {
                let outputs = output_slopes(
                    Outlook::new(trace.outputs[index]),
                    *targets.next().expect("one for each safe move"),
                );
                add_outer(&mut slopes.outputs_from_move, &[outputs], &trace.moves[index..=index]);
                moves[index] =
                    leaked(apply([0.0; NARROW], &outputs, &head.outputs_from_move), &trace.moves[index]);
                add_times(&mut shared, 1.0, &moves[index]);
                add_times(&mut starts, 1.0, &outputs);
            }
        }
        add_outer(&mut slopes.outputs_from_board, &[starts], &[trace.board]);
        add_outer(&mut slopes.move_from_column, &trace.columns[..count], &moves);
        add_outer(&mut slopes.move_from_board, &[trace.board], &[shared]);
        board = apply(board, &starts, &head.outputs_from_board);
        board = apply(board, &shared, &backward.move_from_board);
        board = leaked(board, &trace.board);
        add_times(&mut slopes.board_by_slack[trace.slack], 1.0, &board);
        add_times(&mut slopes.board_by_depth[trace.depth], 1.0, &board);

        let [sums, mut peaks] = [0, 1].map(|kind| {
            add_outer(&mut slopes.board[kind], &[trace.pooled[kind]], &[board]);
            apply([0.0; NARROW], &board, &backward.board[kind])
        });
        let mut columns = [[0.0; NARROW]; Game::MAX_SIDE];
        for (index, cells) in trace.inputs.columns.iter().enumerate() {
            let (numbers, mut column) =
                (&trace.columns[index], apply([0.0; NARROW], &moves[index], &backward.move_from_column));
            add_times(&mut column, COLUMN_SHARE, &sums);
            for i in 0..NARROW {
                // Of equal columns, the first is the peak.
                let slope = if numbers[i] == trace.pooled[1][i] { peaks[i] } else { 0.0 };
                (column[i], peaks[i]) = (column[i] + slope, peaks[i] - slope);
            }
            columns[index] = leaked(column, numbers);
            add_times(&mut slopes.column_by_slack[trace.slack], 1.0, &columns[index]);
            let mut sum = [0.0; NARROW];
            add_times(&mut sum, CELL_SHARE, &apply([0.0; NARROW], &columns[index], &backward.column));
            trace.cells[cells.clone()].iter_mut().for_each(|cell| *cell = leaked(sum, cell));
        }
        add_outer(&mut slopes.column, &trace.cell_sums[..count], &columns);
        for (cell, row) in trace.inputs.iter() {
            add_times(&mut self.slopes.rows[row], 1.0, &trace.cells[cell]);
        }
    }
}

fn output_slopes(guess: Outlook, target: Outlook) -> [f32; 3] {
    let slope = |chance: f32, error: f32| COST_WEIGHT * (chance + LEAST_WEIGHT) * error.clamp(-2.0, 2.0);
    [
        guess.chance - target.chance,
        slope(target.chance, guess.success - target.success),
        slope(1.0 - target.chance, guess.failure - target.failure),
    ]
}

/// Adds the slopes of a layer's weights, from some of its `inputs` and the slopes of their `outputs`.
#[inline(always)]
fn add_outer<const IN: usize, const OUT: usize>(
    weights: &mut [[f32; OUT]; IN],
    inputs: &[[f32; IN]],
    outputs: &[[f32; OUT]],
) {
    for (index, row) in weights.iter_mut().enumerate() {
        let mut sums = *row;
        inputs.iter().zip(outputs).for_each(|(inputs, slopes)| add_times(&mut sums, inputs[index], slopes));
        *row = sums;
    }
}

/// The weights by output, which take slopes back through a layer.
fn transposed<const IN: usize, const OUT: usize>(weights: &[[f32; OUT]; IN]) -> [[f32; IN]; OUT] {
    from_fn(|output| from_fn(|input| weights[input][output]))
}

/// The slopes before a leaky ReLU.
#[inline(always)]
fn leaked<const N: usize>(mut slopes: [f32; N], numbers: &[f32; N]) -> [f32; N] {
    for index in 0..N {
        slopes[index] *= if numbers[index] > 0.0 { 1.0 } else { LEAK };
    }
    slopes
}
