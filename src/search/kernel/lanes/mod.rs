//! Eight boards side by side, in whatever registers the processor has. The kernel is written once over these
//! traits, and every implementation gives the same bits.

mod portable;
mod wide;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor, Not};

#[cfg(feature = "training")]
pub(super) use portable::Portable;
pub(super) use wide::Pair;

use crate::board::{NativeWord, Word};
use crate::search::memory::CacheLine;
use crate::simd::Simd;

pub(super) const LANES: usize = 8;

/// One bit a lane.
pub(super) type Mask = u8;

/// A word for each lane, as the low and the high 64 bits.
pub(super) type Halves = [[u64; LANES]; 2];

/// A board in each lane.
pub(super) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    type Word: NativeWord;
    /// A number in each lane.
    type Numbers: Vector;

    fn splat(word: Self::Word) -> Self;
    fn from_halves(halves: &Halves) -> Self;
    fn lane(&self, index: usize) -> Self::Word;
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
        self & self.plus(Self::splat(!Self::Word::EMPTY))
    }
}

/// Eight lanes of 64 bits.
pub(super) trait Vector: Lanes<Word = u64, Numbers = Self> {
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
pub(super) trait Job {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

pub(super) fn run<J: Job>(simd: Simd, job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    return x86::run(simd, job);
    #[cfg(not(target_arch = "x86_64"))]
    {
        let _ = simd.width();
        job.run::<portable::Portable>()
    }
}

/// The bit operators of a lane type, from an expression for each in `$a` and `$b`.
macro_rules! bit_operators {
    ([$($generics:tt)*] $lanes:ty, |$a:ident, $b:ident| & $and:expr, | $or:expr, ^ $xor:expr) => {
        $crate::search::kernel::lanes::bit_operators!([$($generics)*] $lanes, BitAnd bitand |$a, $b| $and);
        $crate::search::kernel::lanes::bit_operators!([$($generics)*] $lanes, BitOr bitor |$a, $b| $or);
        $crate::search::kernel::lanes::bit_operators!([$($generics)*] $lanes, BitXor bitxor |$a, $b| $xor);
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
use bit_operators;

/// The lanes of `mask`, lowest first.
#[inline(always)]
pub(super) fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
