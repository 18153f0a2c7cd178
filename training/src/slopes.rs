//! The network's losses and their slopes, by hand. `model.py` defines both, but on a CPU it is some 25 times slower.

use std::array::from_fn;
use std::io::{self, Read, Write};
use std::ops::{Add, BitAnd};

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec};
use inarow_network::rows::{ARM_NUMBERS, REACH, row_of};
use inarow_network::{CELL_CHANNELS, HIDDEN, INPUTS, LINE_CHANNELS, ROW_WIDTH};
use safetensors::SafeTensors;
use wide::f32x16;

use crate::arrays::Arrays;
use crate::layer::{Layer, add, add_times, clipped, passed, products, times, zip};
use crate::losses::{Aim, ByLoss, divergence};

const CHOICE: u8 = 4;
/// The ranges that numbers are clipped to.
const ACTIVE: (f32, f32) = (0.0, f32::MAX);
const BYTE: (f32, f32) = (0.0, 127.0 / 32.0);
const MOVE_WEIGHT_RANGE: (f32, f32) = (-8.0, 127.0 / 16.0);

type Line = [f32; LINE_CHANNELS];
type Own = [f32; CELL_CHANNELS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row {
    own: Own,
    message: Line,
    tilt: Line,
    gates: [Line; 2],
}

/// The arrays are by direction.
struct EmptyCell {
    index: usize,
    rows: [usize; 4],
    lines: [usize; 4],
    active: Own,
    /// The sum of its rows' messages.
    message: Line,
}

/// What the rows make of one board.
#[derive(Default)]
struct Picture {
    cells: Vec<EmptyCell>,
    /// The first stands for all that are too short for a five, and is zero.
    lines: Vec<Line>,
}

struct Trainee {
    rows: Vec<Row>,
    row_slopes: Vec<Row>,
    line_bias: Line,
    line_bias_slopes: Line,
    first: Layer<INPUTS, HIDDEN>,
    second: Layer<HIDDEN, HIDDEN>,
    policy: Layer<HIDDEN, CELL_CHANNELS>,
    /// Its first outputs are the value and the two margins. The rest only fill a vector.
    ends: Layer<HIDDEN, 16>,
    width: usize,
    /// By cell and direction: the number of its line.
    lines_of: Vec<[usize; 4]>,
    line_count: usize,
}

/// One position of a batch.
struct Lesson<'a> {
    cells: &'a [u8],
    mover: usize,
    best: &'a [f32],
    aim: Aim,
}

/// Answers each batch on standard input. A question and its answer are each a length and then named arrays.
pub fn serve() -> Result<()> {
    let mut length = [0; 8];
    while io::stdin().read_exact(&mut length).is_ok() {
        let mut question = vec![0; u64::from_le_bytes(length).try_into()?];
        io::stdin().read_exact(&mut question)?;
        let answer = slopes(&SafeTensors::deserialize(&question)?)?.to_bytes()?;
        io::stdout().write_all(&(answer.len() as u64).to_le_bytes())?;
        io::stdout().write_all(&answer)?;
        io::stdout().flush()?;
    }
    Ok(())
}

