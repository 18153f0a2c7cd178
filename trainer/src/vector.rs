//! Short vectors of floats, which stay in registers.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use wide::{CmpGt, f32x8};

/// Eight times `N` numbers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Vector<const N: usize>(pub [f32x8; N]);

impl<const N: usize> Vector<N> {
    pub const ZERO: Self = Self([f32x8::ZERO; N]);

    #[inline(always)]
    pub fn splat(number: f32) -> Self {
        Self([f32x8::splat(number); N])
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[f32] {
        cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn numbers_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn zip(self, other: Self, join: impl Fn(f32x8, f32x8) -> f32x8) -> Self {
        Self(from_fn(|i| join(self.0[i], other.0[i])))
    }

    #[inline(always)]
    pub fn relu(self) -> Self {
        self.zip(Self::ZERO, f32x8::fast_max)
    }

    #[inline(always)]
    pub fn at_most(self, limit: f32) -> Self {
        self.zip(Self::splat(limit), f32x8::fast_min)
    }

    /// Zero wherever `test` is not positive. This takes a slope back through a ReLU.
    #[inline(always)]
    pub fn where_positive(self, test: Self) -> Self {
        self.zip(test, |kept, test| kept & test.cmp_gt(f32x8::ZERO))
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, factor: f32) {
        *self = self.zip(other, |own, other| other.mul_add(factor.into(), own));
    }

    /// Adds the products to `lanes`, so that a long dot product sums its lanes only once.
    #[inline(always)]
    pub fn dot_onto(self, other: Self, lanes: f32x8) -> f32x8 {
        (0..N).fold(lanes, |lanes, i| self.0[i].mul_add(other.0[i], lanes))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.dot_onto(other, f32x8::ZERO).reduce_add()
    }
}

impl<const N: usize> Add for Vector<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32x8::add)
    }
}

impl<const N: usize> Sub for Vector<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32x8::sub)
    }
}

impl<const N: usize> Mul<f32> for Vector<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self.zip(Self::splat(factor), f32x8::mul)
    }
}

impl<const N: usize> AddAssign for Vector<N> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const N: usize> SubAssign for Vector<N> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
