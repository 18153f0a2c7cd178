//! What a type of lanes can do.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::atomic::Ordering;

use crate::bitboard::{Bitboard, NativeBitboard};
use crate::platform::memory::CacheLine;

/// The most lanes that a type has. An array for the lanes is this long, and a narrower type uses its start.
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
    /// One lane, in ordinary registers.
    type Single: Lanes<Bitboard = Self::Bitboard>;
    const COUNT: usize;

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

    #[inline(always)]
    fn from_words(words: [Self::Bitboard; LANES]) -> Self {
        let half = |shift: u32| std::array::from_fn(|lane| (words[lane].to_u128() >> shift) as u64);
        Self::from_halves(&[half(0), half(64)])
    }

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

/// Lanes of 64 bits.
pub(crate) trait Vector: Lanes<Bitboard = u64, Numbers = Self> {
    /// The same processor's type of four lanes.
    type Four: Vector;

    /// Both halves of the line, each word as a relaxed atomic load would read it.
    #[inline(always)]
    fn load(line: &CacheLine) -> [Self; 2] {
        let half =
            |first: usize| std::array::from_fn(|lane| line.0[first + lane % 4].load(Ordering::Relaxed));
        [Self::from_halves(&[half(0); 2]), Self::from_halves(&[half(4); 2])]
    }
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
    #[inline(never)]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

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

/// Implements [`Lanes`] for a wrapper of words, from an expression for each operation.
macro_rules! impl_lanes {
    (fn $name:ident(self as $a:ident $(, $parameter:ident: $type:ty)*) = $body:expr) => {
        #[inline(always)]
        fn $name(self $(, $parameter: $type)*) -> Self {
            let $a = self;
            $body
        }
    };
    (fn $name:ident($parameter:ident: $type:ty) -> Self = $body:expr) => {
        #[inline(always)]
        fn $name($parameter: $type) -> Self {
            $body
        }
    };
    ([$($generics:tt)*] $lanes:ty,
        single: $single:ty,
        splat: |$word:ident| $splat:expr,
        |$a:ident, $b:ident| and: $and:expr, or: $or:expr, xor: $xor:expr, plus: $plus:expr, minus: $minus:expr,
        |$distance:ident| up: $up:expr, down: $down:expr,
        |$test:ident| where_any: $where_any:expr,
        count: $count:expr,
    ) => {
        bit_operators!([$($generics)*] $lanes, |$a, $b| & $and, | $or, ^ $xor);
        impl<$($generics)*> Lanes for $lanes {
            type Bitboard = u64;
            type Numbers = Self;
            type Single = $single;
            const COUNT: usize = size_of::<Self>() / size_of::<u64>();

            impl_lanes!(fn splat($word: u64) -> Self = $splat);
            impl_lanes!(fn from_halves(halves: &Halves) -> Self = Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&halves[0][..Self::COUNT]))));
            impl_lanes!(fn up(self as $a, $distance: u32) = $up);
            impl_lanes!(fn down(self as $a, $distance: u32) = $down);
            impl_lanes!(fn plus(self as $a, $b: Self) = $plus);
            impl_lanes!(fn minus(self as $a, $b: Self) = $minus);
            impl_lanes!(fn where_any(self as $a, $test: Self, $b: Self) = $where_any);
            impl_lanes!(fn folded(self as $a) = $a);
            impl_lanes!(fn count(self as $a) = $count);
            #[inline(always)]
            fn lane(&self, index: usize) -> u64 {
                bytemuck::cast_slice::<_, u64>(std::slice::from_ref(&self.0))[index % Self::COUNT]
            }
        }
    };
}
pub(crate) use impl_lanes;

/// The lanes of `mask`, lowest first.
#[inline(always)]
pub(crate) fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
