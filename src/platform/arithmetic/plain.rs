//! The network's inner loops, in plain integers. Every other implementation gives the same bits.

/// The numbers that the network keeps for each cell.
pub(crate) const CHANNELS: usize = 64;

/// Numbers from -32 to 31, so that any four add up within a byte.
pub(crate) type WeightRow = [u8; CHANNELS];

/// A layer's weights and biases have so many bits after the point.
pub(crate) const LAYER_BITS: i32 = 12;

/// A number for each channel.
pub(crate) type Sums = [i16; CHANNELS];

/// The sum of a cell's four rows. Its positive numbers are *active*.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Features(pub WeightRow);

impl Features {
    pub const ZERO: Self = Self([0; CHANNELS]);

    #[inline(always)]
    pub fn active(&self, channel: usize) -> i8 {
        (self.0[channel] as i8).max(0)
    }
}

/// From twice `PAIRS` inputs to `OUT` outputs.
#[repr(C, align(64))]
pub(crate) struct Layer<const PAIRS: usize, const OUT: usize> {
    pub weights: [[[i16; 2]; OUT]; PAIRS],
    pub biases: [i32; OUT],
}

pub(crate) trait Arithmetic: Copy {
    /// Swaps one of the rows of `cell`, and adds the change of its active numbers to `changes`.
    fn exchange(self, cell: &mut Features, old: &WeightRow, new: &WeightRow, changes: &mut Sums);
    /// The product of the active numbers and `weights`.
    fn dot(self, cell: &Features, weights: &[i8; CHANNELS]) -> i32;
    /// The outputs, clipped to `floor` and to the range of their type. `OUT` is a multiple of 16.
    fn apply<const PAIRS: usize, const OUT: usize>(
        self,
        layer: &Layer<PAIRS, OUT>,
        input: &[i16],
        floor: i16,
    ) -> [i16; OUT];
}

/// Work that can run on any arithmetic. To gain from vectors, it must be inlined down to their use.
pub(crate) trait NetworkJob {
    type Output;
    fn run(self, arithmetic: impl Arithmetic) -> Self::Output;
}

#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Arithmetic for Plain {
    #[inline(always)]
    fn exchange(self, cell: &mut Features, old: &WeightRow, new: &WeightRow, changes: &mut Sums) {
        let before = *cell;
        for channel in 0..CHANNELS {
            cell.0[channel] = before.0[channel].wrapping_sub(old[channel]).wrapping_add(new[channel]);
            changes[channel] += i16::from(cell.active(channel) - before.active(channel));
        }
    }

    #[inline(always)]
    fn dot(self, cell: &Features, weights: &[i8; CHANNELS]) -> i32 {
        (0..CHANNELS)
            .map(|channel| i32::from(i16::from(cell.active(channel)) * i16::from(weights[channel])))
            .sum()
    }

    fn apply<const PAIRS: usize, const OUT: usize>(
        self,
        layer: &Layer<PAIRS, OUT>,
        input: &[i16],
        floor: i16,
    ) -> [i16; OUT] {
        let mut sums = layer.biases;
        for (pair, weights) in input.as_chunks::<2>().0.iter().zip(&layer.weights) {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let product = |i: usize| i32::from(pair[i]) * i32::from(weights[i]);
                *sum = sum.wrapping_add(product(0).wrapping_add(product(1)));
            }
        }
        sums.map(|sum| (sum >> LAYER_BITS).clamp(floor.into(), i16::MAX.into()) as i16)
    }
}
