//! Lanes of 128 bits, as two vectors.

use super::portable::Portable;
use super::traits::{Halves, Lanes, Vector, bit_operators};

#[derive(Clone, Copy)]
pub(crate) struct Pair<V> {
    low: V,
    high: V,
}

bit_operators!([V: Vector] Pair<V>, |a, b|
    & Self { low: a.low & b.low, high: a.high & b.high },
    | Self { low: a.low | b.low, high: a.high | b.high },
    ^ Self { low: a.low ^ b.low, high: a.high ^ b.high });

impl<V: Vector> Lanes for Pair<V> {
    type Bitboard = u128;
    type Numbers = V;
    type Single = Pair<Portable<1>>;
    const COUNT: usize = V::COUNT;

    #[inline(always)]
    fn splat(word: u128) -> Self {
        Self { low: V::splat(word as u64), high: V::splat((word >> 64) as u64) }
    }
    #[inline(always)]
    fn from_halves(halves: &Halves) -> Self {
        Self { low: V::from_halves(halves), high: V::from_halves(&[halves[1]; 2]) }
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> u128 {
        u128::from(self.high.lane(index)) << 64 | u128::from(self.low.lane(index))
    }
    #[inline(always)]
    fn up(self, distance: u32) -> Self {
        Self { low: self.low.up(distance), high: self.high.up(distance) | self.low.down(64 - distance) }
    }
    #[inline(always)]
    fn down(self, distance: u32) -> Self {
        Self { low: self.low.down(distance) | self.high.up(64 - distance), high: self.high.down(distance) }
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let low = self.low.plus(other.low);
        let carry = (self.low & other.low | (self.low | other.low) & !low).down(63);
        Self { low, high: self.high.plus(other.high).plus(carry) }
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        !(!self).plus(other)
    }
    #[inline(always)]
    fn where_any(self, test: V, other: Self) -> Self {
        Self { low: self.low.where_any(test, other.low), high: self.high.where_any(test, other.high) }
    }
    #[inline(always)]
    fn folded(self) -> V {
        self.low | self.high
    }
    #[inline(always)]
    fn count(self) -> V {
        self.low.count().plus(self.high.count())
    }
}
