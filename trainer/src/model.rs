//! The numbers that are learnt, and the network that they add up to.

use anyhow::{Result, ensure};
use bytemuck::{Zeroable, bytes_of, cast, cast_slice, cast_slice_mut};
use rand::{Rng, RngExt};
use wide::{CmpGt, CmpLt, f32x8};

use crate::head::Layer;
use crate::network::{Dense, Network};
use crate::shape::{FlatHalfRow, HalfRow, Row, STEPS};
use crate::traits::Traits;

/// One side's numbers, or their slopes.
#[derive(Clone)]
pub struct Colour {
    /// By trait.
    vectors: Vec<FlatHalfRow>,
    dense: Box<[Dense; 1]>,
}

/// X's numbers and then O's. Where the rules treat them alike, one set serves both.
pub struct Model {
    pub traits: Traits,
    pub colours: Vec<Colour>,
    /// The rows of the network that the run started from. The vectors add to them.
    base: Vec<Row>,
}

impl Colour {
    pub fn zeroed(traits: &Traits) -> Self {
        Self { vectors: vec![FlatHalfRow::ZERO; traits.count], dense: bytemuck::zeroed_box() }
    }

    fn random(traits: &Traits, random: &mut impl Rng) -> Self {
        let mut colour = Self::zeroed(traits);
        for vector in &mut colour.vectors[..traits.first_whole] {
            scatter(vector.numbers_mut(), 0.1, random);
            *vector = cast(HalfRow { gates: Zeroable::zeroed(), ..cast(*vector) });
        }
        let head = &mut colour.dense[0].head;
        scatter_layer(&mut head.first, random);
        scatter_layer(&mut head.second, random);
        scatter_layer(&mut head.value, random);
        scatter_layer(&mut head.policy, random);
        colour
    }

    /// The vectors of whole lines, those of the other traits, and the dense weights.
    pub fn groups(&mut self, traits: &Traits) -> [&mut [f32x8]; 3] {
        let (shared, whole) = self.vectors.split_at_mut(traits.first_whole);
        [cast_slice_mut(whole), cast_slice_mut(shared), cast_slice_mut(&mut self.dense[..])]
    }
}

fn scatter(numbers: &mut [f32], reach: f32, random: &mut impl Rng) {
    numbers.fill_with(|| random.random_range(-reach..reach));
}

fn scatter_layer<const IN: usize, const OUT: usize>(layer: &mut Layer<IN, OUT>, random: &mut impl Rng) {
    scatter(cast_slice_mut(&mut layer.0), (3.0 / IN as f32).sqrt(), random);
}

impl Model {
    pub fn random(colours: usize, random: &mut impl Rng) -> Self {
        let traits = Traits::new();
        Self { colours: vec![Colour::random(&traits, random); colours], traits, base: Network::zeroed().rows }
    }

    pub fn starting_from(Network { rows, dense }: Network, colours: usize) -> Result<Self> {
        let is_alike = bytes_of(&dense[0]) == bytes_of(&dense[1]);
        ensure!(is_alike || colours == 2, "X and O have weights of their own in it, so it needs --by-colour");
        let traits = Traits::new();
        let colour = |&dense| Colour { dense: Box::new([dense]), ..Colour::zeroed(&traits) };
        Ok(Self { colours: dense[..colours].iter().map(colour).collect(), traits, base: rows })
    }

    /// With `rounds`, the rows and the lines' bias are as coarse as the engine has them.
    pub fn build(&self, rounds: bool, network: &mut Network) {
        let round = |numbers: f32x8| if rounds { (numbers * STEPS).round() / STEPS } else { numbers };
        for side in 0..2 {
            let colour = &self.colours[side % self.colours.len()];
            for ((row, traits), base) in network.rows.iter_mut().zip(&self.traits.of_row).zip(&self.base) {
                let base: FlatHalfRow = cast(base[side]);
                let sum = traits[side].iter().fold(base, |sum, &number| sum + colour.vectors[number]);
                let sum = sum.at_most(1.0 - 1.0 / STEPS);
                row[side] = cast(sum.zip(FlatHalfRow::splat(-1.0), |sum, floor| round(sum.fast_max(floor))));
            }
            network.dense[side] = colour.dense[0];
            network.dense[side].line_bias.0 = colour.dense[0].line_bias.0.map(round);
        }
    }

    /// Moves the `slopes` of `network` to the numbers that it was built from.
    pub fn gather(&self, network: &Network, slopes: &mut Network, into: &mut [Colour]) {
        for side in 0..2 {
            let colour = &mut into[side % self.colours.len()];
            for ((slope, row), traits) in slopes.rows.iter_mut().zip(&network.rows).zip(&self.traits.of_row) {
                let slope: FlatHalfRow = cast(std::mem::replace(&mut slope[side], HalfRow::zeroed()));
                // A clipped weight may only come back into its range.
                let slope = slope.zip(cast(row[side]), |slope, weight| {
                    let can_fall = weight.cmp_gt(f32x8::splat(-1.0));
                    slope
                        & slope
                            .cmp_gt(f32x8::ZERO)
                            .blend(can_fall, weight.cmp_lt(f32x8::splat(1.0 - 1.0 / STEPS)))
                });
                traits[side].iter().for_each(|&number| colour.vectors[number] += slope);
            }
            let dense: &[f32] = cast_slice(&slopes.dense[side..=side]);
            let sums: &mut [f32] = cast_slice_mut(&mut colour.dense[..]);
            sums.iter_mut().zip(dense).for_each(|(sum, slope)| *sum += slope);
            slopes.dense[side] = Dense::zeroed();
        }
    }
}
