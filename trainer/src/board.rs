//! The network's cells and lines on one board, forwards and backwards.
//!
//! A move changes few cells, so a game is far cheaper to learn from than its positions one by one. The slopes of the
//! sums over the board and over each line are kept as running totals. A cell's own slope is then how much those have
//! grown between the move that made it what it is and the move that changes it.

use bytemuck::Zeroable;
use wide::f32x8;

use crate::rows::{ARM_NUMBERS, REACH, row_of};
use crate::shape::{BYTE_LIMIT, CellVector, LineVector, PEAK_SCALE, Pool, Row};

/// Rows of places, with room for the widest board and a border.
const STRIDE: usize = 32;
const STEPS: [isize; 4] = [1, STRIDE as isize, STRIDE as isize + 1, 1 - STRIDE as isize];
/// What a place holds, as the lowest bits of an arm's halves.
const STONES: [u8; 2] = [0x01, 0x10];
const WALL: u8 = 0x11;
/// A gate counts double, since its range would be too small otherwise.
const GATE_SCALE: f32 = 2.0;

/// The rows, and where their slopes go.
pub struct Table<'a> {
    pub rows: &'a [Row],
    pub slopes: &'a mut [Row],
}

/// An empty cell. Its arrays of two are by side.
#[derive(Clone, Copy, Zeroable)]
struct Cell {
    active: [CellVector; 2],
    /// By direction.
    messages: [[LineVector; 2]; 4],
    active_slope: [CellVector; 2],
    message_slopes: [[LineVector; 2]; 4],
    rows: [u16; 4],
    lines: [u8; 4],
    place: usize,
}

#[derive(Clone, Copy, Zeroable)]
struct Line {
    sum: [LineVector; 2],
    slope: [LineVector; 2],
}

#[derive(Clone)]
pub struct Board {
    places: Vec<u8>,
    /// The cell on each place.
    cell_numbers: Vec<u16>,
    cells: Vec<Cell>,
    /// The first stands for all that are too short for a five. It stays inactive.
    lines: Vec<Line>,
    sum: [CellVector; 2],
    sum_slope: [CellVector; 2],
}

impl Board {
    pub fn new([width, height]: [usize; 2], rows: &[Row], line_bias: [LineVector; 2]) -> Self {
        let places = vec![WALL; STRIDE * (height + 2 * REACH + 2)];
        let mut board = Self {
            cell_numbers: vec![0; places.len()],
            places,
            cells: vec![Cell::zeroed(); width * height],
            lines: vec![Line { sum: [LineVector::splat(-1e3); 2], ..Line::zeroed() }],
            sum: Zeroable::zeroed(),
            sum_slope: Zeroable::zeroed(),
        };
        for (number, cell) in board.cells.iter_mut().enumerate() {
            cell.place = (number / width + REACH + 1) * STRIDE + number % width;
            (board.places[cell.place], board.cell_numbers[cell.place]) = (0, number as u16);
        }
        for number in 0..board.cells.len() {
            for (direction, step) in STEPS.into_iter().enumerate() {
                let first = board.cells[number].place;
                let along = (0..).map(|far| first.wrapping_add_signed(far * step));
                let places: Vec<_> = along.take_while(|&place| board.places[place] == 0).collect();
                if places.len() > REACH && board.places[first.wrapping_add_signed(-step)] == WALL {
                    for place in places {
                        board.cells[usize::from(board.cell_numbers[place])].lines[direction] =
                            board.lines.len() as u8;
                    }
                    board.lines.push(Line { sum: line_bias, ..Line::zeroed() });
                }
            }
        }
        (0..board.cells.len()).for_each(|number| board.vacate(number, rows));
        board
    }

    pub fn play(&mut self, number: usize, side: usize, table: &mut Table) {
        self.close(number, table);
        self.places[self.cells[number].place] = STONES[side];
        self.refresh_around(number, table);
    }

    pub fn undo(&mut self, number: usize, table: &mut Table) {
        self.places[self.cells[number].place] = 0;
        self.vacate(number, table.rows);
        self.refresh_around(number, table);
    }

    /// Hands over all the slopes that are still held. Returns that of the lines' bias.
    pub fn finish(mut self, table: &mut Table) -> [LineVector; 2] {
        for number in 0..self.cells.len() {
            if self.places[self.cells[number].place] == 0 {
                self.close(number, table);
            }
        }
        [0, 1].map(|side| self.lines.iter().fold(LineVector::ZERO, |sum, line| sum + line.slope[side]))
    }

    pub fn pool(&self) -> [Pool; 2] {
        [0, 1].map(|side| {
            let mut pool = Pool { cells: self.sum[side], ..Pool::zeroed() };
            for line in &self.lines {
                pool.lines += line.sum[side].relu();
                pool.peaks = pool.peaks.zip(line.sum[side], f32x8::fast_max);
            }
            Pool { peaks: pool.peaks * PEAK_SCALE, ..pool }
        })
    }

    /// Takes back the `slope` of the board's `pool`.
    pub fn learn_pool(&mut self, pool: [Pool; 2], slope: [Pool; 2]) {
        for (side, mut slope) in slope.into_iter().enumerate() {
            let peaks = pool[side].peaks * PEAK_SCALE.recip();
            self.sum_slope[side] += slope.cells;
            for line in &mut self.lines {
                // Of lines that tie for a peak, the first takes all its slope.
                let later = slope.peaks.where_positive(peaks - line.sum[side]);
                let own = slope.lines + (slope.peaks - later) * PEAK_SCALE;
                line.slope[side] += own.where_positive(line.sum[side]);
                slope.peaks = later;
            }
        }
    }

