//! The network's inner loops, in plain integers. Every other implementation gives the same bits.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
pub(super) use inarow_network::LAYER_BITS;

/// The channels that the inner loops work on at once.
pub(crate) const BLOCK: usize = 32;

/// A small number for each channel of a block. The positive ones are *active*.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [i8; BLOCK]);

/// A sum for each channel of a block: first the even ones and then the odd, as a vector of bytes splits most cheaply so.
/// All arithmetic on them wraps.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Sums(pub [i16; BLOCK]);

/// From twice `PAIRS` inputs to `OUT` outputs.
#[repr(C, align(64))]
pub(crate) struct Layer<const PAIRS: usize, const OUT: usize> {
    pub weights: [[[i16; 2]; OUT]; PAIRS],
    pub biases: [i32; OUT],
}

/// The provided methods are the plain ones. The compiler does not turn them into good vector code, so each kind has its own.
pub(crate) trait Arithmetic: Copy {
    /// `sum - old + new`, wrapping.
    #[inline(always)]
    fn exchange(self, Block(sum): Block, Block(old): Block, Block(new): Block) -> Block {
        Block(from_fn(|i| sum[i].wrapping_sub(old[i]).wrapping_add(new[i])))
    }
    /// Takes the active numbers of the sum of the two `old` blocks out of `sums`, and puts those of `new` in. Each is at
    /// most 127.
    fn add_change(self, sums: Sums, old: [Block; 2], new: [Block; 2]) -> Sums;
    /// Adds the active numbers of `more` to `sums`.
    #[inline(always)]
    fn add_active(self, Sums(sums): Sums, Sums(more): Sums) -> Sums {
        Sums(from_fn(|i| sums[i].wrapping_add(more[i].max(0))))
    }
    #[inline(always)]
    fn higher(self, Sums(one): Sums, Sums(other): Sums) -> Sums {
        Sums(from_fn(|i| one[i].max(other[i])))
    }
    /// The active numbers, at most 127.
    fn narrow(self, sums: Sums) -> Block;
    /// The products of active numbers with their weights, summed. Those of `gated` are all active, and their weights
    /// lie within -32..31.
    fn dot(self, own: [[Block; 2]; 2], gated: [[Block; 2]; 4]) -> i32;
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
#[cfg(not(wasm_host))]
pub(super) struct Plain;

#[cfg(not(wasm_host))]
impl Arithmetic for Plain {
    #[inline(always)]
    fn add_change(self, Sums(sums): Sums, old: [Block; 2], new: [Block; 2]) -> Sums {
        let active = |[one, other]: &[Block; 2], i: usize| one.0[i].saturating_add(other.0[i]).max(0);
        let changes: [i8; BLOCK] = from_fn(|i| active(&new, i) - active(&old, i));
        let pairs: [i16; BLOCK / 2] =
            from_fn(|i| i16::from_le_bytes([changes[2 * i] as u8, changes[2 * i + 1] as u8]));
        let [even, odd]: [[i16; BLOCK / 2]; 2] = bytemuck::cast(sums);
        bytemuck::cast::<[[i16; BLOCK / 2]; 2], _>([
            from_fn(|i| even[i].wrapping_add(pairs[i] << 8 >> 8)),
            from_fn(|i| odd[i].wrapping_add(pairs[i] >> 8)),
        ])
    }

    #[inline(always)]
    fn narrow(self, Sums(sums): Sums) -> Block {
        Block(from_fn(|i| sums[i / 2 + i % 2 * (BLOCK / 2)].clamp(0, i8::MAX.into()) as i8))
    }

    #[inline(always)]
    fn dot(self, own: [[Block; 2]; 2], gated: [[Block; 2]; 4]) -> i32 {
        let dot = |[Block(numbers), Block(weights)]: &[Block; 2]| {
            (0..BLOCK).map(|i| i32::from(i16::from(numbers[i].max(0)) * i16::from(weights[i]))).sum::<i32>()
        };
        own.iter().chain(&gated).map(dot).sum()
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
