//! Sets of cells as machine words of three sizes.

use std::array;
use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// An unsigned integer used as a set of bits.
pub trait Bitboard:
    Copy
    + Debug
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const EMPTY: Self;

    fn bit(index: u32) -> Self;
    /// A shift towards the high bits, by any distance.
    fn up(self, distance: u32) -> Self;
    /// A shift towards the low bits, by any distance.
    fn down(self, distance: u32) -> Self;
    /// As `up` and `down`, for a distance under 64. That makes two-word shifts far cheaper.
    #[inline(always)]
    fn step_up(self, distance: u32) -> Self {
        self.up(distance % 64)
    }
    #[inline(always)]
    fn step_down(self, distance: u32) -> Self {
        self.down(distance % 64)
    }
    /// Wrapping addition.
    fn plus(self, other: Self) -> Self;
    fn count(self) -> u32;
    /// The index of the lowest bit, which must exist.
    fn first(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.plus(!Self::EMPTY)
    }

    /// The indices of the bits, lowest first.
    fn indices(self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self), |rest| Some(rest.without_first()))
            .take_while(|rest| rest.any())
            .map(Self::first)
    }
}

/// A word that the processor handles whole.
pub(crate) trait NativeBitboard: Bitboard + Ord {
    /// The low bits of `bits`.
    fn from_u128(bits: u128) -> Self;
    fn to_u128(self) -> u128;
}

macro_rules! native_word {
    ($word:ty) => {
        impl NativeBitboard for $word {
            #[inline(always)]
            fn from_u128(bits: u128) -> Self {
                bits as Self
            }
            #[inline(always)]
            fn to_u128(self) -> u128 {
                self.into()
            }
        }

        impl Bitboard for $word {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn bit(index: u32) -> Self {
                1 << index
            }
            #[inline(always)]
            fn up(self, distance: u32) -> Self {
                self.unbounded_shl(distance)
            }
            #[inline(always)]
            fn down(self, distance: u32) -> Self {
                self.unbounded_shr(distance)
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
        }
    };
}
native_word!(u64);
native_word!(u128);

const LIMBS: usize = 11;

/// 704 bits, lowest limb first: enough for 26 columns of 26 cells and a spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WideBitboard([u64; LIMBS]);

impl WideBitboard {
    /// The 64 bits from bit `start` on, with zeros beyond either end.
    fn limb_at(&self, start: isize) -> u64 {
        let limb = |index: isize| u128::from(self.0.get(index as usize).copied().unwrap_or(0));
        let index = start.div_euclid(64);
        ((limb(index + 1) << 64 | limb(index)) >> start.rem_euclid(64)) as u64
    }
}

macro_rules! limb_by_limb {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for WideBitboard {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
limb_by_limb!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for WideBitboard {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

impl Bitboard for WideBitboard {
    const EMPTY: Self = Self([0; LIMBS]);

    fn bit(index: u32) -> Self {
        let mut word = Self::EMPTY;
        word.0[index as usize / 64] = 1 << (index % 64);
        word
    }

    fn up(self, distance: u32) -> Self {
        Self(array::from_fn(|i| self.limb_at(64 * i as isize - distance as isize)))
    }

    fn down(self, distance: u32) -> Self {
        Self(array::from_fn(|i| self.limb_at(64 * i as isize + distance as isize)))
    }

    fn plus(self, other: Self) -> Self {
        let mut carry = 0;
        Self(array::from_fn(|i| {
            let sum = u128::from(self.0[i]) + u128::from(other.0[i]) + carry;
            carry = sum >> 64;
            sum as u64
        }))
    }

    fn count(self) -> u32 {
        self.0.iter().map(|limb| limb.count_ones()).sum()
    }

    fn first(self) -> u32 {
        let index = self.0.iter().position(|&limb| limb != 0).expect("the word has a bit");
        64 * index as u32 + self.0[index].trailing_zeros()
    }
}