fn slopes(arrays: &SafeTensors) -> Result<Arrays> {
    let floats = |name: &str| anyhow::Ok(pod_collect_to_vec::<u8, f32>(arrays.tensor(name)?.data()));
    let (boards, rows) = (arrays.tensor("cells")?, pod_collect_to_vec(arrays.tensor("rows")?.data()));
    let (height, width) = (boards.shape()[1], boards.shape()[2]);
    let lines_of = lines_of(height, width);
    let mut trainee = Trainee {
        row_slopes: vec![Row::zeroed(); rows.len()],
        rows,
        line_bias: floats("line_bias")?[..].try_into()?,
        line_bias_slopes: Line::zeroed(),
        first: Layer::read(arrays, "first")?,
        second: Layer::read(arrays, "second")?,
        policy: Layer::read(arrays, "policy")?,
        ends: Layer::read(arrays, "ends")?,
        width,
        line_count: lines_of.as_flattened().iter().max().unwrap_or(&0) + 1,
        lines_of,
    };
    let (movers, targets, best, scores, shares) =
        (floats("mover")?, floats("target")?, floats("best")?, floats("score")?, floats("shares")?);
    let (area, mut answer) = (height * width, Arrays::default());
    let (mut empty, mut picture, mut empty_slopes) = (Picture::default(), Picture::default(), [0.0; INPUTS]);
    trainee.look(&vec![0; area], &mut empty);
    // The empty board's sums are taken off every board's, but not its peaks.
    let (mut offset, peaks) = (empty.pooled(), INPUTS - LINE_CHANNELS..);
    offset[peaks.clone()].fill(0.0);
    for (index, cells) in boards.data().chunks(area).enumerate() {
        let lesson = Lesson {
            cells,
            mover: movers[index] as usize,
            best: &best[index * area..][..area],
            aim: Aim { target: targets[index], score: scores[index], shares: shares.as_chunks().0[index] },
        };
        trainee.look(cells, &mut picture);
        let (losses, slopes) = trainee.learn(&lesson, &picture, &offset);
        add_times(&mut empty_slopes, &slopes, -1.0);
        answer.push("losses", &[losses.len()], &losses);
    }
    empty_slopes[peaks].fill(0.0);
    trainee.back(&empty, &empty_slopes, vec![Line::zeroed(); empty.lines.len()], &[], &Own::zeroed());

    trainee.row_slopes.iter().for_each(|row| answer.push::<f32>("rows", &[ROW_WIDTH], cast_slice(&[*row])));
    answer.push("line_bias", &[LINE_CHANNELS], &trainee.line_bias_slopes);
    trainee.first.write(&mut answer);
    trainee.second.write(&mut answer);
    trainee.policy.write(&mut answer);
    trainee.ends.write(&mut answer);
    Ok(answer)
}

fn lines_of(height: usize, width: usize) -> Vec<[usize; 4]> {
    let names = |cell: usize| {
        let (row, column) = (cell / width, cell % width);
        [4 * row, 4 * column + 1, 4 * (row + width - column) + 2, 4 * (row + column) + 3]
    };
    let mut lengths = vec![0; 4 * (height + width + 1)];
    (0..height * width).flat_map(names).for_each(|name| lengths[name] += 1);
    let long: Vec<usize> = (0..lengths.len()).filter(|&name| lengths[name] > REACH).collect();
    let number = |name| long.binary_search(&name).map_or(0, |place| place + 1);
    (0..height * width).map(|cell| names(cell).map(number)).collect()
}

impl Picture {
    /// The first layer's inputs, before the empty board's are taken off.
    fn pooled(&self) -> [f32; INPUTS] {
        let (mut own, mut sums, mut peaks) = (Own::zeroed(), Line::zeroed(), Line::zeroed());
        self.cells.iter().for_each(|cell| add_times(&mut own, &cell.active, 1.0 / 16.0));
        for line in &self.lines {
            add_times(&mut sums, line, 1.0 / 16.0);
            peaks = zip(&peaks, line, |peak, line| peak.fast_max(line * 0.5));
        }
        [&own[..], &sums, &peaks].concat().try_into().expect("these are the inputs")
    }
}

