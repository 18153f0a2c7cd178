//! Lanes in NEON registers, two to a register.
//!
//! The type is private to this file and reaches other code only through [`run`], whose [`Simd`] vouches for the
//! processor. So whenever one of its methods runs, its instructions exist.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::cast;

use super::portable::Portable;
use super::traits::{Halves, LANES, LaneJob, Lanes, Mask, Vector, bit_operators, impl_lanes};
use crate::platform::memory::CacheLine;
use crate::platform::simd::{Simd, Width};

pub(super) fn run<J: LaneJob>(simd: Simd, job: J) -> J::Output {
    if simd.width() == Width::Neon { job.run::<Neon>() } else { job.run::<Portable>() }
}

/// Calls intrinsics that work on registers alone.
macro_rules! simd {
    ($call:expr) => {
        // SAFETY: the processor has the instructions (see the top of the file).
        unsafe { $call }
    };
}

/// Applies an expression to both registers of some [`Neon`] variables.
macro_rules! each {
    (|$($vector:ident),*| $result:expr) => {
        Neon([
            { $(let $vector = $vector.0[0];)* simd!($result) },
            { $(let $vector = $vector.0[1];)* simd!($result) },
        ])
    };
}

#[derive(Clone, Copy)]
struct Neon([uint64x2_t; 2]);

impl Neon {
    /// The low 16 bits of each lane, in the first half of a register.
    #[inline(always)]
    fn narrowed(self) -> uint16x8_t {
        let [a, b]: [uint32x4_t; 2] = cast(self.0);
        simd!(vuzp1q_u16(cast(vuzp1q_u32(a, b)), vdupq_n_u16(0)))
    }
}

const LANE_BITS: [u16; LANES] = [1, 2, 4, 8, 16, 32, 64, 128];

/// The lanes that are all ones. NEON has no move mask, so each lane keeps a bit of its own and they are added up.
#[inline(always)]
fn mask_of(flags: uint16x8_t) -> Mask {
    simd!(vaddvq_u16(vandq_u16(flags, cast(LANE_BITS)))) as Mask
}

impl_lanes!([] Neon,
    single: Portable<1>,
    splat: |word| Self([simd!(vdupq_n_u64(word)); 2]),
    |a, b|
    and: each!(|a, b| vandq_u64(a, b)),
    or: each!(|a, b| vorrq_u64(a, b)),
    xor: each!(|a, b| veorq_u64(a, b)),
    plus: each!(|a, b| vaddq_u64(a, b)),
    minus: each!(|a, b| vsubq_u64(a, b)),
    |distance|
    up: each!(|a| vshlq_u64(a, vdupq_n_s64(distance.into()))),
    down: each!(|a| vshlq_u64(a, vdupq_n_s64(-i64::from(distance)))),
    |test| where_any: each!(|a, test, b| vbslq_u64(vceqzq_u64(test), b, a)),
    // Counts the bits of each byte, and adds neighbours until a sum fills the lane.
    count: each!(|a| vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(cast(a)))))),
);

impl Vector for Neon {
    type Four = Self;

    #[inline(always)]
    fn load(line: &CacheLine) -> [Self; 2] {
        let (a, b, c, d);
        // SAFETY: the line is 64 aligned bytes. ARMv8 reads each aligned 64 bits of a vector whole, so this is eight
        // relaxed loads, which the language cannot ask for in two instructions.
        unsafe {
            asm!(
                "ldp {0:q}, {1:q}, [{4}]", "ldp {2:q}, {3:q}, [{4}, #32]",
                out(vreg) a, out(vreg) b, out(vreg) c, out(vreg) d, in(reg) line,
                options(readonly, nostack, preserves_flags)
            );
        }
        [Self([a, b]), Self([c, d])]
    }
    #[inline(always)]
    fn nonzero(self) -> Mask {
        let a = self;
        mask_of(each!(|a| vtstq_u64(a, a)).narrowed())
    }
    #[inline(always)]
    fn less(self, b: Self) -> Mask {
        let a = self;
        mask_of(each!(|a, b| vcltq_u64(a, b)).narrowed())
    }
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        let a = self;
        each!(|a| vmull_n_u32(vmovn_u64(a), factor as u32))
    }
    #[inline(always)]
    fn shorts(self) -> [u16; LANES] {
        cast(self.narrowed())
    }
    #[inline(always)]
    fn least(values: [u16; LANES], among: Mask) -> (u16, usize) {
        let wanted = simd!(vtstq_u16(vdupq_n_u16(among.into()), cast(LANE_BITS)));
        let values = simd!(vornq_u16(cast(values), wanted));
        let least = simd!(vminvq_u16(values));
        (least, mask_of(simd!(vceqq_u16(values, vdupq_n_u16(least)))).trailing_zeros() as usize % LANES)
    }
}
