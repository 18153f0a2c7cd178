//! The network's layers. Inputs add up in cells, cells in columns, and columns in the board. A move's outlook comes from its
//! column and the board. Every sum has a fixed order and no fused step, so every processor gives the same bits.

use std::ops::AddAssign;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::super::geometry::Geometry;
use super::super::node::{Node, Question};
use super::inputs::{BITS, Inputs, ROWS};
use crate::game::Game;

/// The numbers of a cell, a column or a move, and those of the board.
pub(super) const NARROW: usize = 32;
pub(super) const WIDE: usize = 2 * NARROW;
/// The network has learnt from nodes of this depth and more.
pub(super) const LEAST_DEPTH: i32 = 19;
/// What is left of a negative number by the leaky ReLU.
pub(super) const LEAK: f32 = 0.125;
/// These keep the sums over a column's cells and over the columns near 1.
pub(super) const CELL_SHARE: f32 = 0.3;
pub(super) const COLUMN_SHARE: f32 = 0.25;
/// What a weight of 1 is stored as, in a signed byte.
pub(super) const WEIGHT_UNIT: f32 = 64.0;

/// For a move: the logit of its chance, and its costs of success and of failure.
pub(super) type Outputs = [f32; 3];
pub(super) type Narrow = [f32; NARROW];
pub(super) type Wide = [f32; WIDE];

/// Its file has the rows and then the heads, a signed byte for each weight.
pub(super) struct CostNetwork<'a> {
    /// They stay bytes, as floats would crowd the solver's near table out of the cache.
    rows: &'a [[i8; NARROW]],
    /// By the question's role.
    heads: Vec<Head>,
}

/// A weight in a row. It is a float in training.
pub(super) trait RowWeight: Copy {
    type Sum: Copy + Default + From<Self> + AddAssign + Into<f32>;
    const SCALE: f32;
}

impl RowWeight for i8 {
    type Sum = i16;
    const SCALE: f32 = 1.0 / WEIGHT_UNIT;
}

impl RowWeight for f32 {
    type Sum = f32;
    const SCALE: f32 = 1.0;
}

/// Each layer's weights are by input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Head {
    pub column: [Narrow; NARROW],
    /// From the columns' sums, and from their peaks.
    pub board: [[Wide; NARROW]; 2],
    pub move_from_column: [Narrow; NARROW],
    pub move_from_board: [Narrow; WIDE],
    pub outputs_from_move: [Narrow; 3],
    pub outputs_from_board: [Wide; 3],
    /// Biases, by [`Trace::slack`] and [`Trace::depth`].
    pub column_by_slack: [Narrow; 12],
    pub board_by_slack: [Wide; 12],
    pub board_by_depth: [Wide; 24],
}

/// All the numbers of one evaluation. The arrays of [`Game::MAX_SIDE`] are by the columns of `inputs`.
#[repr(C, align(64))]
pub(in super::super) struct Trace {
    pub cells: [Narrow; BITS],
    pub cell_sums: [Narrow; Game::MAX_SIDE],
    pub columns: [Narrow; Game::MAX_SIDE],
    pub moves: [Narrow; Game::MAX_SIDE],
    /// The columns' sums and peaks.
    pub pooled: [Narrow; 2],
    pub board: Wide,
    pub outputs: [Outputs; Game::MAX_SIDE],
    pub(super) inputs: Inputs,
    /// Half the cells that are still empty at the deadline, and half the depth over the least.
    pub slack: usize,
    pub depth: usize,
}

impl Trace {
    pub fn new() -> Box<Self> {
        let columns = [[0.0; NARROW]; Game::MAX_SIDE];
        Box::new(Self {
            cells: [[0.0; NARROW]; BITS],
            cell_sums: columns,
            columns,
            moves: columns,
            pooled: [[0.0; NARROW]; 2],
            board: [0.0; WIDE],
            outputs: [[0.0; 3]; Game::MAX_SIDE],
            inputs: Inputs::NONE,
            slack: 0,
            depth: 0,
        })
    }
}

impl CostNetwork<'static> {
    pub fn built_in() -> &'static Self {
        const LENGTH: usize = ROWS * NARROW + 4 * size_of::<Head>() / size_of::<f32>();
        static FILE: &[u8; LENGTH] = include_bytes!("cost.net");
        static NETWORK: LazyLock<CostNetwork> = LazyLock::new(|| CostNetwork::new(FILE));
        &NETWORK
    }
}