impl Trainee {
    fn look(&self, cells: &[u8], Picture { cells: empty, lines }: &mut Picture) {
        // Stones as an arm has them, inside a border of walls.
        let (stride, border) = (self.width + REACH, REACH * (self.width + REACH + 1));
        let place = |index: usize| border + index / self.width * stride + index % self.width;
        let mut stones = vec![0x11; place(cells.len()) + border];
        for (index, cell) in cells.iter().enumerate() {
            stones[place(index)] = cell & 1 | (cell & 2) << 3;
        }
        // By direction and way, every place's arm.
        let inside = border..place(cells.len());
        let arms = [1, stride, stride + 1, stride - 1].map(|step| {
            [step.wrapping_neg(), step].map(|step| {
                let mut arms = vec![0_u8; inside.len()];
                for far in 0..REACH {
                    let seen = &stones[border.wrapping_add(step.wrapping_mul(far + 1))..];
                    arms.iter_mut().zip(seen).for_each(|(arm, stone)| *arm |= stone << far);
                }
                arms
            })
        });
        empty.clear();
        *lines = vec![self.line_bias; self.line_count];
        for index in (0..cells.len()).filter(|&index| cells[index] & 3 == 0) {
            let (mut numbers, at) = ([0; 4], place(index) - border);
            for (number, [before, after]) in numbers.iter_mut().zip(&arms) {
                *number =
                    row_of(ARM_NUMBERS[usize::from(before[at])], ARM_NUMBERS[usize::from(after[at])]).into();
            }
            let (rows, mut own, mut message) =
                (numbers.map(|row| &self.rows[row]), Own::zeroed(), Line::zeroed());
            for row in rows {
                add(&mut own, &row.own);
                add(&mut message, &row.message);
            }
            for (row, line) in rows.into_iter().zip(self.lines_of[index]) {
                add(&mut lines[line], &clipped(&zip(&message, &row.tilt, Add::add), BYTE));
            }
            let active = clipped(&own, ACTIVE);
            empty.push(EmptyCell { index, rows: numbers, lines: self.lines_of[index], active, message });
        }
        lines.iter_mut().for_each(|line| *line = clipped(line, ACTIVE));
        lines[0] = Line::zeroed();
    }

    /// Adds one position's slopes. Returns its losses, and the slopes of the first layer's inputs.
    fn learn(
        &mut self,
        lesson: &Lesson,
        picture: &Picture,
        offset: &[f32; INPUTS],
    ) -> (ByLoss, [f32; INPUTS]) {
        let (side, mut pooled) = (lesson.mover, picture.pooled());
        add_times(&mut pooled, offset, -1.0);
        let first = clipped(&self.first.apply(side, &pooled), ACTIVE);
        let second = clipped(&self.second.apply(side, &first), ACTIVE);
        let [value, fall, rise, ..] = self.ends.apply(side, &second);

        let marks = lesson.aim.mark([value, fall, rise]);
        let mut slopes = [0.0; 16];
        slopes[..3].copy_from_slice(&marks.slopes);
        let slopes = self.ends.back(side, &second, &slopes);
        let mut slopes = self.second.back(side, &first, &passed(&slopes, &second, ACTIVE));

        let eighth = times(&first, 1.0 / 8.0);
        let move_weights = clipped(&self.policy.apply(side, &eighth), MOVE_WEIGHT_RANGE);
        let (policy_loss, logit_slopes, line_slopes) =
            self.rate(lesson, marks.policy_share, picture, &move_weights);
        let mut weight_slopes = Own::zeroed();
        for (cell, &slope) in picture.cells.iter().zip(&logit_slopes).filter(|(_, slope)| **slope != 0.0) {
            add_times(&mut weight_slopes, &cell.active, slope);
        }
        let weight_slopes = passed(&weight_slopes, &move_weights, MOVE_WEIGHT_RANGE);
        add_times(&mut slopes, &self.policy.back(side, &eighth, &weight_slopes), 1.0 / 8.0);

        let slopes = self.first.back(side, &pooled, &passed(&slopes, &first, ACTIVE));
        self.back(picture, &slopes, line_slopes, &logit_slopes, &move_weights);
        (marks.losses(policy_loss), slopes)
    }