    /// The logit of a move. `weights` are for the mover's half and then for the other.
    #[inline(always)]
    pub fn rate(&self, number: usize, mover: usize, weights: &[CellVector; 2], rows: &[Row]) -> f32 {
        let (cell, mut own, mut gated) = (&self.cells[number], f32x8::ZERO, [f32x8::ZERO; 2]);
        for (role, side) in [mover & 1, !mover & 1].into_iter().enumerate() {
            own = cell.active[side].dot_onto(weights[role], own);
            for (row, line) in cell.rows.into_iter().zip(cell.lines) {
                let seen = self.lines[usize::from(line)].sum[side].relu().at_most(BYTE_LIMIT);
                gated[role] = seen.dot_onto(rows[usize::from(row)][side].gates[role], gated[role]);
            }
        }
        (own + (gated[0] + gated[1]) * GATE_SCALE).reduce_add()
    }

    /// Takes back the `slope` of [`Board::rate`]. Returns the cell's active numbers, in the order of `weights`.
    #[inline(always)]
    pub fn learn_rating(
        &mut self,
        number: usize,
        mover: usize,
        weights: &[CellVector; 2],
        slope: f32,
        table: &mut Table,
    ) -> [CellVector; 2] {
        let cell = &mut self.cells[number];
        for (role, side) in [mover & 1, !mover & 1].into_iter().enumerate() {
            cell.active_slope[side].add_scaled(weights[role], slope);
            for (row, line) in cell.rows.into_iter().zip(cell.lines) {
                let (row, line) = (usize::from(row), &mut self.lines[usize::from(line)]);
                let seen = line.sum[side].relu().at_most(BYTE_LIMIT);
                table.slopes[row][side].gates[role].add_scaled(seen, GATE_SCALE * slope);
                let gate = table.rows[row][side].gates[role].where_positive(seen);
                line.slope[side].add_scaled(
                    gate.where_positive(LineVector::splat(BYTE_LIMIT) - seen),
                    GATE_SCALE * slope,
                );
            }
        }
        [cell.active[mover & 1], cell.active[!mover & 1]]
    }

    #[inline(always)]
    fn row_at(&self, place: usize, step: isize) -> u16 {
        let arm = |step: isize| {
            (0..REACH).fold(0, |arm, far| {
                arm | self.places[place.wrapping_add_signed((far as isize + 1) * step)] << far
            })
        };
        row_of(ARM_NUMBERS[usize::from(arm(step))], ARM_NUMBERS[usize::from(arm(-step))])
    }

    fn vacate(&mut self, number: usize, rows: &[Row]) {
        self.cells[number].rows = STEPS.map(|step| self.row_at(self.cells[number].place, step));
        self.open(number, rows);
    }

    fn refresh_around(&mut self, number: usize, table: &mut Table) {
        let middle = self.cells[number].place;
        for (direction, step) in STEPS.into_iter().enumerate() {
            for place in [-4, -3, -2, -1, 1, 2, 3, 4].map(|far| middle.wrapping_add_signed(far * step)) {
                if self.places[place] != 0 {
                    continue;
                }
                let (neighbour, row) = (usize::from(self.cell_numbers[place]), self.row_at(place, step));
                if row != self.cells[neighbour].rows[direction] {
                    self.close(neighbour, table);
                    self.cells[neighbour].rows[direction] = row;
                    self.open(neighbour, table.rows);
                }
            }
        }
    }

    /// Works out a cell from its rows, and adds it to the sums.
    fn open(&mut self, number: usize, rows: &[Row]) {
        let cell = &mut self.cells[number];
        let [a, b, c, d] = [0, 1, 2, 3].map(|direction| &rows[usize::from(cell.rows[direction])]);
        for side in 0..2 {
            let halves = [&a[side], &b[side], &c[side], &d[side]];
            let active = (halves[0].cell + halves[1].cell + halves[2].cell + halves[3].cell).relu();
            let message = halves[0].message + halves[1].message + halves[2].message + halves[3].message;
            (cell.active[side], cell.active_slope[side]) = (active, self.sum_slope[side] * -1.0);
            self.sum[side] += active;
            for (direction, half) in halves.into_iter().enumerate() {
                let line = &mut self.lines[usize::from(cell.lines[direction])];
                let sent = (message + half.tilt).relu().at_most(BYTE_LIMIT);
                (cell.messages[direction][side], cell.message_slopes[direction][side]) =
                    (sent, line.slope[side] * -1.0);
                line.sum[side] += sent;
            }
        }
    }

    /// Takes a cell out of the sums, and hands its slopes to its rows.
    fn close(&mut self, number: usize, table: &mut Table) {
        let cell = &self.cells[number];
        for side in 0..2 {
            self.sum[side] -= cell.active[side];
            let slope = (cell.active_slope[side] + self.sum_slope[side]).where_positive(cell.active[side]);
            let mut message_slope = LineVector::ZERO;
            for direction in 0..4 {
                let (line, sent) =
                    (&mut self.lines[usize::from(cell.lines[direction])], cell.messages[direction][side]);
                line.sum[side] -= sent;
                let tilt_slope =
                    (cell.message_slopes[direction][side] + line.slope[side]).where_positive(sent);
                table.slopes[usize::from(cell.rows[direction])][side].tilt += tilt_slope;
                message_slope += tilt_slope;
            }
            for row in cell.rows {
                let half = &mut table.slopes[usize::from(row)][side];
                half.cell += slope;
                half.message += message_slope;
            }
        }
    }
}
