//! What a type of eight lanes can do.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::bitboard::{Bitboard, NativeBitboard};
use crate::platform::memory::CacheLine;

pub(crate) const LANES: usize = 8;

/// One bit a lane.
pub(crate) type Mask = u8;

/// A word for each lane, as the low and the high 64 bits.
pub(crate) type Halves = [[u64; LANES]; 2];

/// A board in each lane.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    type Bitboard: NativeBitboard;
    /// A number in each lane.
    type Numbers: Vector;

    fn splat(word: Self::Bitboard) -> Self;
    fn from_halves(halves: &Halves) -> Self;
    fn lane(&self, index: usize) -> Self::Bitboard;
    /// Shifts by 1 to 63 bits.
    fn up(self, distance: u32) -> Self;
    fn down(self, distance: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// `self` in the lanes where `test` is not zero, else `other`.
    fn where_any(self, test: Self::Numbers, other: Self) -> Self;
    /// Not zero in the lanes that have a bit.
    fn folded(self) -> Self::Numbers;
    fn count(self) -> Self::Numbers;

    /// The lanes that have a bit.
    #[inline(always)]
    fn any(self) -> Mask {
        self.folded().nonzero()
    }

    /// 1 in the lanes that have a bit.
    #[inline(always)]
    fn presence(self) -> Self::Numbers {
        Self::Numbers::splat(1).where_any(self.folded(), Self::Numbers::splat(0))
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.plus(Self::splat(!Self::Bitboard::EMPTY))
    }
}

/// Eight lanes of 64 bits.
pub(crate) trait Vector: Lanes<Bitboard = u64, Numbers = Self> {
    /// Each word as a relaxed atomic load would read it.
    fn load(line: &CacheLine) -> Self;
    fn nonzero(self) -> Mask;
    /// The lanes that are less than `other`'s, unsigned.
    fn less(self, other: Self) -> Mask;
    /// The products of the low 32 bits. Their own low 32 bits are right for a negative factor too.
    fn times(self, factor: i32) -> Self;
    /// The low 16 bits of each lane.
    fn shorts(self) -> [u16; LANES];
    /// The least of `values` in the lanes of `among`, and its first lane. `u16::MAX` if there is none.
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize);
    /// Calls `work` as a function of its own, compiled for these registers. Whatever it inlines is too.
    fn enabled<T>(work: impl FnOnce() -> T) -> T;

    /// Calls `work`, a long run of lane arithmetic. Without real vectors, inlining it only slows the compiler.
    #[inline(always)]
    fn stretch<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Work that can run on any kind of vector.
pub(crate) trait LaneJob {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// The bit operators of a lane type, from an expression for each in `$a` and `$b`.
macro_rules! bit_operators {
    ([$($generics:tt)*] $lanes:ty, |$a:ident, $b:ident| & $and:expr, | $or:expr, ^ $xor:expr) => {
        bit_operators!([$($generics)*] $lanes, BitAnd bitand |$a, $b| $and);
        bit_operators!([$($generics)*] $lanes, BitOr bitor |$a, $b| $or);
        bit_operators!([$($generics)*] $lanes, BitXor bitxor |$a, $b| $xor);
        impl<$($generics)*> std::ops::Not for $lanes {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }
    };
    ([$($generics:tt)*] $lanes:ty, $operator:ident $method:ident |$a:ident, $b:ident| $result:expr) => {
        impl<$($generics)*> std::ops::$operator for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
    };
}
pub(crate) use bit_operators;

/// The lanes of `mask`, lowest first.
#[inline(always)]
pub(crate) fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