impl<'a> CostNetwork<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        let ((rows, rest), mut heads) =
            (cast_slice::<_, i8>(file).split_at(ROWS * NARROW), vec![Head::zeroed(); 4]);
        for (weight, &byte) in cast_slice_mut::<_, f32>(&mut heads).iter_mut().zip(rest) {
            *weight = f32::from(byte) / WEIGHT_UNIT;
        }
        Self { rows: rows.as_chunks().0, heads }
    }

    /// Outputs for each column that is not full.
    #[inline(always)]
    pub fn judge<'t>(
        &self,
        geometry: &Geometry,
        node: &Node<u128>,
        question: Question,
        trace: &'t mut Trace,
    ) -> &'t [Outputs] {
        trace.inputs.read(geometry, node, question);
        self.heads[question.role()].judge(self.rows, question, trace)
    }
}

impl Head {
    /// Fills the rest of a `trace` that has its inputs.
    #[inline(always)]
    pub fn judge<'t, T: RowWeight>(
        &self,
        rows: &[[T; NARROW]],
        question: Question,
        trace: &'t mut Trace,
    ) -> &'t [Outputs] {
        let Trace { cells, cell_sums, columns, moves, pooled, board, outputs, inputs, slack, depth } = trace;
        *slack = ((question.empty - question.depth()) as usize / 2).min(self.column_by_slack.len() - 1);
        *depth =
            ((question.depth() - LEAST_DEPTH + 1).max(0) as usize / 2).min(self.board_by_depth.len() - 1);

        let mut row_sums = [[T::Sum::default(); NARROW]; BITS];
        for (cell, row) in inputs.iter() {
            let mut sums = row_sums[cell];
            for (sum, &weight) in sums.iter_mut().zip(&rows[row]) {
                *sum += weight.into();
            }
            row_sums[cell] = sums;
        }
        let (count, [mut sums, mut peaks]) = (inputs.columns.len(), [[0.0; NARROW]; 2]);
        for (index, range) in inputs.columns.iter().enumerate() {
            let mut sum = [0.0; NARROW];
            for (cell, sums) in cells[range.clone()].iter_mut().zip(&row_sums[range.clone()]) {
                for (number, &sum) in cell.iter_mut().zip(sums) {
                    *number = sum.into() * T::SCALE;
                }
                add_times(&mut sum, CELL_SHARE, &leaky(*cell));
            }
            cell_sums[index] = sum;
        }
        for (column, sum) in columns.iter_mut().zip(&cell_sums[..count]) {
            *column = leaky(apply(self.column_by_slack[*slack], sum, &self.column));
            add_times(&mut sums, COLUMN_SHARE, column);
            peaks = higher(peaks, *column);
        }
        *pooled = [sums, peaks];

        let mut biases = self.board_by_slack[*slack];
        add_times(&mut biases, 1.0, &self.board_by_depth[*depth]);
        *board = leaky(apply(apply(biases, &sums, &self.board[0]), &peaks, &self.board[1]));
        let shared = apply([0.0; NARROW], board, &self.move_from_board);
        // The weights are too small to carry a whole cost, so they only mend one that grows with the depth.
        let usual = 0.25 * (question.depth() - 12) as f32;
        let mut starts = [0.0, usual, usual];
        for (start, weights) in starts.iter_mut().zip(&self.outputs_from_board) {
            *start += dot(board, weights);
        }
        for index in 0..count {
            moves[index] = leaky(apply(shared, &columns[index], &self.move_from_column));
            outputs[index] = starts;
            for (output, weights) in outputs[index].iter_mut().zip(&self.outputs_from_move) {
                *output += dot(&moves[index], weights);
            }
        }
        &outputs[..count]
    }
}

#[inline(always)]
pub(super) fn add_times<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    let mut copy = *sums;
    for index in 0..N {
        copy[index] += factor * terms[index];
    }
    *sums = copy;
}

/// Adds a layer's outputs to `sums`.
#[inline(always)]
pub(super) fn apply<const IN: usize, const OUT: usize>(
    mut sums: [f32; OUT],
    inputs: &[f32; IN],
    weights: &[[f32; OUT]; IN],
) -> [f32; OUT] {
    for (&input, row) in inputs.iter().zip(weights) {
        add_times(&mut sums, input, row);
    }
    sums
}

#[inline(always)]
pub(super) fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

#[inline(always)]
fn leaky<const N: usize>(numbers: [f32; N]) -> [f32; N] {
    let mut leaked = numbers;
    for number in &mut leaked {
        *number *= LEAK;
    }
    higher(numbers, leaked)
}

#[inline(always)]
fn higher<const N: usize>(mut one: [f32; N], other: [f32; N]) -> [f32; N] {
    for index in 0..N {
        one[index] = if one[index] > other[index] { one[index] } else { other[index] };
    }
    one
}