    /// The policy's loss, and its slopes by each empty cell's logit and by each line. It adds those of the gates.
    fn rate(
        &mut self,
        lesson: &Lesson,
        share: f32,
        picture: &Picture,
        move_weights: &Own,
    ) -> (f32, Vec<f32>, Vec<Line>) {
        let seen: Vec<Line> = picture.lines.iter().map(|line| times(&clipped(line, BYTE), 2.0)).collect();
        let logit = |cell: &EmptyCell| {
            let mut sum = products(&cell.active, move_weights);
            for (row, line) in cell.rows.into_iter().zip(cell.lines) {
                sum += products(&seen[line], &self.rows[row].gates[lesson.mover]);
            }
            sum.reduce_add()
        };
        let choices = picture.cells.iter().enumerate().filter(|(_, cell)| lesson.cells[cell.index] == CHOICE);
        let logits: Vec<_> = choices.map(|(number, cell)| (number, cell, logit(cell))).collect();
        let top = logits.iter().fold(f32::MIN, |top, each| top.max(each.2));
        let scale = top + logits.iter().map(|each| (each.2 - top).exp()).sum::<f32>().ln();

        // A position with no best move has all zeros, and teaches no policy.
        let (mass, mut loss) = (lesson.best.iter().sum::<f32>(), 0.0);
        let (mut slopes, mut line_slopes) =
            (vec![0.0; picture.cells.len()], vec![Line::zeroed(); seen.len()]);
        for (number, cell, logit) in logits {
            loss += divergence(lesson.best[cell.index], logit - scale);
            let slope = share * (mass * (logit - scale).exp() - lesson.best[cell.index]);
            // Most moves are too unlikely to matter.
            if slope.abs() > 1e-4 * share {
                slopes[number] = slope;
                for (row, line) in cell.rows.into_iter().zip(cell.lines) {
                    add_times(&mut line_slopes[line], &self.rows[row].gates[lesson.mover], 2.0 * slope);
                    add_times(&mut self.row_slopes[row].gates[lesson.mover], &seen[line], slope);
                }
            }
        }
        (loss, slopes, line_slopes)
    }

    /// Adds the slopes of the rows, from those of the first layer's inputs, and the policy's of the lines and logits.
    fn back(
        &mut self,
        picture: &Picture,
        inputs: &[f32; INPUTS],
        mut lines: Vec<Line>,
        logits: &[f32],
        moves: &Own,
    ) {
        let own: Own = from_fn(|channel| inputs[channel] / 16.0);
        let [sums, mut peak_slopes]: [Line; 2] =
            from_fn(|part| from_fn(|channel| inputs[CELL_CHANNELS + part * LINE_CHANNELS + channel]));
        let peaks =
            picture.lines.iter().fold(Line::zeroed(), |peaks, line| zip(&peaks, line, f32x16::fast_max));
        for (slopes, line) in lines.iter_mut().zip(&picture.lines) {
            // A peak's slope goes to the first line that has it.
            let of_peaks =
                zip(&peak_slopes, &zip(line, &peaks, |line, peak| line.simd_eq(peak)), BitAnd::bitand);
            add_times(&mut peak_slopes, &of_peaks, -1.0);
            *slopes = passed(slopes, line, BYTE);
            add(slopes, &passed(&zip(&sums, &of_peaks, |sum, peak| sum * 0.0625 + peak * 0.5), line, ACTIVE));
            add(&mut self.line_bias_slopes, slopes);
        }
        for (number, cell) in picture.cells.iter().enumerate() {
            let (mut own, mut message) = (own, Line::zeroed());
            add_times(&mut own, moves, logits.get(number).copied().unwrap_or(0.0));
            let own = passed(&own, &cell.active, ACTIVE);
            for (row, line) in cell.rows.into_iter().zip(cell.lines) {
                let sent = zip(&cell.message, &self.rows[row].tilt, Add::add);
                let slopes = passed(&lines[line], &sent, BYTE);
                add(&mut self.row_slopes[row].tilt, &slopes);
                add(&mut message, &slopes);
            }
            for row in cell.rows {
                add(&mut self.row_slopes[row].own, &own);
                add(&mut self.row_slopes[row].message, &message);
            }
        }
    }
}
