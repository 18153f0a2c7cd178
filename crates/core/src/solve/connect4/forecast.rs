//! A small network that guesses the score of a 7x6 position.
//!
//! It only chooses what is asked first, so it cannot make a score wrong. It uses integers and plain
//! floating-point operations, so every processor searches the same tree.

use std::ops::RangeInclusive;

use super::geometry::Geometry;
use super::node::Node;
use crate::bitboard::Bitboard;
use crate::platform::{Lanes, Portable};
use crate::solve::bounds::{Bounds, win_in};

/// In plies. A question that goes no deeper is too cheap to be worth a forecast.
pub(super) const SHORT_WIN: u32 = 13;
/// The network has learnt from positions with up to this many stones.
pub(super) const MOST_STONES: u32 = 23;

const GEOMETRY: &Geometry = &Geometry::STANDARD;
pub(super) const PLANES: usize = 9;
/// The bits of a 7x6 bitboard.
const PLANE_BITS: usize = 49;
const WIDTH: usize = 128;
const HIDDEN: usize = 32;
const HIGHEST_SCORE: i32 = 21;
const SCORES: usize = 2 * HIGHEST_SCORE as usize + 1;
/// What a weight of 1 is stored as.
const WEIGHT_UNIT: i32 = 64;

/// The three layers in a row, as `python -m training forecast` writes them. The first has a row of bytes for each input,
/// and the others one for each output, X's to move and then O's.
static WEIGHTS: &[u8; PLANES * PLANE_BITS * WIDTH + 2 * HIDDEN * WIDTH + 2 * SCORES * HIDDEN] =
    include_bytes!("forecast.net");

/// How likely each score is, in proportion, from the lowest.
pub(super) struct Forecast([f32; SCORES]);

impl Forecast {
    pub fn of(node: &Node<u64>) -> Self {
        let (first, later) = bytemuck::cast_slice::<u8, i8>(WEIGHTS).split_at(PLANES * PLANE_BITS * WIDTH);
        let (second, third) = later.split_at(2 * HIDDEN * WIDTH);
        let mut sums = [0_i16; WIDTH];
        for (plane, rows) in planes(node).into_iter().zip(first.as_chunks::<WIDTH>().0.chunks(PLANE_BITS)) {
            for bit in plane.indices() {
                sums.iter_mut().zip(&rows[bit as usize]).for_each(|(sum, &weight)| *sum += i16::from(weight));
            }
        }
        let side = usize::from(!is_x_to_move(node));
        let hidden: [i16; HIDDEN] = layer(&second.as_chunks().0[side * HIDDEN..], sums);
        let logits: [i16; SCORES] = layer(&third.as_chunks().0[side * SCORES..], hidden);
        let highest = logits.into_iter().fold(i16::MIN, i16::max);
        // No score is ruled out, however wrong the network is.
        Self(
            logits
                .map(|logit| libm::expf((f32::from(logit) - f32::from(highest)) / WEIGHT_UNIT as f32) + 1e-6),
        )
    }

    fn weight_of(&self, scores: RangeInclusive<i32>) -> f32 {
        scores.map(|score| self.0[(score + HIGHEST_SCORE) as usize]).sum()
    }

    /// The next question about a position with `empty` cells.
    pub fn target(&self, bounds: Bounds, empty: u32) -> i32 {
        // The network misses some short wins, and a deep question would make them dear. So they are ruled out first.
        let (win, loss) = (win_in(SHORT_WIN, empty), -win_in(SHORT_WIN - 1, empty));
        let median = self.median(bounds);
        let wins = if win > median { self.weight_of(win..=bounds.upper) } else { 0.0 };
        let losses = if loss + 1 < median { self.weight_of(bounds.lower..=loss) } else { 0.0 };
        match () {
            () if wins > losses => win,
            () if losses > 0.0 => loss + 1,
            () => median,
        }
    }

    /// The target that splits the likely scores within `bounds` most evenly.
    fn median(&self, bounds: Bounds) -> i32 {
        let half = self.weight_of(bounds.lower..=bounds.upper) / 2.0;
        let imbalance = |&target: &i32| (self.weight_of(bounds.lower..=target - 1) - half).abs().to_bits();
        // The bits of positive numbers are in the order of their values.
        (bounds.lower + 1..=bounds.upper).min_by_key(imbalance).expect("the score is not yet known")
    }
}

/// Applies a ReLU to `inputs`, and then the first `rows`.
#[inline(always)]
fn layer<const IN: usize, const OUT: usize>(rows: &[[i8; IN]], inputs: [i16; IN]) -> [i16; OUT] {
    let active = inputs.map(|input| input.max(0));
    std::array::from_fn(|output| {
        let products =
            rows[output].iter().zip(&active).map(|(&weight, &input)| i32::from(weight) * i32::from(input));
        (products.sum::<i32>() / WEIGHT_UNIT) as i16
    })
}

/// The sets of cells that the network sees. X's come before O's whoever is to move, since the rows that favour a side
/// depend on its colour.
pub(super) fn planes(node: &Node<u64>) -> [u64; PLANES] {
    let empty = GEOMETRY.cells::<u64>() & !node.occupied;
    let side = |stones: u64, threats: u64| {
        let (stones_in_lanes, room) = (Portable::<1>::splat(stones), Portable::<1>::splat(stones | empty));
        let makers = GEOMETRY.threat_makers(room, stones_in_lanes).lane(0);
        [stones, threats, makers & empty, empty & !GEOMETRY.on_lines(room).lane(0)]
    };
    let (ours, theirs) = (side(node.mover, node.threats), side(node.opponent(), node.enemy_threats));
    let ([a, b, c, d], [e, f, g, h]) = if is_x_to_move(node) { (ours, theirs) } else { (theirs, ours) };
    // The spare row is always set, and so carries the biases.
    [a, b, c, d, e, f, g, h, node.safe | GEOMETRY.spare_row::<u64>()]
}

fn is_x_to_move(node: &Node<u64>) -> bool {
    node.occupied.count_ones().is_multiple_of(2)
}
